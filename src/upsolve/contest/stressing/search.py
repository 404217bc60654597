"""Runs a program against ours until it fails, and shrinks the failure."""

import hashlib
import math
import os
import shlex
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from upsolve.catalogue import find
from upsolve.contest import generating
from upsolve.contest.checking import Given, opened
from upsolve.contest.excerpts import is_short
from upsolve.contest.generating import MAX_SEED, Generator, Recipe, whole
from upsolve.contest.outcome import Failure, Outcome
from upsolve.contest.stressing.programs import Program, Runnable, prepare
from upsolve.contest.stressing.running import Limits, Pool, largest_stack
from upsolve.contest.stressing.shrinking import Shrinker
from upsolve.contest.stressing.trials import TIME, Examiner, Trial
from upsolve.errors import InputError, counted, quote
from upsolve.problem.interface import BaseProblem
from upsolve.problem.randomness import SplitMix
from upsolve.runtime.threads import pipeline, thread_count

CASES, SECONDS, SHRINK_SECONDS = 3000, 40, 30

Progress = Callable[[float, float, str], object]


def stress(
    problem: str | BaseProblem[Any],
    program: Runnable,
    *,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    stack_limit: float | None = None,
    cases: int | None = None,
    seconds: float | None = None,
    shrink_seconds: float = SHRINK_SECONDS,
    size: int | None = None,
    seed: int = 0,
    inputs: Sequence[Given] = (),
    judge: str | None = None,
    beyond: bool = False,
    require_witness: bool = False,
    flags: str | None = None,
    save: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Outcome:
    """Look for an input on which `program` fails, and shrink it. The options are the command line's.

    `program` is a command, a source file, or a function from the input's text to the output. A function
    runs in a forked process, under the same limits, so what it changes is not kept. Limits are in seconds
    and MB. Raises InputError for a program that cannot be compiled or started.

    >>> outcome = stress("fold", lambda text: 1)
    >>> outcome.failure.input, outcome.failure.expected
    ('1 2\\n00\\n', 3)
    """
    if not hasattr(os, "fork"):
        raise InputError("stress needs Linux, macOS or WSL, to hold a program to its limits")
    found, rng = find(problem), SplitMix(whole("seed", seed, 0, MAX_SEED))
    budget = _budget(cases, seconds)
    shrink_seconds = _amount("the time to shrink", shrink_seconds, least=0)
    progress, threads = progress or (lambda *_: None), thread_count(threads)
    with ExitStack() as cleanup:
        scratch = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="upsolve-"))
        ready = prepare(found, program, flags, Path(scratch))
        site = ready.judge if ready.judge and judge is None else found.judge(judge)
        limits = Limits(
            _amount("the time limit", site.seconds if time_limit is None else time_limit),
            _amount("the memory limit", site.memory if memory_limit is None else memory_limit),
            _amount("the stack limit", site.stack if stack_limit is None else stack_limit),
        )
        if stack_limit is not None and stack_limit > largest_stack():
            raise InputError(f"this system allows a stack of at most {largest_stack():g} MB")
        limits = limits._replace(stack=min(limits.stack, largest_stack()))
        generator, examiner = Generator(found, site, size, beyond), Examiner(found, limits, require_witness)
        inputs = [inputs] if isinstance(inputs, str | bytes | os.PathLike) else list(inputs)
        if save is not None:
            generating.save(Path(save), {})
        search = _Search(generator, examiner, Pool(ready, threads, cleanup), budget, progress)
        search.run((_laid_out(one, generator, beyond) for one in inputs) if inputs else search.plan(rng))
        failure = None
        if first := search.failure:
            with search.pool.runner() as runner:
                shrinker = Shrinker(first, examiner, generator, runner, beyond)
                best = shrinker.shrink(shrink_seconds, lambda done, total: progress(done, total, "Shrinking"))
            options = _options(generator, examiner, beyond, flags)
            cut_short = bool(shrink_seconds) and not shrinker.finished
            failure = _failure(best, search, cut_short, save, ready, options)
    return Outcome(
        failure=failure,
        cases=search.done,
        seconds=search.seconds,
        slowest=search.slowest[0],
        memory=search.hungriest[0],
        setup=f"Program: {ready.description}\nLimits: {limits.seconds:g} s, {limits.memory:g} MB of memory, "
        f"{limits.stack:g} MB of stack; inputs {'beyond' if beyond else 'within'} {site.name}'s rules",
        coverage=search.coverage(),
    )


def _amount(name: str, value: Any, least: float = 0.001) -> float:
    if not isinstance(value, int | float) or not least <= value <= 10**9:
        raise InputError(f"{name} must be a number from {least} to 10^9, not {quote(value)}")
    return float(value)


def _budget(cases: int | None, seconds: float | None) -> tuple[int, float]:
    """Whoever sets only one of the two means to reach it."""
    if cases is None and seconds is None:
        return CASES, SECONDS
    return (
        10**12 if cases is None else whole("cases", cases, 1, 10**12),
        math.inf if seconds is None else _amount("seconds", seconds),
    )


def _laid_out(given: Given, generator: Generator, beyond: bool) -> bytes:
    """A user's own input in the contest's layout, since the program is not to blame for a BOM."""
    problem = generator.problem
    with opened(given) as source:
        case = problem.read(source)
        try:
            if not beyond:
                problem.validate(case, generator.judge)
        except InputError as error:
            raise InputError(f"{error.cause}; --beyond allows it") from None
    return problem.write(case)


class _Found(Exception):
    pass


