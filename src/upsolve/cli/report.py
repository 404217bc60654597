"""What a command tells its user besides the answer: messages and the exit status."""

from __future__ import annotations

import sys

from upsolve.problem.solution import Solution
from upsolve.result import Record

BAD_INPUT, UNPROVEN, INTERRUPTED, CLOSED_PIPE = 2, 4, 130, 141


class Report(Record):
    solution: Solution
    status: int = 0
    notice: str = ""  # for standard error, after the answer


def tell(message: str) -> None:
    """Write to standard error. If that is closed or full, the exit status must speak alone."""
    if sys.stderr is None:
        return
    try:  # noqa: SIM105 (contextlib is slow to import)
        print(f"upsolve: {message}", file=sys.stderr, flush=True)
    except OSError:
        pass
