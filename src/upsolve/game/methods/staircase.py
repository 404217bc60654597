"""What the two lessons share: their limits, and the board with a staircase on it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import comb

from upsolve.errors import InputError
from upsolve.problem.lesson import Lesson, refuse_past
from upsolve.show.graphics import Graphic, box, label

MAX_CELLS = 500  # the recursion is as deep, and Python's stops at 1,000
MAX_POSITIONS = 10**6

Scores = Sequence[Sequence[int]]


class GameLesson(Lesson):
    steps_per_stage = 200

    def __init__(self, tables: tuple[Scores, Scores]) -> None:
        self.height, self.width = len(tables[0]), len(tables[0][0])
        if (other := (len(tables[1]), len(tables[1][0]))) != (self.height, self.width):
            raise InputError(f"a is {self.height} x {self.width}, but b is {other[0]} x {other[1]}")
        refuse_past(MAX_CELLS, self.height * self.width, "cells")
        self.positions = comb(self.height + self.width, self.height)
        refuse_past(MAX_POSITIONS, self.positions, "positions")
        self.arguments = tables
        self.side = 28 if max(self.height, self.width) <= 6 else 20  # of a cell

    def tile(self, style: str, row: int, column: int) -> Graphic:
        return box(style, column * self.side, row * self.side, self.side, self.side)

    @cached_property
    def _tiles(self) -> dict[tuple[int, int], tuple[Graphic, Graphic]]:
        cells = [(row, column) for row in range(self.height) for column in range(self.width)]
        return {cell: (self.tile("tile", *cell), self.tile("blue-tile", *cell)) for cell in cells}

    def board(self, lengths: Sequence[int], margin: int = 6) -> Iterator[Graphic]:
        """The cells, with the numbers of the rows and columns `margin` away."""
        for (row, column), (free, taken) in self._tiles.items():
            yield taken if column < lengths[row] else free
        for row in range(self.height):
            yield label("soft", -margin, (row + 0.5) * self.side, str(row), 12, "end")
        for column in range(0, self.width, 1 if self.width <= 100 else 2):
            yield label("soft", (column + 0.5) * self.side, -margin - 4, str(column), 12)
