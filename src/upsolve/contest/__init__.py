"""Test other people's programs: `generate` inputs, `check` outputs, and `stress` until one fails."""

from upsolve.contest.checking import Verdict, check, validate
from upsolve.contest.generating import generate, shapes, suite
from upsolve.contest.outcome import Failure, Outcome
from upsolve.contest.stressing import stress

__all__ = ["Failure", "Outcome", "Verdict", "check", "generate", "shapes", "stress", "suite", "validate"]
