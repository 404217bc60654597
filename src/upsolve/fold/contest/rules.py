"""The contest's limits, and what makes a witness right."""

from upsolve.errors import InputError, Rejected, counted, quote
from upsolve.fold import solver
from upsolve.fold.contest import cases
from upsolve.fold.contest import format as contest
from upsolve.fold.contest.cases import Case
from upsolve.fold.verify import verify
from upsolve.formats.source import Source
from upsolve.problem.integer_answer import IntegerProblem
from upsolve.problem.interface import Judge
from upsolve.problem.solution import Solution
from upsolve.problem.witness import numbers, within

_READ_CPP = "int n, m; cin >> n >> m; vector<string> rows(n); for (auto& row : rows) cin >> row;\n"
_READ_PYTHON = "n, m, *rows = sys.stdin.read().split()\n"

JUDGES = (
    Judge(
        name="topcoder",
        size=50,
        stack=256,
        method=r"\bhowMany\s*\((?!(?:[^,)]*,){2}[^,)\]]*[,)])",
        drivers={
            ".cpp": _READ_CPP + "cout << (new CLASS())->howMany(rows) << endl;",
            ".py": _READ_PYTHON + "print(CLASS().howMany(tuple(rows)))",
        },
    ),
    Judge(
        name="topcoder-div1",
        size=250,
        stack=256,
        method=r"\bhowMany\s*\(",
        drivers={
            ".cpp": _READ_CPP
            + f"""for (auto& row : rows) {{
    string packed((m + 5) / 6, 0);
    for (int at = 0; at < m; at++) packed[at / 6] |= (row[at] & 1) << at % 6;
    for (auto& bits : packed) bits = "{contest.PACKED_ALPHABET}"[int(bits)];
    row = packed;
}}
cout << (new CLASS())->howMany(n, m, rows) << endl;""",
            ".py": _READ_PYTHON
            + f"""digits = "{contest.PACKED_ALPHABET}"
rows = ["".join(digits[int(row[at : at + 6][::-1], 2)] for at in range(0, int(m), 6)) for row in rows]
print(CLASS().howMany(int(n), int(m), tuple(rows)))""",
        },
    ),
)


class FoldProblem(IntegerProblem[Case]):
    name = "fold"
    judges = JUDGES
    shapes, size_counts, tiny = cases.SHAPES, cases.SIZE, cases.TINY
    write = staticmethod(cases.write)
    describe = staticmethod(cases.describe)
    smaller = staticmethod(cases.smaller)

    def read(self, source: Source) -> Case:
        grid = contest.read(source)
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
        return contest.solution(solver.solve(rows, threads=1))

    def check_witness(self, rows: Case, solution: Solution, witness: bytes) -> None:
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
