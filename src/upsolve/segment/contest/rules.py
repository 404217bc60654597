"""The contest's limits, and what makes a witness right."""

import re

from upsolve.errors import InputError, Rejected, quote
from upsolve.formats.source import Source
from upsolve.problem.integer_answer import IntegerProblem
from upsolve.problem.judge import Judge, Method
from upsolve.problem.solution import Solution
from upsolve.problem.witness import within
from upsolve.segment.contest import cases, format
from upsolve.segment.contest.cases import Case
from upsolve.segment.solver import Lexicon
from upsolve.segment.verify import verify


def _arguments(case: Case) -> tuple[str, list[str], list[int]]:
    entries, text = case
    return text, [word for word, _ in entries], [cost for _, cost in entries]


JUDGES = (
    Judge(name="wannafly", size=500_000, value=10**9),
    Judge(
        name="leetcode",
        size=50_000,
        value=10_000,
        time_factors={"Python": 5},
        cpp_standard="gnu++23",
        method=Method("leetcode", "Solution", "minimumCost", ("string", "string[]", "int[]"), _arguments),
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
        return format.read(source)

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
        return format.solution(Lexicon(case[0]), case[1])

    def check_witness(self, case: Case, solution: Solution, witness: bytes, judge: Judge) -> None:
        try:
            pieces = witness.decode().split()
        except UnicodeDecodeError:
            raise InputError("the witness is not UTF-8 text") from None
        if solution.answer == -1:
            if pieces:
                raise InputError(f"nothing should follow -1, but {quote(pieces[0])} does")
        elif (cost := verify(*case, pieces)) != solution.answer:
            raise Rejected(f"the words cost {cost}, but the answer is {solution.answer}")
