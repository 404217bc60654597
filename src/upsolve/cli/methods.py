"""`upsolve PROBLEM --method NAME`: solving with a textbook method, to learn it."""

import inspect
from collections.abc import Callable, Iterable
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from upsolve.cli.report import Report
from upsolve.errors import InputError
from upsolve.formats.source import Source

# The options that a method honours. Any other is refused.
_HONOURED = {"file", "--method", "--code", "--explain", "--picture", "--encoding", "--threads"}
_FOR_READING = {
    *("--packed", "--blanks", "--worksheet", "--a", "--b", "--protect", "--protect-file", "--protect-all"),
    *("--source", "--target", "--header", "--no-header", "--both-ways", "--where", "--no-title"),
}


def run(
    problem: str,
    read: Callable[[SimpleNamespace], Any] | None,
    given: Iterable[str],
    settings: SimpleNamespace,
) -> Report | list[str]:
    """`given` has the flags of the options that were given."""
    if settings.method is None:
        raise InputError("--code prints a method's program; name one with --method")
    for flag in given:
        if flag not in _HONOURED and not (flag == "--packed" or (read and flag in _FOR_READING)):
            raise InputError(
                f"--method {settings.method} finds only the contest's answer, and cannot honour {flag}"
            )
    module = import_module(f"upsolve.{problem}.methods.{settings.method.replace('-', '_')}_lesson")
    if settings.code:
        if settings.file is not None or settings.drawn:
            raise InputError("--code prints the method's program, and takes no input to solve or explain")
        return [inspect.getsource(module.LESSON.program)]
    lesson = module.LESSON(read(settings) if read else _contest_input(problem, settings))
    return Report(solution=lesson.solve(explained=settings.drawn))


def _contest_input(problem: str, settings: SimpleNamespace) -> Any:
    contest = import_module(f"upsolve.{problem}.contest.format")
    with Source.open(settings.file, settings.encoding) as source:
        return contest.read(source, settings.packed) if problem == "fold" else contest.read(source)
