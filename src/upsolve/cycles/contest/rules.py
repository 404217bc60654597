"""The contest's limits, and what makes a witness right."""

import numpy

from upsolve.cycles.contest import cases, format
from upsolve.cycles.contest.cases import Case, write
from upsolve.cycles.verify import verify
from upsolve.errors import InputError, Rejected, counted
from upsolve.formats.source import Source
from upsolve.problem.integer_answer import IntegerProblem
from upsolve.problem.judge import Judge
from upsolve.problem.solution import Solution
from upsolve.problem.witness import pairs, within
from upsolve.result import replace

_BZOJ = Judge(name="bzoj", size=10**6, seconds=3, memory=128)
JUDGES = (_BZOJ, replace(_BZOJ, name="poi", requires_witness=True, strict=True))


class CyclesProblem(IntegerProblem[Case]):
    name = "cycles"
    judges = JUDGES
    shapes, size_counts, tiny = cases.SHAPES, cases.SIZE, cases.TINY
    write = staticmethod(cases.write)
    describe = staticmethod(cases.describe)
    smaller = staticmethod(cases.smaller)

    def read(self, source: Source) -> Case:
        graph = format.read(source)
        assert isinstance(graph.protected, int)
        return Case(graph.order - 1, graph.protected, numpy.asarray(graph.ends).reshape(-1, 2))

    def validate(self, case: Case, judge: Judge) -> None:
        within("n", case.n, 1, judge.size)
        within("m", len(case.edges), 0, 2 * judge.size)
        within("k", case.k, 1, case.n)
        one, other = case.edges.astype(numpy.int64).T
        for at in numpy.flatnonzero(one >= other):
            fault = "is a self-loop" if one[at] == other[at] else "must have the smaller vertex first"
            raise InputError(f"edge {one[at]} {other[at]} {fault}")
        keys = numpy.sort(one << 32 | other)
        for key in keys[1:][keys[1:] == keys[:-1]]:
            raise InputError(f"edge {key >> 32} {key & 0xFFFFFFFF} is given more than once")

    def solve(self, case: Case) -> Solution:
        return format.stream(Source.of(write(case)), witness=True, threads=1)

    def check_witness(self, case: Case, solution: Solution, witness: bytes, judge: Judge) -> None:
        removed = pairs(witness)
        if len(removed) != solution.answer:
            raise Rejected(
                f"the witness has {counted(len(removed), 'edge')}, but the answer is {solution.answer}"
            )
        if judge.strict and len(swapped := removed[removed[:, 0] > removed[:, 1]]):
            raise Rejected(f"edge {swapped[0, 0]} {swapped[0, 1]} must have the smaller vertex first")
        verify(case.edges, range(1, case.k + 1), removed)
