"""Finds a class's submissions, and a folder's tests."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from upsolve.contest.programs.languages import language_of
from upsolve.contest.programs.program import Runnable
from upsolve.errors import InputError, quote

_ANSWER_SUFFIXES = ".ans", ".out"


class TestFiles(NamedTuple):
    input: Path
    answer: Path | None


def find_tests(folder: str | os.PathLike[str]) -> list[TestFiles]:
    """Every NAME.in at any depth, with its NAME.ans or NAME.out. The smallest come first."""
    if not os.path.isdir(folder):
        raise InputError("is not a folder of tests", os.fspath(folder))
    files = {(path.with_suffix(""), path.suffix.lower()): path for path in _files_in(Path(folder))}
    tests = [
        TestFiles(path, next((files[stem, end] for end in _ANSWER_SUFFIXES if (stem, end) in files), None))
        for (stem, suffix), path in files.items()
        if suffix == ".in"
    ]
    if not tests:
        raise InputError("has no tests: each is NAME.in, with NAME.ans or NAME.out", os.fspath(folder))
    return sorted(tests, key=lambda test: test.input.stat().st_size)


def find_submissions(
    given: Sequence[Runnable], excluded: Sequence[str | os.PathLike[str]]
) -> tuple[dict[str, Runnable], list[str]]:
    """The submissions by name, and the files in folders that are in no known language.

    Within folders, the `excluded` files and folders are passed over: they are the problem's own.
    """
    found: dict[str, Runnable] = {}
    unknown = []
    passed_over = [Path(path).resolve() for path in excluded]
    for one in given:
        if callable(one):
            name = getattr(one, "__name__", type(one).__name__)
            found[f"{name} #{len(found) + 1}" if name in found else name] = one
        elif not isinstance(one, str | os.PathLike):
            raise InputError(f"a submission should be a file, a folder or a function, not {quote(one)}")
        elif os.path.isdir(one):
            below = [path for path in passed_over if not Path(one).resolve().is_relative_to(path)]
            for path in _files_in(Path(one)):
                if any(path.resolve().is_relative_to(other) for other in below):
                    continue
                if language_of(path.name):
                    found[os.fspath(path)] = [path]
                else:
                    unknown.append(os.fspath(path))
        elif os.path.exists(one):
            name = os.path.normpath(one)
            found[name] = [name if language_of(name) else os.path.join(".", name)]
        else:
            raise InputError("there is no such file or folder", os.fspath(one))
    if not found:
        raise InputError("there are no submissions: name source files, or folders that hold some")
    return found, unknown


def _files_in(folder: Path) -> Iterator[Path]:
    """In order of name, without what is hidden or what tools leave behind."""

    def is_wanted(name: str) -> bool:
        return not name.startswith(".") and name not in ("__MACOSX", "__pycache__")

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot be read: {error.strerror}", error.filename)

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(filter(is_wanted, folders))
        yield from (Path(parent, name) for name in sorted(filter(is_wanted, names)))
