"""`upsolve cycles`."""

from __future__ import annotations

from upsolve.cli.report import Report
from upsolve.cli.solve import Command, Option, execute
from upsolve.cycles import solve
from upsolve.cycles.contest import format as contest
from upsolve.formats.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import SimpleNamespace

EXAMPLES = """\
echo 3 3 1  1 2  2 3  1 3 | upsolve cycles     `n m k`, then m edges; vertices 1 to k are protected
upsolve cycles --witness graph.in              also the edges to remove
upsolve cycles pipes.csv --protect A,B         an edge list, CSV, TSV or GraphML with named vertices
upsolve cycles pipes.csv --protect A,B --cost length --removed cut.csv     the cheapest cut, as a file"""

OPTIONS = (
    Option("--protect", "read a network, and protect these vertices", action="append", metavar="A,B,C"),
    Option("--protect-file", "... or those named in a file, one a line", role="input", metavar="FILE"),
    Option("--protect-all", "... or all, which leaves a spanning forest", action="store_true"),
    Option("--source", "the column of one end, by heading or by number from 1", metavar="COLUMN"),
    Option("--target", "the column of the other end", metavar="COLUMN"),
    Option("--cost", "minimise the total of this column or edge attribute", metavar="COLUMN"),
    Option("--time-limit", "seconds to spend on --cost (default: 60)", type=float, metavar="S"),
    Option("--output", "write the network that remains, in the input's format", role="output", metavar="OUT"),
    Option("--removed", "write the edges that are cut, in the input's format", role="output", metavar="OUT"),
)
_NETWORKS = (".csv", ".tsv", ".graphml", ".edgelist", ".edges")


def main(arguments: list[str]) -> int:
    return execute(Command(name="cycles", examples=EXAMPLES, options=OPTIONS, run=run), arguments)


def run(settings: SimpleNamespace) -> Report:
    with Source.open(settings.file, settings.encoding) as source:
        if source.suffix in _NETWORKS or any(getattr(settings, o.name) is not o.default for o in OPTIONS):
            from upsolve.cli import network

            return network.run(source, settings)
        if settings.drawn:
            return Report(solution=contest.solution(solve(contest.read(source, settings.threads))))
        return Report(solution=contest.stream(source, settings.witness or settings.json, settings.threads))
