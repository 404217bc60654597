"""`upsolve cycles`."""

from __future__ import annotations

from upsolve.cycles import judge, solve
from upsolve.problem import Option, Report
from upsolve.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import SimpleNamespace

EXAMPLES = """\
echo 3 3 1  1 2  2 3  1 3 | upsolve cycles     `n m k`, then m edges; vertices 1 to k are protected
upsolve cycles --witness graph.in              also the edges to remove"""

OPTIONS: tuple[Option, ...] = ()


def run(settings: SimpleNamespace) -> Report:
    with Source.open(settings.file, settings.encoding) as source:
        if settings.drawn:
            return judge.report(solve(judge.read(source, settings.threads)))
        return judge.stream(source, settings.witness or settings.json, settings.threads)
