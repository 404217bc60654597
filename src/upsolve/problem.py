"""What a problem offers the command line and the contest tools.

A problem is a folder whose modules have fixed names, and one line in `PROBLEMS`. Each module is
imported only when it is needed.
"""

from __future__ import annotations

from upsolve.errors import InputError, quote
from upsolve.result import Frozen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping
    from types import SimpleNamespace
    from typing import Any, Protocol

    from upsolve.dice import Dice
    from upsolve.source import Source

    Text = str | bytes | memoryview

    class Command(Protocol):
        """command.py: the options of `upsolve PROBLEM`, and what it does with them."""

        EXAMPLES: str
        OPTIONS: tuple[Option, ...]

        def run(self, settings: SimpleNamespace) -> Report | Iterable[Text]:
            """One solution, or output to stream. `settings` has every option, the common ones too."""

    class Rules(Protocol):
        """rules.py: the contest. A `case` is a parsed input, of a type that only the problem knows."""

        JUDGES: tuple[Judge, ...]  # the first is the contest's own

        def read(self, source: Source) -> Any:
            """The case, whether or not a judge would allow it."""

        def validate(self, case: Any, judge: Judge) -> None:
            """Raise InputError, naming the rule, unless `judge` allows the case."""

        def solve(self, case: Any) -> Report:
            """Our solution, on one thread."""

        def check_witness(self, case: Any, solution: Report, witness: bytes) -> None:
            """Raise Rejected unless the text after the answer is optimal; InputError if it is unreadable."""

    class Cases(Protocol):
        """cases.py: generators and shrinking steps."""

        SHAPES: Mapping[str, Shape]  # the first is the default
        SIZE: str  # what a shape's size counts
        TINY: int  # the largest size that a person can follow

        def write(self, case: Any) -> bytes:
            """The case as the contest lays it out."""

        def describe(self, case: Any) -> str:
            """How large the case is, in a few words."""

        def smaller(self, case: Any) -> Iterator[Any]:
            """Simpler cases, boldest first. Those that are illegal, or no simpler, are passed over."""


PROBLEMS = {
    "fold": "count the rectangles that a patterned sheet can be folded into",
    "game": "find the value of the staircase game under perfect play",
    "cycles": "cut the fewest edges so that no protected vertex lies on a cycle",
    "segment": "spell a text with dictionary words at the least cost",
}


class Option:
    """An option, in the terms of argparse's `add_argument`. `role` marks a file "input" or "output"."""

    def __init__(self, flag: str, help: str, role: str | None = None, **details: Any) -> None:
        self.flag, self.role, self.details = flag, role, {"help": help, **details}
        self.name: str = details.get("dest", flag.lstrip("-").replace("-", "_"))
        self.default = details.get("default", False if details.get("action") == "store_true" else None)


class Report(Frozen):
    """A solution, ready to print. The callables run only if their part is asked for."""

    answer: object
    witness: Callable[[], Iterable[Text]]  # the text after the answer's line
    fields: Callable[[], dict[str, object]]  # JSON after "answer"; a bytes value is JSON already
    subject: object = None  # what picture.py describes
    status: int = 0
    notice: str = ""  # for standard error


class Judge(Frozen):
    """A site that sets the problem, and its limits."""

    name: str
    size: int  # the largest, as shapes count it
    value: int = 0  # the largest score or cost
    seconds: float = 2
    memory: int = 256  # MB
    stack: int = 8  # MB
    # Where solutions are classes: a pattern for the method, and for each kind of source file a program
    # that calls it, in which CLASS stands for the class's name.
    method: str | None = None
    drivers: Mapping[str, str]


class Shape:
    """A generator, the mistake that it `catches`, and the bytes of `memory` that it needs for a size."""

    def __init__(
        self,
        make: Callable[[Dice, int, Judge], bytes],
        catches: str,
        memory: Callable[[int], int],
        beyond: bool = False,  # whether it breaks the contest's rules at any size
    ) -> None:
        self.make, self.catches, self.memory, self.beyond = make, catches, memory, beyond


class Problem:
    def __init__(self, name: str) -> None:
        if name not in PROBLEMS:
            raise InputError(f"no problem is called {quote(name)}; choose from {', '.join(PROBLEMS)}")
        self.name = name

    def _module(self, name: str) -> Any:
        return __import__(f"upsolve.{self.name}.{name}", fromlist=["*"])

    @property
    def command(self) -> Command:
        return self._module("command")  # type: ignore[no-any-return]

    @property
    def rules(self) -> Rules:
        return self._module("rules")  # type: ignore[no-any-return]

    @property
    def cases(self) -> Cases:
        return self._module("cases")  # type: ignore[no-any-return]

    def judge(self, name: str | None = None) -> Judge:
        """The judge of that name, or the contest's own."""
        for judge in self.rules.JUDGES:
            if name in (None, judge.name):
                return judge
        names = ", ".join(judge.name for judge in self.rules.JUDGES)
        raise InputError(f"{self.name} has no judge called {quote(name)}; choose from {names}")
