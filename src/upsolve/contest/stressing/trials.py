"""One run of the program on one case, and its verdict."""

import signal
import time
from typing import Any, NamedTuple

from upsolve.contest.checking import judged
from upsolve.contest.generating import Recipe
from upsolve.contest.stressing.running import MAX_OUTPUT, Limits, Run, Runner, largest_stack
from upsolve.formats.source import Source
from upsolve.problem.interface import BaseProblem
from upsolve.problem.solution import Solution
from upsolve.problem.verdict import Verdict

CRASH, STACK, TIME, MEMORY, FLOOD = (
    "crash",
    "stack overflow",
    "time-out",
    "too much memory",
    "too much output",
)
_ROOMY_STACK = 1024  # MB more


class Trial(NamedTuple):
    input: bytes
    case: Any
    solution: Solution
    run: Run
    verdict: Verdict
    recipe: Recipe | None  # what made this input, or the one that it was shrunk from

    def fails_like(self, other: "Trial") -> bool:
        same_end = self.verdict.kind != CRASH or self.run.status == other.run.status
        return self.verdict.kind == other.verdict.kind and same_end


class Examiner(NamedTuple):
    problem: BaseProblem[Any]
    limits: Limits
    require_witness: bool
    deadline: float = float("inf")  # a run that reaches it is cut short, and means nothing

    def trial(self, runner: Runner, input: bytes, recipe: Recipe | None) -> Trial:
        case = self.problem.read(Source.of(input))
        solution = self.problem.solve(case)
        run = runner.run(input, self.limits, self.deadline - time.monotonic())
        if run.passed or run.status:
            kind, reason = self._breakdown(runner, input, run)
            verdict = Verdict(kind=kind, reason=reason)
        else:
            verdict = judged(self.problem, case, solution, run.output, self.require_witness)
        return Trial(input, case, solution, run, verdict, recipe)

    def _breakdown(self, runner: Runner, input: bytes, run: Run) -> tuple[str, str]:
        seconds, memory, stack = self.limits
        if run.passed:
            return {
                "time": (TIME, f"it needs more than {seconds:g} s, even when it runs alone"),
                "patience": (TIME, f"it had not ended after {self.limits.patience:g} s on the clock"),
                "memory": (MEMORY, f"it needs more than {memory:g} MB"),
                "output": (FLOOD, f"it printed more than {MAX_OUTPUT} MB"),
            }[run.passed]
        if run.status > 0:
            return CRASH, f"it exited with status {run.status}"
        name = next((known.name for known in signal.Signals if known == -run.status), f"signal {-run.status}")
        if name in ("SIGSEGV", "SIGBUS") and (roomy := min(stack + _ROOMY_STACK, largest_stack())) > stack:
            again = runner.run(
                input, Limits(seconds, memory + roomy, roomy), self.deadline - time.monotonic()
            )
            if not again.status or again.passed == "time":
                return STACK, f"{name} with a stack of {stack:g} MB, which goes away with a larger stack"
        return CRASH, f"it was ended by {name} ({signal.strsignal(-run.status)})"
