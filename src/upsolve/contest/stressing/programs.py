"""Turns a command, a source file or a function into something that can be run."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from upsolve.contest.excerpts import excerpt
from upsolve.errors import InputError, quote
from upsolve.formats.source import Source
from upsolve.problem.interface import BaseProblem, Judge

Word = str | os.PathLike[str]
Runnable = Word | Sequence[Word] | Callable[[str], object]

_LANGUAGES = {".cpp": ".cpp", ".cc": ".cpp", ".cxx": ".cpp", ".c": ".c", ".py": ".py"}
_COMPILERS = {  # the variable that names one, its usual names, and its flags
    ".cpp": ("CXX", ("g++", "clang++", "c++"), "-O2 -std=gnu++20 -DONLINE_JUDGE"),
    ".c": ("CC", ("gcc", "clang", "cc"), "-O2 -std=gnu17 -DONLINE_JUDGE"),
}
_COMMENT = {".cpp": r"(?s://[^\n]*|/\*.*?\*/)", ".py": r"#.*"}
_READS_INPUT = {".cpp": r"\bmain\s*\(", ".py": r"\binput\s*\(|\bstdin\b|\bopen\(0"}

# The judges that take a class import the standard library for it.
_CPP_PRELUDE = (
    "#if __has_include(<bits/stdc++.h>)\n#include <bits/stdc++.h>\n#else\n{}#endif\nusing namespace std;\n"
)
_CPP_HEADERS = (
    "algorithm array bitset climits cmath cstring functional iostream map numeric queue random set sstream "
    "stack string unordered_map unordered_set vector"
)
_PYTHON_PRELUDE = """\
import sys
scope = {"__name__": "solution"}
modules = "typing re string bisect copy heapq math operator itertools functools collections random builtins"
for module in modules.split():
    exec(f"from {module} import *", scope)
exec("import sys, " + modules.replace(" ", ", "), scope)  # last, so that `bisect` is the module
sys.setrecursionlimit(10**6)
with open(sys.argv[1], "rb") as file:
    exec(compile(file.read(), sys.argv[1], "exec"), scope)
"""


class Program(NamedTuple):
    words: list[str]  # as the user gave them
    description: str
    launch: list[str]  # the file to execute, then all of its arguments
    function: Callable[[str], object] | None = None
    judge: Judge | None = None  # whose kind of class it is


def prepare(problem: BaseProblem[Any], given: Runnable, flags: str | None, scratch: Path) -> Program:
    """Compile `given` into `scratch` if it is a source file. Raises InputError if it cannot be run."""
    if callable(given):
        name = getattr(given, "__name__", type(given).__name__)
        return Program([], f"the function {name}", [], given)
    words = _words(given)
    if language := _LANGUAGES.get(Path(words[0]).suffix.lower()):
        return _from_source(problem, words, language, flags, scratch)
    if flags is not None:
        raise InputError("compiler flags need a .cpp or .c file, not a command")
    if (executable := shutil.which(words[0])) is None:
        hint = ""
        if os.path.isfile(words[0]):
            hint = (
                f"; did you mean ./{words[0]}?" if os.access(words[0], os.X_OK) else "; it is not executable"
            )
        raise InputError(f"cannot be started: there is no such command{hint}", words[0])
    return Program(words, shlex.join(words), [executable, *words])


def _words(given: Word | Sequence[Word]) -> list[str]:
    try:
        if isinstance(given, str) and not os.path.isfile(given):
            given = shlex.split(given)
        words = [os.fsdecode(word) for word in ([given] if isinstance(given, str | os.PathLike) else given)]
    except (TypeError, ValueError):
        words = []
    if not words or any("\0" in word for word in words):
        raise InputError(f"the program should be a command, a source file or a function, not {quote(given)}")
    return words


def _from_source(
    problem: BaseProblem[Any], words: list[str], language: str, flags: str | None, scratch: Path
) -> Program:
    path = os.path.abspath(words[0])
    with Source.open(words[0]) as source:
        code = bytes(source.binary())
    judge, name = _class_in(code.decode(errors="replace"), language, problem)
    description = shlex.join(words) + (f", with a driver for {judge.name}" if judge else "")
    driver = scratch / f"driver{language}"
    if language == ".py":
        try:
            compile(code, path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            cause = f"does not compile: {getattr(error, 'msg', error)}"
            raise InputError(cause, words[0], getattr(error, "lineno", None)) from None
        command = [sys.executable, path]
        if judge:
            driver.write_text(_PYTHON_PRELUDE + judge.drivers[".py"].replace("CLASS", f"scope[{name!a}]"))
            command.insert(1, str(driver))
        description += f", run by Python {sys.version.split()[0]}"
    else:
        sources = [path]
        if judge:
            headers = "".join(f"#include <{header}>\n" for header in _CPP_HEADERS.split())
            (prelude := scratch / "prelude.h").write_text(_CPP_PRELUDE.format(headers))
            body = judge.drivers[".cpp"].replace("CLASS", name)
            driver.write_text(f"#undef int\nint main() {{\n{body}\n}}\n", encoding="utf-8")
            sources = ["-include", str(prelude), "-include", path, str(driver)]
        command = [str(scratch / "program")]
        description += ", compiled with " + _compile(
            words[0], language, flags, [*sources, "-o", *command, "-lm"]
        )
    return Program(words, description, [command[0], *command, *words[1:]], judge=judge)


def _class_in(code: str, language: str, problem: BaseProblem[Any]) -> tuple[Judge | None, str]:
    """The judge and the class's name, if `code` is a class for some judge, and no whole program."""
    if language not in _COMMENT:
        return None, ""
    code = re.sub(_COMMENT[language], "", code.removeprefix("\ufeff"))
    if not re.search(_READS_INPUT[language], code):
        for judge in problem.judges:
            if judge.method and (method := re.search(judge.method, code)):
                classes = re.findall(r"(?m)^([ \t]*)(?:class|struct)\s+(\w+)", code[: method.start()])
                if classes:  # the last of the outermost
                    return judge, min(reversed(classes), key=lambda found: len(found[0]))[1]
    return None, ""


def _compile(name: str, language: str, flags: str | None, arguments: list[str]) -> str:
    """Returns the compiler and its flags."""
    variable, usual, default_flags = _COMPILERS[language]
    compiler = os.environ.get(variable) or next(filter(shutil.which, usual), None)
    if not compiler:
        raise InputError(f"needs a compiler: install {usual[0]}, or name one in {variable}", name)
    line = f"{compiler} {default_flags if flags is None else flags}".strip()
    try:
        done = subprocess.run([*shlex.split(line), *arguments], stdin=subprocess.DEVNULL, capture_output=True)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be compiled with {line}: {error}", name) from None
    if done.returncode:
        raise InputError(f"does not compile with {line}:\n{excerpt(done.stderr, width=200)}", name)
    return line
