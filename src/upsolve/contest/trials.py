"""One run of a program on one test, and its verdict."""

from typing import Any, NamedTuple

from upsolve.contest.juries.jury import Jury, Test
from upsolve.contest.programs import diagnosis
from upsolve.contest.programs.diagnosis import (
    CRASH,
    STACK_OVERFLOW,
    TIME_OUT,
    TOO_MUCH_MEMORY,
    TOO_MUCH_OUTPUT,
)
from upsolve.contest.programs.drivers import driver_input
from upsolve.contest.programs.program import Limits, Program, Run
from upsolve.contest.programs.running import Runner, largest_stack
from upsolve.problem.verdict import Verdict

USUAL_STACK = 8  # MB, as a shell gives it
_ROOMY_STACK = 1024  # MB more


class Trial(NamedTuple):
    test: Test
    run: Run
    verdict: Verdict
    needs_large_stack: bool = False

    def fails_like(self, other: "Trial") -> bool:
        same_end = self.verdict.kind != CRASH or self.run.status == other.run.status
        return self.verdict.kind == other.verdict.kind and same_end


class Tester(NamedTuple):
    program: Program
    jury: Jury[Any]
    limits: Limits
    watches_stack: bool = False  # whether to learn if a pass needs more than the usual stack

    def trial(self, runner: Runner, test: Test) -> Trial:
        if not self.watches_stack:
            return self._explained(runner, self._attempt(runner, test, self.limits))
        usual = self.limits._replace(stack=USUAL_STACK)
        first = self._attempt(runner, test, usual)
        if first.verdict or first.verdict.kind in (TIME_OUT, TOO_MUCH_MEMORY, TOO_MUCH_OUTPUT):
            return first
        second = self._attempt(runner, test, self.limits)
        if second.verdict.kind == TOO_MUCH_MEMORY and diagnosis.is_memory_fault(first.run):
            reason = f"its stack grows until it passes the memory limit, {self.limits.memory:g} MB"
            return second._replace(verdict=Verdict(kind=STACK_OVERFLOW, reason=reason))
        if not second.verdict:
            return self._explained(runner, second)
        # A program that fails only now and then must not pass for one that needs a stack.
        if first.verdict.kind != STACK_OVERFLOW and self._attempt(runner, test, usual).verdict:
            return first
        return second._replace(needs_large_stack=True)

    def _attempt(self, runner: Runner, test: Test, limits: Limits) -> Trial:
        run = self._run(runner, test, limits)
        if not run.failed:
            return Trial(test, run, self.jury.check(runner, test, run.output))
        diagnosis.refuse_if_uncompiled(self.program, run)
        return Trial(test, run, diagnosis.diagnose(run, limits))

    def _run(self, runner: Runner, test: Test, limits: Limits) -> Run:
        method = self.program.judge.method if self.program.judge else None
        input = driver_input(method, test.case) if method else test.input
        return runner.run(self.program, input, limits)

    def _explained(self, runner: Runner, trial: Trial) -> Trial:
        """A crash that goes away with a larger stack is a stack overflow."""
        seconds, memory, stack = self.limits
        roomy = min(stack + _ROOMY_STACK, largest_stack())
        if trial.verdict.kind == CRASH and diagnosis.is_memory_fault(trial.run) and roomy > stack:
            again = self._run(runner, trial.test, Limits(seconds, memory + roomy, roomy))
            if not again.status or again.exceeded == "time":
                reason = f"it crashes with a stack of {stack:g} MB, but not with a larger one"
                return trial._replace(verdict=Verdict(kind=STACK_OVERFLOW, reason=reason))
        return trial
