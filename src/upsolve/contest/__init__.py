"""Test other people's programs: `generate` inputs, `check` outputs, `stress` one, and `grade` many."""

from typing import TYPE_CHECKING

from upsolve.contest.checking import check, validate
from upsolve.contest.generating import generate, shapes, suite
from upsolve.problem.verdict import Verdict
from upsolve.runtime.lazy_names import module_getattr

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

if TYPE_CHECKING:
    from upsolve.contest.gradebook import Grade, Gradebook
    from upsolve.contest.grading import grade
    from upsolve.contest.juries.jury import JuryError
    from upsolve.contest.outcome import Failure, Outcome
    from upsolve.contest.own_problem import Problem
    from upsolve.contest.stressing import stress
else:
    # A judge starts `check` once for each case, and should not wait for what runs programs.
    _MODULES = {
        "Failure": "outcome",
        "Grade": "gradebook",
        "Gradebook": "gradebook",
        "JuryError": "juries.jury",
        "Outcome": "outcome",
        "Problem": "own_problem",
        "grade": "grading",
        "stress": "stressing",
    }
    __getattr__ = module_getattr(__name__, _MODULES)
