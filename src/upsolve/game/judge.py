"""The contest's input and output."""

from __future__ import annotations

from upsolve.errors import InputError
from upsolve.game.plan import check_positions, check_size
from upsolve.integers import Integers
from upsolve.problem import Report
from upsolve.progress import ProgressBar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from upsolve.game.solver import Game, Move
    from upsolve.source import Source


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


def report(game: Game) -> Report:
    def moves() -> tuple[Move, ...]:
        with ProgressBar("Finding the moves") as progress:
            return game.line(progress)

    def witness() -> list[str]:
        return ["".join(f"{row} {column}\n" for row, column in moves())]

    return Report(answer=game.value, witness=witness, fields=lambda: {"moves": moves()}, subject=game)
