"""Checks a game by replaying it."""

from collections.abc import Iterable, Sequence

from upsolve.errors import Rejected, quote

Table = Sequence[Sequence[int]]


def verify(a: Table, b: Table, moves: Iterable[tuple[int, int]]) -> int:
    """Return the first player's points less the second's if `moves` are a whole legal game.

    Otherwise raise Rejected. The rules alone cannot tell whether the play was perfect.
    """
    claimed: set[tuple[int, int]] = set()
    score = 0
    for number, (row, column) in enumerate(moves, 1):
        name = f"move {number} ({quote(row)} {quote(column)})"
        if not (0 <= row < len(a) and 0 <= column < len(a[0])):
            raise Rejected(f"{name} is off the board")
        if (row, column) in claimed:
            raise Rejected(f"{name} claims a cell that is already taken")
        for needed in (row - 1, column), (row, column - 1):
            if min(needed) >= 0 and needed not in claimed:
                raise Rejected(f"{name} comes before cell {needed[0]} {needed[1]} is claimed")
        claimed.add((row, column))
        score += a[row][column] if number % 2 else -b[row][column]
    if len(claimed) < len(a) * len(a[0]):
        raise Rejected(f"the game stops after {len(claimed)} of its {len(a) * len(a[0])} moves")
    return score
