"""Runs kernels on several threads, with results that do not depend on how many."""

from __future__ import annotations

import _thread
import os
from operator import length_hint

from upsolve.errors import InputError, quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypeVar

    Task = TypeVar("Task")
    Done = TypeVar("Done")

MAX_THREADS = 1024


def thread_count(threads: int | None) -> int:
    """`threads`, or else UPSOLVE_THREADS, or else the cores that this process may use."""
    given = os.environ.get("UPSOLVE_THREADS", "").strip() if threads is None else str(threads)
    if threads is None and not given:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not (given.isdecimal() and len(given) < 9 and 1 <= int(given) <= MAX_THREADS):
        name = "UPSOLVE_THREADS" if threads is None else "threads"
        raise InputError(f"{name} must be a whole number from 1 to {MAX_THREADS}, not {quote(given)}")
    return int(given)


def pipeline(
    tasks: Iterable[Task],
    work: Callable[[Task], Done],
    finish: Callable[[Done], object] | None = None,
    *,
    threads: int,
) -> None:
    """Call `finish(work(task))` for each task: `work` at the same time, `finish` one by one, in order.

    A task stays on one thread, so its data stays in one core's cache. Of several errors the earliest
    task's is raised. Tasks should be short, because Ctrl-C takes effect between them.
    """
    _Pipeline(tasks, work, finish, threads).run()


class _Pipeline:
    def __init__(
        self, tasks: Iterable[Any], work: Callable[[Any], Any], finish: Callable[[Any], Any] | None, most: int
    ) -> None:
        self.tasks, self.work, self.finish, self.most_threads = iter(tasks), work, finish, most
        self.taking = _thread.allocate_lock()
        self.taken = 0
        self.latest_turn = _thread.allocate_lock()  # held until the latest task taken is finished
        self.helpers: list[_thread.LockType] = []  # each held until its thread ends
        self.errors: dict[int, BaseException] = {}

    def run(self) -> None:
        try:
            self.serve()
            for running in self.helpers:
                running.acquire()
        except BaseException as interruption:
            self.errors[-1] = interruption  # the helpers stop after their tasks
        if self.errors:
            raise self.errors[min(self.errors)]

    def serve(self) -> None:
        while self.serve_one():
            pass

    def serve_one(self) -> bool:
        own_turn = _held_lock()
        number = -1
        try:
            with self.taking:
                number, earlier_turn = self.taken, self.latest_turn
                self.taken, self.latest_turn = number + 1, own_turn
                task = self if self.errors else next(self.tasks, self)
                if task is self:
                    return False
                # A stream earns a helper with its second task; a list shows at once that it has one.
                if (number or length_hint(self.tasks)) and len(self.helpers) + 1 < self.most_threads:
                    self.helpers.append(_held_lock())
                    _thread.start_new_thread(self.help, (self.helpers[-1],))
            done = self.work(task)
            if self.finish:
                earlier_turn.acquire()
                if min(self.errors, default=number) >= number:
                    self.finish(done)
        except Exception as error:
            self.errors[number] = error
        except BaseException as interruption:
            self.errors[-1] = interruption
            raise
        finally:
            own_turn.release()
        return True

    def help(self, running: _thread.LockType) -> None:
        try:
            self.serve()
        finally:
            running.release()


def _held_lock() -> _thread.LockType:
    lock = _thread.allocate_lock()
    lock.acquire()
    return lock
