"""The contest's input and output."""

from __future__ import annotations

from upsolve.errors import InputError
from upsolve.formats.integers import Integers
from upsolve.game.plan import check_positions, check_size
from upsolve.problem.solution import Solution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from upsolve.formats.source import Source
    from upsolve.game.solver import Game, Move


def read(source: Source, from_start: bool = True) -> tuple[list[list[int]], list[list[int]]]:
    """The tables a and b. A board that is too large to play `from_start` is refused at its header."""
    integers = Integers(source)
    height, width = integers.header("n m")
    try:
        check_size(height, width)
        if from_start and min(height, width) > 1 and height + width > 30:
            from math import comb

            check_positions(comb(height + width, height), height, width)
    except InputError as error:
        raise integers.error(error.cause) from None
    wanted = 2 * height * width
    scores = integers.take(wanted)
    if len(scores) < wanted:
        raise integers.error(f"the input ends after {len(scores):,} of the {wanted:,} scores in a and b")
    integers.expect_end("the two tables")
    rows = [scores[start : start + width] for start in range(0, wanted, width)]
    return rows[:height], rows[height:]


def solution(game: Game, moves: Callable[[], Sequence[Move]] | None = None) -> Solution:
    """`moves` stands in for `game.moves`, for a caller that shows its progress."""
    line = moves or game.line

    def witness() -> list[str]:
        return ["".join(f"{row} {column}\n" for row, column in line())]

    return Solution(answer=game.value, witness=witness, fields=lambda: {"moves": line()}, story=game._story)
