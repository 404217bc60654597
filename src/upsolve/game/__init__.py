"""Perfect play in the staircase game."""

from upsolve.game.solver import Game, Move, solve

__all__ = ["Game", "Move", "solve"]
