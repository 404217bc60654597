"""Test other people's programs: `generate` inputs, `check` outputs, and `stress` until one fails."""

from upsolve.contest.checking import check, validate
from upsolve.contest.generating import generate, shapes, suite
from upsolve.contest.outcome import Failure, Outcome
from upsolve.contest.stressing.search import stress
from upsolve.problem.verdict import Verdict

__all__ = ["Failure", "Outcome", "Verdict", "check", "generate", "shapes", "stress", "suite", "validate"]
