"""The contest's limits, and what makes a witness right."""

import numpy

from upsolve.cycles.contest import cases
from upsolve.cycles.contest import format as contest
from upsolve.cycles.contest.cases import Case, write
from upsolve.cycles.verify import verify
from upsolve.errors import InputError, Rejected, counted
from upsolve.formats.source import Source
from upsolve.problem.integer_answer import IntegerProblem
from upsolve.problem.interface import Judge
from upsolve.problem.solution import Solution
from upsolve.problem.witness import pairs, within

JUDGES = (Judge(name="poi", size=10**6, memory=128),)


class CyclesProblem(IntegerProblem[Case]):
    name = "cycles"
    judges = JUDGES
    shapes, size_counts, tiny = cases.SHAPES, cases.SIZE, cases.TINY
    write = staticmethod(cases.write)
    describe = staticmethod(cases.describe)
    smaller = staticmethod(cases.smaller)

    def read(self, source: Source) -> Case:
        graph = contest.read(source)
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
        return contest.stream(Source.of(write(case)), witness=True, threads=1)

    def check_witness(self, case: Case, solution: Solution, witness: bytes) -> None:
        removed = pairs(witness)
        if len(removed) != solution.answer:
            raise Rejected(
                f"the witness has {counted(len(removed), 'edge')}, but the answer is {solution.answer}"
            )
        verify(case.edges, range(1, case.k + 1), removed)
