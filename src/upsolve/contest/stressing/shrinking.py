"""Makes a failing input as simple as it can while it stays legal and fails in the same way."""

import time
from collections.abc import Callable
from itertools import islice

from upsolve.contest.checking import validate
from upsolve.contest.generating import Generator, Recipe
from upsolve.contest.stressing.running import Limits, Runner, largest_stack
from upsolve.contest.stressing.trials import MEMORY, STACK, TIME, Examiner, Trial
from upsolve.errors import InputError
from upsolve.formats.source import Source
from upsolve.problem.randomness import SplitMix

_MARGIN = 1.2  # shrinking against the limit itself would leave a case that fails only sometimes
_FRESH_CASES = 600


class _OutOfTime(Exception):
    pass


class Shrinker:
    """Simpler means fewer bytes, and then earlier in the alphabet, so shrinking always ends."""

    def __init__(
        self, failure: Trial, examiner: Examiner, generator: Generator, runner: Runner, beyond: bool
    ) -> None:
        self.first = self.best = failure
        self.examiner, self.generator, self.runner, self.beyond = examiner, generator, runner, beyond
        self.tried: set[int] = set()
        self.finished = False
        if failure.verdict.kind in (TIME, MEMORY, STACK):
            seconds, memory, stack = (limit * _MARGIN for limit in examiner.limits)
            self.examiner = examiner._replace(limits=Limits(seconds, memory, min(stack, largest_stack())))

    def shrink(self, seconds: float, progress: Callable[[float, float], object]) -> Trial:
        started = time.monotonic()
        self.examiner = self.examiner._replace(deadline=started + 0.95 * seconds)
        self.tick: Callable[[], object] = lambda: progress(time.monotonic() - started, seconds)
        try:
            self._lower_the_size()
            self._take_steps()
            # Steps can end where none helps although a simpler failure exists, so look afresh too.
            for recipe in islice(self.generator.tiny_cases(SplitMix(1)), _FRESH_CASES):
                if self._improves(self.generator.make(recipe), recipe):
                    self._take_steps()
            self.finished = True
        except _OutOfTime:
            pass
        if self.best.verdict.kind in (TIME, MEMORY, STACK):
            return self.best._replace(verdict=self.first.verdict)  # which names the limit without the margin
        return self.best

    def _lower_the_size(self) -> None:
        """Bisect on the size of the same shape, which keeps a structure that steps would break."""
        if (recipe := self.best.recipe) is None:
            return
        passes, fails = 0, recipe.size
        while fails - passes > max(1, fails // 16):
            tried = recipe._replace(size=(passes + fails) // 2)
            if self._improves(self.generator.make(tried), tried):
                fails = tried.size
            else:
                passes = tried.size

    def _take_steps(self) -> None:
        """After a step that helps, go on from the same place: the earlier steps have just been tried."""
        problem, start = self.examiner.problem, 0
        while True:
            for index, case in enumerate(islice(problem.smaller(self.best.case), start, None), start):
                if self._improves(problem.write(case), self.best.recipe):
                    start = index
                    break
            else:
                if not start:
                    return
                start = 0

    def _improves(self, input: bytes, recipe: Recipe | None) -> bool:
        self._check_time()
        if (len(input), input) >= (len(self.best.input), self.best.input) or hash(input) in self.tried:
            return False
        self.tried.add(hash(input))
        if not self._is_legal(input):
            return False
        trial = self.examiner.trial(self.runner, input, recipe)
        self._check_time()
        if trial.fails_like(self.best):
            self.best = trial
        return self.best is trial

    def _is_legal(self, input: bytes) -> bool:
        problem = self.examiner.problem
        try:
            if self.beyond:
                problem.read(Source.of(input))
            else:
                validate(problem, input, judge=self.generator.judge.name)
        except InputError:
            return False
        return True

    def _check_time(self) -> None:
        self.tick()
        if time.monotonic() >= self.examiner.deadline:
            raise _OutOfTime
