"""What `stress` and `grade` both set up: runners, compiled programs, the jury, and each program's limits."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from upsolve.catalogue import find
from upsolve.contest.checking import find_judge
from upsolve.contest.juries import own
from upsolve.contest.juries.built_in import BuiltInJury
from upsolve.contest.juries.jury import Jury
from upsolve.contest.own_problem import Problem
from upsolve.contest.programs import preparing
from upsolve.contest.programs.preparing import Order
from upsolve.contest.programs.program import Limits, Program
from upsolve.contest.programs.running import RunnerPool, largest_stack
from upsolve.contest.trials import USUAL_STACK, Tester
from upsolve.errors import InputError, quote
from upsolve.problem.interface import BaseProblem
from upsolve.runtime.threads import pipeline, thread_count

AnyProblem = str | BaseProblem[Any] | Problem
Progress = Callable[[float, float, str], object]


class Settings(NamedTuple):
    """The options that the two share. None is for the judge's own."""

    time_limit: float | None
    memory_limit: float | None
    stack_limit: float | None
    judge: str | None
    size: int | None
    beyond: bool
    require_witness: bool
    flags: str | None
    files: str | None
    threads: int | None


class Session(NamedTuple):
    settings: Settings
    pool: RunnerPool
    jury: Jury[Any]
    programs: list[Program | InputError]  # the error, for one that could not be prepared

    @property
    def limits(self) -> Limits:
        """Before any allowance for a language. Where the judge sets no stack, only memory bounds it."""
        given, judge = self.settings, self.jury.judge
        memory = given.memory_limit or judge.memory
        stack = given.stack_limit or judge.stack or memory
        return Limits(given.time_limit or judge.seconds, memory, min(stack, largest_stack()))

    def tester(self, program: Program) -> Tester:
        limits, judge = self.limits, self.jury.judge
        if program.language and self.settings.time_limit is None:
            factor = judge.time_factors.get(program.language.name, program.language.time_factor)
            limits = limits._replace(seconds=factor * limits.seconds)
        is_assumed = self.settings.stack_limit is None and judge.stack is None
        return Tester(program, self.jury, limits, is_assumed and limits.stack > USUAL_STACK)

    def setup(self, programs: Sequence[Program]) -> list[str]:
        """The lines of a report that give the jury and the limits."""
        (lines, rules), (seconds, memory, stack) = self.jury.setup(), self.limits
        allowed = {one.language.name: self.tester(one).limits.seconds for one in programs if one.language}
        longer = ", ".join(f"{time:g} s for {name}" for name, time in allowed.items() if time != seconds)
        longer = f" ({longer})" if longer else ""
        return [
            *lines,
            f"Limits: {seconds:g} s{longer}, {memory:g} MB of memory, {stack:g} MB of stack{rules}",
        ]

    def options(self, program: Program) -> list[str]:
        """What a second run needs, besides the jury's arguments, in order to judge as this one did."""
        given = self.settings
        limits = {"time": given.time_limit, "memory": given.memory_limit, "stack": given.stack_limit}
        words = [
            word for name, limit in limits.items() if limit for word in (f"--{name}-limit", f"{limit:g}")
        ]
        if given.judge and "--judge" not in (self.jury.arguments() or ()):  # naming it can turn a driver off
            words += ["--judge", given.judge]
        if program.flags is not None:
            words.append(f"--flags={program.flags}")
        if given.files is not None:
            words.append(f"--files={given.files}")
        return words


def amount(name: str, value: Any, least: float = 0.001) -> float:
    if not isinstance(value, int | float) or not least <= value <= 10**9:
        raise InputError(f"{name} must be a number from {least} to 10^9, not {quote(value)}")
    return float(value)


