"""Runs kernels on several threads, with results that do not depend on how many."""

from __future__ import annotations

import _thread  # Thread.start would wait for ever for a thread that runs out of memory as it starts
import os
from operator import length_hint

from upsolve.errors import InputError, quote
from upsolve.runtime import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, TypeVar

    Task = TypeVar("Task")
    Done = TypeVar("Done")

MAX_THREADS = 1024
_THREAD_ADDRESSES = 72 << 20  # what glibc reserves for a thread: its stack, and an arena for malloc
_END: Any = object()


def thread_count(threads: int | None) -> int:
    """`threads`, or else UPSOLVE_THREADS, or else the cores that this process may use."""
    given = os.environ.get("UPSOLVE_THREADS", "").strip() if threads is None else str(threads)
    if threads is None and not given:
        return min(limits.usable_cores(), MAX_THREADS)
    if not (given.isdecimal() and len(given) < 9 and 1 <= int(given) <= MAX_THREADS):
        name = "UPSOLVE_THREADS" if threads is None else "threads"
        raise InputError(f"{name} must be a whole number from 1 to {MAX_THREADS}, not {quote(given)}")
    return int(given)


def pipeline(
    tasks: Iterable[Task],
    work: Callable[[Task], Done],
    finish: Callable[[Done], object] = lambda done: None,
    *,
    threads: int,
) -> None:
    """Call `finish(work(task))` for each task: `work` at the same time, `finish` one by one, in order.

    Only `work` leaves the caller's thread, so `tasks` and `finish` may run a user's code. Up to two tasks
    a thread are drawn ahead. Of several errors the earliest task's is raised. Tasks should be short,
    because Ctrl-C takes effect between them.
    """
    remaining = iter(tasks)
    if threads == 1:
        for task in remaining:
            finish(work(task))
        return
    task = next(remaining, _END)
    if task is not _END and not length_hint(remaining):  # a stream earns its helpers with a second task
        finish(work(task))
        task = next(remaining, _END)
    if task is not _END:
        _Pipeline(work, finish, threads).run(task, remaining)


class _Future:
    """A task, and then its result or its error. `running` is held until one of those is known."""

    def __init__(self, task: Any) -> None:
        self.task, self.result = task, None
        self.error: BaseException | None = None
        self.running = _thread.allocate_lock()
        self.running.acquire()

    def run(self, work: Callable[[Any], Any], caught: type[BaseException]) -> None:
        try:
            self.result = work(self.task)
        except caught as error:
            self.error = error
        finally:
            self.task = None
            self.running.release()

    def wait(self) -> None:
        with self.running:
            pass


class _Pipeline:
    """The caller works too whenever it would wait, so it never depends on a helper having started."""

    def __init__(self, work: Callable[[Any], Any], finish: Callable[[Any], Any], threads: int) -> None:
        from _queue import Empty, SimpleQueue

        self.work, self.finish, self.empty = work, finish, Empty
        self.unstarted: SimpleQueue[_Future | None] = SimpleQueue()
        self.unfinished: list[_Future] = []
        self.helpers, self.max_helpers = 0, threads - 1
        if addresses := limits.address_space():  # under `ulimit -v`, most of it is for the job itself
            self.max_helpers = min(self.max_helpers, addresses // 4 // _THREAD_ADDRESSES)

    def run(self, first: Any, remaining: Iterator[Any]) -> None:
        try:
            self._submit(first)
            self._draw_and_finish(remaining)
        except Exception:
            self._cancel()
            for future in self.unfinished:  # so that nothing is still being written when the caller goes on
                future.wait()
            raise
        finally:
            self._cancel()
            for _ in range(self.helpers):
                self.unstarted.put(None)

    def _draw_and_finish(self, remaining: Iterator[Any]) -> None:
        while True:
            try:
                task = next(remaining, _END)
            except Exception:
                self._finish_until(0)  # an earlier task's error comes first
                raise
            if task is _END:
                return self._finish_until(0)
            self._submit(task)
            self._start_helper()
            self._finish_until(2 * self.helpers + 1)

    def _submit(self, task: Any) -> None:
        future = _Future(task)
        self.unstarted.put(future)
        self.unfinished.append(future)

    def _finish_until(self, left: int) -> None:
        """Finish the tasks that are ready, and go on until at most `left` are unfinished."""
        while self.unfinished:
            oldest = self.unfinished[0]
            if not oldest.running.locked():
                del self.unfinished[0]
                if oldest.error:
                    raise oldest.error
                self.finish(oldest.result)
            elif len(self.unfinished) <= left:
                return
            elif future := self._next_unstarted():
                future.run(self.work, Exception)
            else:
                oldest.wait()

    def _next_unstarted(self) -> _Future | None:
        try:
            return self.unstarted.get_nowait()
        except self.empty:
            return None

    def _cancel(self) -> None:
        while future := self._next_unstarted():
            future.running.release()

    def _start_helper(self) -> None:
        if self.helpers < self.max_helpers:
            try:
                _thread.start_new_thread(self._help, ())
                self.helpers += 1
            except (RuntimeError, MemoryError):  # go on with the threads that there are
                self.max_helpers = self.helpers

    def _help(self) -> None:
        while future := self.unstarted.get():
            future.run(self.work, BaseException)
