"""Remove the fewest edges so that no protected vertex lies on a cycle."""

from upsolve.cycles.solver import Cut, solve

__all__ = ["Cut", "solve"]
