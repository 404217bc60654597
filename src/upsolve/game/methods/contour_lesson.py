"""The steps of contour.py: the staircase's outline as bits, and each move as 10 turning into 01."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from upsolve.errors import counted
from upsolve.game.methods import contour
from upsolve.game.methods.staircase import GameLesson, Scores
from upsolve.game.picture import PLAYERS, outcome
from upsolve.problem.lesson import step
from upsolve.problem.tracing import Variables, on_call, on_line, on_return
from upsolve.show.graphics import Graphic, box, focused, label, line
from upsolve.show.story import Key, Step, short, tabled

_MOVES = 24  # of the perfect game that are shown
_DIGIT = 12  # the width of a bit in the written contour


class ContourLesson(GameLesson):
    program = contour
    legend = (
        Key("blue-tile", "taken"),
        Key("orange-tile", "the move"),
        Key("blue-link", "contour: 1 is up, 0 is right"),
        Key("orange-line", "after the move"),
    )

    def __init__(self, tables: tuple[Scores, Scores]) -> None:
        super().__init__(tables)
        self.side = 32 if max(self.height, self.width) <= 6 else 28
        self.moves: dict[
            int, list[tuple[int, int, int]]
        ] = {}  # by contour: a row, a column, the next contour

    def title(self, answer: int) -> str:
        return f"DP over contours: {outcome(answer)}"

    def _bits(self, contour: int) -> str:
        return f"{contour:0{self.height + self.width}b}"

    @on_call("solve")
    def begin(self, at: Variables) -> Step:
        empty = int("1" * self.height + "0" * self.width, 2)
        text = (
            "Walk the outline of the taken cells from the bottom left to the top right, writing 1 for up "
            "and 0 for right. Those bits are the whole position. The empty board is "
            f"{short(self._bits(empty))}."
        )
        return step("The search", text, partial(self._drawn, empty, empty))

    @on_line("after = contour ^")
    def move(self, at: Variables) -> Step:
        self.moves.setdefault(at.contour, []).append((at.row, at.column, at.after))
        why = "That contour is new, so it is valued next."
        if at.after in at.memo:
            why = f"The memo has that contour's value already: {at.memo[at.after]}."
        text = (
            "Up and then right is a free corner. Taking it makes the outline go right and then up, so 10 "
            f"becomes 01, and {short(self._bits(at.contour))} becomes {short(self._bits(at.after))}. {why}"
        )
        heading = f"{PLAYERS[at.player]} tries ({at.row}, {at.column})"
        return step(heading, text, partial(self._drawn, at.contour, at.after))

    @on_line("return max(outcomes)")
    def choose(self, at: Variables) -> Step:
        best, moves = max(at.outcomes), zip(self.moves[at.contour], at.outcomes, strict=True)
        rows = [
            ((row, column), at.scores[row][column], at.memo[after], lead)
            for (row, column, after), lead in moves
        ]
        text = (
            f"A move's lead is its points less the opponent's lead afterwards, and {PLAYERS[at.player]} "
            "takes the largest. One rule serves both players: this is negamax."
        )
        table = tabled(("move", "points", "opponent", "lead"), rows, at.outcomes.index(best))
        heading = f"{short(self._bits(at.contour))} is worth {best} to {PLAYERS[at.player]}"
        return step(heading, text, partial(self._drawn, at.contour, at.contour), table)

    @on_return("solve")
    def end(self, at: Variables) -> Step:
        text = (
            f"That is First's lead on the empty board, so {outcome(at.result)}. Of all the numbers of "
            f"{self.height + self.width} bits, only those with {counted(self.height, 'one')} are contours: "
            f"{self.positions:,}, each valued once."
        )
        game = list(islice(self._perfect_game(at), _MOVES))
        text += " Following the best moves through the memo gives a perfect game."
        if len(game) < self.height * self.width:
            text += f" Its first {_MOVES} moves are shown."
        grid = tabled(("move", "contour"), ((move, short(self._bits(after), 48)) for move, _, after in game))
        return step(f"The answer is {at.result}", text, partial(self._listed, game), grid=grid)

    def _perfect_game(self, at: Variables) -> Iterator[tuple[str, int, int]]:
        """Each move, with the contours before and after it."""
        contour = at.empty
        for turn in range(self.height * self.width):
            bits, scores, moves = self._bits(contour), (at.a, at.b)[turn % 2], []
            for corner in re.finditer("10", bits):
                row, column = bits.count("1", corner.end()), bits.count("0", 0, corner.start())
                after = int(f"{bits[: corner.start()]}01{bits[corner.end() :]}", 2)
                moves.append((at.memo[after] - scores[row][column], row, column, after))
            _, row, column, after = min(moves)
            yield f"{PLAYERS[turn % 2]} ({row}, {column})", contour, after
            contour = after

    def _written(self, contour: int, y: float) -> Iterator[Graphic]:
        for index, bit in enumerate(self._bits(contour)):
            yield label("strong", (index + 0.5) * _DIGIT, y, bit, 14)

    def _listed(self, game: list[tuple[str, int, int]], room: int) -> Iterator[Graphic]:
        yield from focused(label("soft", -10, 0, "empty board", 13, "end"), *self._written(game[0][1], 0))
        for number, (move, before, after) in enumerate(game, 1):
            y, changed = 20 * number, self._bits(before ^ after).find("1")
            yield label("soft", -10, y, move, 13, "end")
            yield box("orange-tile", changed * _DIGIT - 1, y - 10, 2 * _DIGIT + 2, 20)
            yield from self._written(after, y)

    def _drawn(self, before: int, after: int, room: int) -> Iterator[Graphic]:
        """The board with its contour, under the contour's bits before and after a move."""
        bits, side = self._bits(before), self.side
        changed = self._bits(before ^ after).find("1")
        lengths, row, column = [0] * self.height, self.height, 0
        for index, bit in enumerate(bits):
            x, y = column * side, row * side
            if index == changed:
                yield from focused(self.tile("orange-tile", row - 1, column))
                yield line("orange-line", (x, y), (x + side, y))
                yield line("orange-line", (x + side, y), (x + side, y - side))
            if bit == "1":
                row -= 1
                lengths[row] = column
                yield label("blue", x - 7, y - side / 2, bit, 13)
            else:
                column += 1
                yield label("blue", x + side / 2, y - 8, bit, 13)
            yield line("blue-link", (x, y), (column * side, row * side))
        yield from self.board(lengths, margin=20)
        yield Graphic("frame", (-30, -72, 0, 0))
        yield from self._written(before, -64)
        if changed >= 0:
            yield from self._written(after, -46)
            yield label("soft", -6, -46, "→", 14, "end")
            yield from focused(box("orange-tile", changed * _DIGIT - 1, -74, 2 * _DIGIT + 2, 38))


LESSON = ContourLesson
