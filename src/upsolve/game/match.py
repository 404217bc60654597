"""A game in progress, with what each move scored and gave away."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from upsolve.game.solver import Game, Move, gains_of
from upsolve.game.sweep import Sweep

# Opens a display for one sweep, and gives the function that takes its (done, total).
Watch = Callable[[], AbstractContextManager[Callable[[int, int], object] | None]]


class Turn(NamedTuple):
    player: int  # 0 for the first, 1 for the second
    move: Move
    points: int
    losses: dict[Move, int]  # of every move that was legal


class Match:
    def __init__(self, game: Game, watch: Watch = nullcontext) -> None:
        self._watch = watch
        self.game, self.position = game, list(game.position)
        self.turns: list[Turn] = []
        self.scores = [0, 0]
        self._gains = gains_of(game.a, game.b)
        self._sweep: Sweep | None = None
        self.losses = self._losses()

    @property
    def player(self) -> int:
        return sum(self.position) % 2

    @property
    def best(self) -> Move:
        return min(self.losses, key=self.losses.__getitem__)

    def play(self, move: Move) -> Turn:
        """Make a legal move."""
        turn = Turn(
            self.player, move, (self.game.a, self.game.b)[self.player][move.row][move.column], self.losses
        )
        self.turns.append(turn)
        self.scores[turn.player] += turn.points
        self.position[move.row] += 1
        self.losses = self._losses()
        return turn

    def undo(self) -> None:
        turn = self.turns.pop()
        self.scores[turn.player] -= turn.points
        self.position[turn.move.row] -= 1
        self.losses = turn.losses

    def _losses(self) -> dict[Move, int]:
        """Each legal move, from the top, with the points by which it falls short of the best."""
        if self.position[-1] == len(self._gains[0]):
            return {}
        choices = self._sweep.choices() if self._sweep and self._sweep.go_to(self.position) else None
        if choices is None:
            self._sweep = None  # free its memory first
            with self._watch() as progress:
                self._sweep = Sweep(self._gains, self.position, self.game._threads, progress, line=True)
            choices = self._sweep.choices() or []
        best = max(gain for _, gain in choices)
        return {Move(*cell): (best - gain) // 2 for cell, gain in choices}  # in gains, a point counts twice
