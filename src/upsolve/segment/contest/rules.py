"""The contest's limits, and what makes a witness right."""

import re

from upsolve.errors import InputError, Rejected, quote
from upsolve.formats.source import Source
from upsolve.problem.integer_answer import IntegerProblem
from upsolve.problem.interface import Judge
from upsolve.problem.solution import Solution
from upsolve.problem.witness import within
from upsolve.segment.contest import cases
from upsolve.segment.contest import format as contest
from upsolve.segment.contest.cases import Case
from upsolve.segment.solver import Lexicon
from upsolve.segment.verify import verify

JUDGES = (
    Judge(name="wannafly", size=500_000, value=10**9),
    Judge(
        name="leetcode",
        size=50_000,
        value=10_000,
        method=r"\bminimumCost\s*\(",
        drivers={
            ".cpp": """int count; cin >> count; vector<string> words(count); vector<int> costs(count);
for (int at = 0; at < count; at++) cin >> words[at] >> costs[at];
string target; cin >> target;
cout << (new CLASS())->minimumCost(target, words, costs) << endl;""",
            ".py": """_, *entries, target = sys.stdin.read().split()
print(CLASS().minimumCost(target, entries[::2], list(map(int, entries[1::2]))))""",
        },
    ),
)


class SegmentProblem(IntegerProblem[Case]):
    name = "segment"
    judges = JUDGES
    shapes, size_counts, tiny = cases.SHAPES, cases.SIZE, cases.TINY
    write = staticmethod(cases.write)
    describe = staticmethod(cases.describe)
    smaller = staticmethod(cases.smaller)

    def read(self, source: Source) -> Case:
        return contest.read(source)

    def validate(self, case: Case, judge: Judge) -> None:
        entries, text = case
        within("the number of words", len(entries), 1, judge.size)
        words, costs = zip(*entries, strict=True)
        for name, letters in ("the words", "".join(words)), ("the text", text):
            within(f"the number of letters in {name}", len(letters), 1, judge.size)
            if strange := re.search("[^a-z]", letters):
                raise InputError(f"{quote(strange[0])}, in {name}, is not a letter from a to z")
        for cost in min(costs), max(costs):
            within(f"the cost of {quote(words[costs.index(cost)])}", cost, 1, judge.value)

    def solve(self, case: Case) -> Solution:
        return contest.solution(Lexicon(case[0]), case[1])

    def check_witness(self, case: Case, solution: Solution, witness: bytes) -> None:
        try:
            pieces = witness.decode().split()
        except UnicodeDecodeError:
            raise InputError("the witness is not UTF-8 text") from None
        if solution.answer == -1:
            if pieces:
                raise InputError(f"nothing should follow -1, but {quote(pieces[0])} does")
        elif (cost := verify(*case, pieces)) != solution.answer:
            raise Rejected(f"the words cost {cost}, but the answer is {solution.answer}")
