"""The contest's limits, and what makes a witness right."""

from collections.abc import Sequence

from upsolve.errors import InputError, Rejected, counted, quote
from upsolve.fold import solver
from upsolve.fold.contest import cases, format
from upsolve.fold.contest.cases import Case
from upsolve.fold.verify import verify
from upsolve.formats.source import Source
from upsolve.problem.integer_answer import IntegerProblem
from upsolve.problem.judge import Judge, Method
from upsolve.problem.solution import Solution
from upsolve.problem.witness import numbers, within
from upsolve.result import replace


def _plain_arguments(rows: Case) -> tuple[list[str]]:
    return (["".join(row) for row in rows],)


def _packed_arguments(rows: Case) -> tuple[int, int, list[str]]:
    """Six cells to a character, the first of them in the lowest bit."""

    def packed(cells: Sequence[str]) -> str:
        return format.PACKED_ALPHABET[sum((ord(cell[-1]) & 1) << bit for bit, cell in enumerate(cells))]

    starts = range(0, len(rows[0]), 6)
    return len(rows), len(rows[0]), ["".join(packed(row[at : at + 6]) for at in starts) for row in rows]


_DIVISION_2 = Judge(
    name="topcoder",
    size=50,
    stack=256,
    time_factors={"Java": 1},
    method=Method("topcoder", "BoardFoldingDiv2", "howMany", ("string[]",), _plain_arguments),
)
_DIVISION_1 = replace(
    _DIVISION_2,
    name="topcoder-div1",
    size=250,
    method=Method("topcoder", "BoardFolding", "howMany", ("int", "int", "string[]"), _packed_arguments),
)
JUDGES = (_DIVISION_2, _DIVISION_1)


class FoldProblem(IntegerProblem[Case]):
    name = "fold"
    judges = JUDGES
    shapes, size_counts, tiny = cases.SHAPES, cases.SIZE, cases.TINY
    write = staticmethod(cases.write)
    describe = staticmethod(cases.describe)
    smaller = staticmethod(cases.smaller)

    def read(self, source: Source) -> Case:
        grid = format.read(source)
        if grid.encoding:
            starts = range(0, grid.height * grid.stride, grid.stride)
            return [str(grid.data[at : at + grid.width * grid.cell], grid.encoding) for at in starts]
        return [list(map(str, row)) for row in grid.rows()]

    def validate(self, rows: Case, judge: Judge) -> None:
        within("n", len(rows), 1, judge.size)
        within("m", len(rows[0]), 1, judge.size)
        for number, row in enumerate(rows):
            if strange := set(row) - {"0", "1"}:
                raise InputError(f"row {number} has {quote(min(strange))}, but a cell must be 0 or 1")

    def solve(self, rows: Case) -> Solution:
        return format.solution(solver.solve(rows, threads=1))

    def check_witness(self, rows: Case, solution: Solution, witness: bytes, judge: Judge) -> None:
        tokens = witness.split()
        if len(tokens) < 5:
            raise InputError("the witness should start with `top left height width` and the number of folds")
        *rectangle, count = numbers(b" ".join(tokens[:5])).tolist()
        if len(tokens) - 5 != 2 * count:
            raise InputError(
                f"the witness promises {counted(count, 'fold')}, each `side crease`, "
                f"but goes on for {counted(len(tokens) - 5, 'token')}"
            )
        sides = [side.decode(errors="replace") for side in tokens[5::2]]
        area = verify(rows, rectangle, zip(sides, numbers(b" ".join(tokens[6::2])).tolist(), strict=True))
        _, _, height, width = solver.solve(rows, threads=1).smallest
        if area > height * width:
            raise Rejected(
                f"the folds leave {counted(area, 'cell')}, but others leave only {height * width:,}"
            )