class _Search:
    """Cases run at the same time but are counted in order, so the first failure is always the same one."""

    def __init__(
        self,
        generator: Generator,
        examiner: Examiner,
        pool: Pool,
        budget: tuple[int, float],
        progress: Progress,
    ) -> None:
        self.generator, self.examiner, self.pool, self.progress = generator, examiner, pool, progress
        self.most_cases, self.most_seconds = budget
        self.started, self.seconds, self.done = time.monotonic(), 0.0, 0
        self.slowest = self.hungriest = 0.0, ""
        self.reached: dict[str, int] = {}
        self.failure: Trial | None = None

    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def plan(self, rng: SplitMix) -> Iterator[Recipe]:
        """Tiny cases, with part of the budget; every shape up to the limit; and then any sizes."""
        generator = self.generator
        ladder, tiny = generator.ladder(SplitMix(rng.randint(0, MAX_SEED))), generator.tiny_cases(rng)
        most_cases, most_seconds = min(self.most_cases, CASES), min(self.most_seconds, SECONDS)
        count = max(most_cases // 3, min(most_cases * 2 // 3, most_cases - len(ladder)))
        yield from takewhile(lambda _: self.elapsed() < most_seconds / 4, islice(tiny, count))
        yield from ladder
        while True:
            # The largest cases cost as much as thousands of small ones, so they come seldom.
            most = generator.largest if rng.randint(0, 199) == 0 else min(generator.largest, 1000)
            yield from generator.every_shape(rng.randint(1, min(most, 4 << rng.randint(0, 20))), rng)

    def run(self, cases: Iterator[Recipe | bytes]) -> None:
        timely = takewhile(lambda _: not self.done or self.elapsed() < self.most_seconds, cases)
        with suppress(_Found):
            pipeline(islice(timely, self.most_cases), self._try, self._count, threads=self.pool.size)
        self.seconds = self.elapsed()

    def _try(self, case: Recipe | bytes) -> Trial:
        input, recipe = (case, None) if isinstance(case, bytes) else (self.generator.make(case), case)
        with self.pool.runner() as runner:
            return self.examiner.trial(runner, input, recipe)

    def _count(self, trial: Trial) -> None:
        if trial.verdict.kind == TIME:
            with self.pool.runner(alone=True) as runner:
                trial = self.examiner.trial(runner, trial.input, trial.recipe)
        self.done += 1
        name = self.generator.command(trial.recipe) if trial.recipe else f"input {self.done}"
        self.slowest = max(self.slowest, (trial.run.seconds, name))
        self.hungriest = max(self.hungriest, (trial.run.memory, name))
        if trial.recipe:
            self.reached[trial.recipe.shape] = max(trial.recipe.size, self.reached.get(trial.recipe.shape, 0))
        if not trial.verdict:
            self.failure = trial
            raise _Found
        self.progress(max(self.done / self.most_cases, self.elapsed() / self.most_seconds), 1, "Testing")

    def coverage(self) -> str:
        lines, largest = [], self.generator.largest
        if self.reached:
            lines.append(f"Shapes: {', '.join(self.reached)}; sizes up to {max(self.reached.values()):,}")
            if short := [shape for shape in self.generator.shapes if self.reached.get(shape, 0) < largest]:
                lines.append(
                    f"The budget ended before {counted(len(short), 'shape')} reached size {largest:,}; "
                    "raise --cases or --seconds"
                )
        lines.append("Slowest: {:.3f} s, on {}".format(*self.slowest))
        lines.append("Most memory: {:.0f} MB, on {}".format(*self.hungriest))
        return "\n".join(lines)


def _options(generator: Generator, examiner: Examiner, beyond: bool, flags: str | None) -> list[str]:
    """The options that a second run needs in order to judge as this one did."""
    judge = generator.judge
    options = [] if judge is generator.problem.judge() else ["--judge", judge.name]
    usual = {"--time-limit": judge.seconds, "--memory-limit": judge.memory, "--stack-limit": judge.stack}
    for (flag, default), limit in zip(usual.items(), examiner.limits, strict=True):
        options += [flag, f"{limit:g}"] * (limit != default)
    options += ["--beyond"] * beyond + ["--require-witness"] * examiner.require_witness
    return options + [f"--flags={flags}"] * (flags is not None)


def _failure(
    trial: Trial,
    search: _Search,
    cut_short: bool,
    folder: str | os.PathLike[str] | None,
    program: Program,
    options: list[str],
) -> Failure:
    generator, first = search.generator, search.failure
    assert first
    problem, saved = generator.problem, None
    origin = f"Case {search.done:,} failed" + (f": {generator.command(first.recipe)}" if first.recipe else "")
    if trial.input != first.input:
        origin += f"\nShrunk from {problem.describe(first.case)}"
    origin += "\nThe time to shrink ran out, so a smaller input may fail too" * cut_short
    feed, path = "", "FILE"
    if folder is not None:
        name = f"{problem.name}-{hashlib.sha256(trial.input).hexdigest()[:8]}"
        answer = trial.solution.output(search.examiner.require_witness)
        generating.save(Path(folder), {f"{name}.in": trial.input, f"{name}.ans": answer})
        saved = path = os.fspath(Path(folder, f"{name}.in"))
    elif is_short(trial.input):
        feed, path = shlex.join(["printf", r"%s\n", *trial.input.decode().split("\n")[:-1]]) + " | ", "-"
    elif trial.recipe:
        feed, path = f"{generator.command(trial.recipe)} | ", "-"
        origin += "\nAdd --save DIR to keep this very input"
    again = ["upsolve", "stress", problem.name, *options, f"--input={path}", "--shrink-seconds=0", "--"]
    return Failure(
        verdict=trial.verdict,
        input=trial.input.decode(),
        size=problem.describe(trial.case),
        expected=trial.solution.answer,
        solution=trial.solution.output(witness=True).decode(),
        output=trial.run.output,
        errors=trial.run.errors,
        origin=origin,
        saved=saved,
        command=feed + shlex.join(again + program.words) if program.words else None,
    )
