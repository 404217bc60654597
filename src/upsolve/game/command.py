"""`upsolve game`."""

from __future__ import annotations

from upsolve.game import judge, solve
from upsolve.problem import Option, Report
from upsolve.progress import ProgressBar
from upsolve.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import SimpleNamespace

EXAMPLES = """\
echo 1 2  5 3  4 1 | upsolve game     `n m`, then the tables a and b
upsolve game --witness board.in       also the moves of a perfect game"""

OPTIONS: tuple[Option, ...] = ()


def run(settings: SimpleNamespace) -> Report:
    with Source.open(settings.file, settings.encoding) as source:
        a, b = judge.read(source)
        with ProgressBar("Solving") as progress:
            return judge.report(solve(a, b, threads=settings.threads, progress=progress))
