"""The contest's limits, and what makes a witness right."""

import numpy

from upsolve.errors import Rejected
from upsolve.formats.source import Source
from upsolve.game import solver
from upsolve.game.contest import cases, format
from upsolve.game.verify import verify
from upsolve.problem.integer_answer import IntegerProblem
from upsolve.problem.judge import Judge
from upsolve.problem.randomness import Array
from upsolve.problem.solution import Solution
from upsolve.problem.witness import pairs, within

JUDGES = (Judge(name="loj", size=10, value=100_000, memory=512),)


class GameProblem(IntegerProblem[Array]):
    name = "game"
    judges = JUDGES
    shapes, size_counts, tiny = cases.SHAPES, cases.SIZE, cases.TINY
    write = staticmethod(cases.write)
    describe = staticmethod(cases.describe)
    smaller = staticmethod(cases.smaller)

    def read(self, source: Source) -> Array:
        return numpy.array(format.read(source), numpy.int64)

    def validate(self, tables: Array, judge: Judge) -> None:
        within("n", tables.shape[1], 1, judge.size)
        within("m", tables.shape[2], 1, judge.size)
        for table, row, column in numpy.argwhere((tables < 0) | (tables > judge.value)):
            within(f"{'ab'[table]}[{row}][{column}]", int(tables[table, row, column]), 0, judge.value)

    def solve(self, tables: Array) -> Solution:
        return format.solution(solver.solve(*tables, threads=1))

    def check_witness(self, tables: Array, solution: Solution, witness: bytes, judge: Judge) -> None:
        """Two blunders can cancel out, so the final score is not enough: each move must be a best one."""
        a, b = tables.tolist()
        moves = [(row, column) for row, column in pairs(witness)[: tables.size].tolist()]
        verify(a, b, moves)
        perfect, stones = iter(solver.solve(a, b, threads=1).moves), [0] * len(a)
        for number, (row, column) in enumerate(moves, 1):
            if (best := next(perfect)) != (row, column):
                here = solver.solve(a, b, position=stones, threads=1)
                if loss := abs(here.value - next(value for move, value in here.choices if move.row == row)):
                    raise Rejected(
                        f"move {number} ({row} {column}) is not perfect play: "
                        f"{best.row} {best.column} is better by {loss:,}"
                    )
                after = [count + (at == row) for at, count in enumerate(stones)]
                perfect = iter(solver.solve(a, b, position=after, threads=1).moves)
            stones[row] += 1
