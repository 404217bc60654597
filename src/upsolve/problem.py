"""What a problem offers the command line and the contest tools.

A problem is a folder whose modules have fixed names, and one line in `PROBLEMS`. Each module is
imported only when it is needed.
"""

from __future__ import annotations

from upsolve.errors import InputError, quote
from upsolve.result import Frozen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from types import SimpleNamespace
    from typing import Any, Protocol

    Text = str | bytes | memoryview

    class Command(Protocol):
        """command.py: the options of `upsolve PROBLEM`, and what it does with them."""

        EXAMPLES: str
        OPTIONS: tuple[Option, ...]

        def run(self, settings: SimpleNamespace) -> Report | Iterable[Text]:
            """One solution, or output to stream. `settings` has every option, the common ones too."""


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
