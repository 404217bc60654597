"""Test other people's programs: `generate` inputs, `check` outputs, `stress` one, and `grade` many."""

from upsolve.contest.checking import check, validate
from upsolve.contest.generating import generate, shapes, suite
from upsolve.contest.gradebook import Grade, Gradebook
from upsolve.contest.grading import grade
from upsolve.contest.juries.jury import JuryError
from upsolve.contest.outcome import Failure, Outcome
from upsolve.contest.own_problem import Problem
from upsolve.contest.stressing import stress
from upsolve.problem.verdict import Verdict

__all__ = [
    "Failure",
    "Grade",
    "Gradebook",
    "JuryError",
    "Outcome",
    "Problem",
    "Verdict",
    "check",
    "generate",
    "grade",
    "shapes",
    "stress",
    "suite",
    "validate",
]