@contextmanager
def open_session(
    problem: AnyProblem, orders: Sequence[Order], settings: Settings, progress: Progress
) -> Iterator[Session]:
    """Compile the problem's programs and those of `orders`. Leaving ends every process, and tidies up."""
    if not hasattr(os, "fork"):
        raise InputError("this needs Linux, macOS or WSL, to hold a program to its limits")
    _check(settings)
    if isinstance(problem, Problem):
        _check_own(problem, settings)
        helpers = own.orders(problem, settings.files)
    else:
        problem, helpers = find(problem), {}
        named = None if settings.judge is None else problem.find_judge(settings.judge)
        standard = problem.find_judge().cpp_standard
        orders = [one._replace(judges=problem.judges, judge=named, cpp_standard=standard) for one in orders]
    with ExitStack() as cleanup, ExitStack() as first_cleanup:
        temporary = tempfile.TemporaryDirectory(prefix="upsolve-", ignore_cleanup_errors=True)
        folder = Path(cleanup.enter_context(temporary)).absolute()
        pool = RunnerPool(thread_count(settings.threads), folder, cleanup)
        first_cleanup.callback(pool.close)
        prepared = _prepare_all([*helpers.values(), *orders], pool, folder, progress)
        programs = prepared[len(helpers) :]
        if isinstance(problem, Problem):
            ready = {
                role: one for role, one in zip(helpers, prepared, strict=False) if isinstance(one, Program)
            }
            jury: Jury[Any] = own.OwnJury(problem, ready)
        else:
            jury = _built_in_jury(problem, programs, settings)
        yield Session(settings, pool, jury, programs)


def _check(settings: Settings) -> None:
    for kind in "time", "memory", "stack":
        if (limit := getattr(settings, f"{kind}_limit")) is not None:
            amount(f"the {kind} limit", limit)
    if settings.stack_limit is not None and settings.stack_limit > largest_stack():
        raise InputError(f"this system allows a stack of at most {largest_stack():g} MB")
    if not isinstance(settings.flags, str | None):
        raise InputError(f"flags should be one string, not {quote(settings.flags)}")
    name = settings.files
    if name is not None and not (isinstance(name, str) and name.strip(".") and not {"/", "\0"} & set(name)):
        raise InputError(f"files should be the NAME of NAME.in and NAME.out, not {quote(name)}")


def _check_own(problem: Problem, settings: Settings) -> None:
    amount("the jury's time limit", problem.jury_time_limit)
    if problem.tolerance is not None:
        amount("the tolerance", problem.tolerance, least=0)
        if problem.checker is not None:
            raise InputError("a checker decides for itself, so it cannot have a tolerance too")
    for name in "judge", "size", "beyond", "require_witness":
        if getattr(settings, name):
            raise InputError(f"--{name.replace('_', '-')} is for the built-in problems, not for your own")


def _prepare_all(
    orders: Sequence[Order], pool: RunnerPool, folder: Path, progress: Progress
) -> list[Program | InputError]:
    """Functions come first, since they are forked, and compiling starts threads. A jury's error is raised."""
    functions = {at: preparing.from_function(one) for at, one in enumerate(orders) if callable(one.given)}
    for program in functions.values():
        for runner in pool.runners:
            runner.fork_for(program)
    prepared: list[Program | InputError] = []

    def prepare(at: int) -> Program | InputError:
        try:
            with pool.runner() as runner:
                return functions.get(at) or preparing.prepare(orders[at], folder / f"build-{at}", runner)
        except InputError as error:
            if orders[at].role == "program":
                return error
            raise InputError(f"the {orders[at].role}: {error}") from None

    def keep(program: Program | InputError) -> None:
        prepared.append(program)
        progress(len(prepared), len(orders), "Compiling")

    pipeline(range(len(orders)), prepare, keep, threads=pool.size)
    return prepared


def _built_in_jury(
    problem: BaseProblem[Any], programs: list[Program | InputError], settings: Settings
) -> BuiltInJury:
    """A class brings its judge. Of several judges, the one with the smallest cases suits them all."""
    name = settings.judge
    if name is None:
        judges = [one.judge or problem.find_judge() for one in programs if isinstance(one, Program)]
        name = min(judges, key=lambda judge: judge.size, default=problem.find_judge()).name
    judge = find_judge(problem, name, settings.require_witness)
    return BuiltInJury(problem, judge, settings.size, settings.beyond)
