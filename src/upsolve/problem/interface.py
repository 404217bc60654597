"""What a built-in problem offers the contest tools."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

from upsolve.errors import InputError, quote
from upsolve.formats.source import Source
from upsolve.problem.judge import Judge
from upsolve.problem.randomness import SplitMix
from upsolve.problem.solution import Solution
from upsolve.problem.verdict import Verdict

Case = TypeVar("Case")  # a parsed input, of a type that only the problem knows


class Shape(NamedTuple):
    """A generator of one kind of input."""

    make: Callable[[SplitMix, int, Judge], bytes]
    catches: str  # the mistake that it is meant to catch
    memory: Callable[[int], int]  # the bytes that it needs for a size
    beyond: bool = False  # whether it breaks the contest's rules at any size
    # For a shape that catches its mistake only by chance, and only when it is large: how many cases of a
    # size it takes. It is tried at the largest size alone.
    repeats: Callable[[int], int] | None = None


class BaseProblem(ABC, Generic[Case]):
    name: str
    judges: tuple[Judge, ...]  # the first is the default
    shapes: Mapping[str, Shape]  # the first is the default
    size_counts: str  # what a shape's size counts
    tiny: int  # the largest size that a person can follow

    @abstractmethod
    def read(self, source: Source) -> Case:
        """The case, whether or not a judge would allow it."""

    @abstractmethod
    def write(self, case: Case, /) -> bytes:
        """The case as the contest lays it out."""

    @abstractmethod
    def describe(self, case: Case, /) -> str:
        """How large the case is, in a few words."""

    @abstractmethod
    def smaller(self, case: Case, /) -> Iterator[Case]:
        """Simpler cases, boldest first. Those that are illegal, or no simpler, are passed over."""

    @abstractmethod
    def validate(self, case: Case, judge: Judge) -> None:
        """Raise InputError, naming the rule, unless `judge` allows the case."""

    @abstractmethod
    def solve(self, case: Case) -> Solution:
        """A right solution, found on one thread."""

    @abstractmethod
    def check(self, case: Case, solution: Solution, output: bytes, judge: Judge) -> Verdict:
        """The verdict on a contestant's output."""

    @abstractmethod
    def check_jury(self, solution: Solution, answer: bytes) -> None:
        """Raise InputError if the jury's answer file contradicts `solution`."""

    def find_judge(self, name: str | None = None) -> Judge:
        """The judge of that name, or the default one."""
        for judge in self.judges:
            if name in (None, judge.name):
                return judge
        names = ", ".join(judge.name for judge in self.judges)
        raise InputError(f"{self.name} has no judge called {quote(name)}; choose from {names}")
