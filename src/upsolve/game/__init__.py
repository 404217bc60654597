"""Perfect play in the staircase game."""

from __future__ import annotations

from upsolve.game.solver import Game, Move, solve

__all__ = ["Game", "Move", "solve"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from upsolve.show.story import Story


@Game._described_by
def _story(result: Game) -> Story:
    from upsolve.game.picture import describe

    return describe(result)
