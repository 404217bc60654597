"""A progress bar on standard error, for a terminal and a long job only."""

from __future__ import annotations

import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

_PATIENCE = 0.7  # seconds; a quicker job never imports Rich


class ProgressBar:
    """A context in which calling the bar with (done, total) updates it. It leaves no trace."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.due = time.monotonic() + _PATIENCE if sys.stderr and sys.stderr.isatty() else float("inf")
        self.display: Any = None

    def __enter__(self) -> Self:
        return self

    def __call__(self, done: float, total: float, label: str | None = None) -> None:
        if self.display is None:
            if time.monotonic() < self.due:
                return
            from rich.console import Console
            from rich.progress import Progress

            self.display = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self.task = self.display.add_task(self.label)
            self.display.start()
        self.display.update(self.task, completed=done, total=total, description=label)

    def __exit__(self, *error: object) -> None:
        if self.display is not None:
            self.display.stop()
