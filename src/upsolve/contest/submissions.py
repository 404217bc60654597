"""Finds a class's submissions, and a folder's tests."""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from upsolve.contest.programs.languages import language_of
from upsolve.contest.programs.program import Runnable
from upsolve.errors import InputError, counted, quote

_ANSWER_SUFFIXES = ".ans", ".out"
_FILES_NAMED = 5  # in a note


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
    given: Iterable[Runnable], jury_files: Sequence[str], jury_folders: Sequence[str | os.PathLike[str]]
) -> tuple[dict[str, Runnable], list[str]]:
    """The submissions by name, and notes on the files in folders that were passed over."""
    found: dict[str, Runnable] = {}
    unknown, jurys = [], []
    own = {Path(path).resolve() for path in jury_files}
    for one in given:
        if callable(one):
            name = getattr(one, "__name__", type(one).__name__)
            found[f"{name} #{len(found) + 1}" if name in found else name] = one
        elif not isinstance(one, str | os.PathLike):
            raise InputError(f"a submission should be a file, a folder or a function, not {quote(one)}")
        elif os.path.isdir(one):
            for path in _files_in(Path(one), {Path(folder).resolve() for folder in jury_folders}):
                if path.resolve() in own:
                    jurys.append(os.fspath(path))
                elif language_of(path.name):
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
    passed_over = {"in no known language": unknown, "of the problem's own": jurys}
    return found, [_note(names, why) for why, names in passed_over.items() if names]


def _note(names: list[str], why: str) -> str:
    shown = ", ".join(names[:_FILES_NAMED] + (["..."] if len(names) > _FILES_NAMED else []))
    return f"passed over {counted(len(names), 'file')} {why}: {shown}"


def _files_in(folder: Path, excluded: Container[Path] = ()) -> Iterator[Path]:
    """In order of name, without what is hidden or what tools leave behind."""

    def is_wanted(name: str) -> bool:
        return not name.startswith(".") and name not in ("__MACOSX", "__pycache__")

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot be read: {error.strerror}", error.filename)

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(
            name for name in folders if is_wanted(name) and Path(parent, name).resolve() not in excluded
        )
        yield from (Path(parent, name) for name in sorted(filter(is_wanted, names)))
