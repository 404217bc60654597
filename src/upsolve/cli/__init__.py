"""The `upsolve` command: arguments and printing only."""

from __future__ import annotations

import gc
import os
import sys

from upsolve.errors import InputError, MissingExtra
from upsolve.problem import PROBLEMS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

# Each is a module here with `main(arguments) -> status`.
TOOLS = {
    "check": "judge a program's output, or validate an input",
    "generate": "print a test case, or write a suite",
    "stress": "find the smallest input on which a program fails",
    "play": "play the staircase game against perfect play",
}

BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 141


def main() -> NoReturn:
    gc.set_threshold(50_000)  # the default would search the heap several times while importing
    status = run(sys.argv[1:])
    if sys.argv[1:2] and sys.argv[1] in PROBLEMS:
        os._exit(status)  # all is flushed, and tidying up would take longer than a small input did
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run a command line and return its exit status."""
    try:
        try:
            return _dispatch(arguments)
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
    except (InputError, MissingExtra, OSError) as error:
        tell(str(error))
    except MemoryError:
        tell("there is not enough memory for this input")
    return BAD_INPUT


def tell(message: str) -> None:
    print(f"upsolve: {message}", file=sys.stderr, flush=True)


def _dispatch(arguments: list[str]) -> int:
    if arguments and arguments[0] in PROBLEMS:
        from upsolve.cli import solve

        return solve.main(arguments[0], arguments[1:])
    if arguments and arguments[0] in TOOLS:
        return int(__import__(f"upsolve.cli.{arguments[0]}", fromlist=["*"]).main(arguments[1:]))
    from upsolve.cli import usage

    usage.main(arguments, PROBLEMS | TOOLS)
