"""`upsolve fold`."""

from __future__ import annotations

from upsolve.fold import judge, solve
from upsolve.problem import Option, Report
from upsolve.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import SimpleNamespace

EXAMPLES = r"""printf '2 4\n0110\n1001\n' | upsolve fold     `n m`, which is optional, then n rows
upsolve fold --witness sheet.in               also a smallest sheet, and the folds to it
echo '{"10", "11"}' | upsolve fold            as TopCoder writes it"""

OPTIONS = (
    Option("--packed", "rows hold six cells to a character, as in TopCoder's Div1", action="store_true"),
)


def run(settings: SimpleNamespace) -> Report:
    with Source.open(settings.file, settings.encoding) as source:
        grid = judge.read(source, settings.packed, settings.threads)
        return judge.report(solve(grid, threads=settings.threads))
