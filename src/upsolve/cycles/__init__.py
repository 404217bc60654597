"""Remove the fewest edges, or the cheapest, so that no protected vertex lies on a cycle."""

from upsolve.cycles.solver import Cut, Interrupted, solve

__all__ = ["Cut", "Interrupted", "solve"]
