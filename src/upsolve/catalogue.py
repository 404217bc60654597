"""The four problems by name: the only way from the contest tools to any one of them."""

from typing import Any

from upsolve.cycles.contest.rules import CyclesProblem
from upsolve.errors import InputError, quote
from upsolve.fold.contest.rules import FoldProblem
from upsolve.game.contest.rules import GameProblem
from upsolve.problem.interface import BaseProblem
from upsolve.segment.contest.rules import SegmentProblem

_ALL: tuple[BaseProblem[Any], ...] = FoldProblem(), GameProblem(), CyclesProblem(), SegmentProblem()
PROBLEMS = {problem.name: problem for problem in _ALL}


def find(problem: str | BaseProblem[Any]) -> BaseProblem[Any]:
    """The problem of that name; a problem stands for itself."""
    if isinstance(problem, BaseProblem):
        return problem
    if not isinstance(problem, str):
        raise InputError(
            f"the problem should be one of {', '.join(PROBLEMS)}, not a {type(problem).__name__}; "
            "only stress and grade take a contest.Problem"
        )
    if problem not in PROBLEMS:
        raise InputError(f"no problem is called {quote(problem)}; choose from {', '.join(PROBLEMS)}")
    return PROBLEMS[problem]
