"""Test other people's programs."""

from upsolve.contest.generating import generate, shapes, suite

__all__ = ["generate", "shapes", "suite"]
