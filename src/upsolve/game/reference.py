"""The rules transcribed: minimax over the sets of claimed cells. For small boards."""

from collections.abc import Sequence
from functools import cache

Table = Sequence[Sequence[int]]
Cell = tuple[int, int]


def solve(a: Table, b: Table) -> int:
    return play(a, b)[0]


def play(a: Table, b: Table, claimed: frozenset[Cell] = frozenset()) -> tuple[int, tuple[Cell, ...]]:
    """The value from `claimed` on, and the moves; of equal moves, the one in the lowest-numbered row."""
    cells = [(row, column) for row in range(len(a)) for column in range(len(a[0]))]

    def is_open(row: int, column: int, claimed: frozenset[Cell]) -> bool:
        needed = [(above, column) for above in range(row)] + [(row, left) for left in range(column)]
        return (row, column) not in claimed and claimed.issuperset(needed)

    @cache
    def best(claimed: frozenset[Cell]) -> tuple[int, tuple[Cell, ...]]:
        first = len(claimed) % 2 == 0
        outcomes = []
        for row, column in cells:
            if is_open(row, column, claimed):
                value, moves = best(claimed | {(row, column)})
                value += a[row][column] if first else -b[row][column]
                outcomes.append((value, ((row, column), *moves)))
        return (max if first else min)(outcomes, key=lambda outcome: outcome[0]) if outcomes else (0, ())

    return best(claimed)
