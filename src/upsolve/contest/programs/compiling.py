"""Builds a source file, with a driver if it is a judge's class."""

import importlib.util
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from upsolve.contest.excerpts import excerpt
from upsolve.contest.programs import classes, drivers
from upsolve.contest.programs.classes import Solution
from upsolve.contest.programs.languages import CPP, GO, JAVA, PYTHON, Language
from upsolve.contest.programs.program import CompileError, Limits, Program
from upsolve.contest.programs.running import Runner, largest_stack
from upsolve.errors import InputError

_SECONDS, _MEMORY = 60, 4096  # for a compiler
_CHOOSES_STANDARD = re.compile(r"(^|\s)(-std=|-ansi|--edition|-M[a-z])")


class Build(NamedTuple):
    command: tuple[str, ...]
    how: str  # for the report


class SourceFile(NamedTuple):
    name: str  # as the user gave it
    language: Language
    content: bytes

    @property
    def path(self) -> str:
        return os.path.abspath(self.name)

    @property
    def code(self) -> str:
        """Comments in another encoding are common, and harmless."""
        return self.content.decode("utf-8-sig", errors="replace")


def python_code(name: str, content: bytes) -> str:
    """The text of a script. Raises CompileError if Python would refuse it."""
    try:
        with classes.no_warnings():
            compile(content, name, "exec", dont_inherit=True)
        return importlib.util.decode_source(content)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:  # the last two: deep nesting
        cause = f"does not compile: {getattr(error, 'msg', error)}"
        raise CompileError(cause, name, getattr(error, "lineno", None)) from None


def build(
    source: SourceFile,
    solution: Solution | None,
    flags: str | None,
    standard: str,
    folder: Path,
    runner: Runner,
) -> Build:
    """Compile into `folder`; C++ by `standard`, or else an older one. Raises CompileError."""
    language, path, code = source.language, source.path, source.code
    folder.mkdir(exist_ok=True)
    if language is PYTHON:
        code = python_code(source.name, source.content)
    if solution:
        submitted = classes.without_plugin_tests(code) if solution.method.site == "topcoder" else code
        code = drivers.DRIVERS[language.name](solution, submitted, source.name if language is CPP else path)
    main, extra = "", []
    if language is JAVA:
        stem, main = _java_names(code, solution is not None)
        path = _write(folder / f"{stem}.java", code)
    elif solution or language is GO:  # Go would take a_test.go or a_windows.go for something else
        path = _write(folder / f"upsolve_main{language.suffixes[0]}", code)
    if language is PYTHON:
        return Build((sys.executable, path), f"run by Python {sys.version.split()[0]}")
    if solution and language is CPP:
        extra = ["-iquote", os.path.dirname(source.path), _write(folder / "support.cpp", drivers.CPP_SUPPORT)]
    places = {"{source}": path, "{folder}": os.fspath(folder), "{main}": main}
    operands = [*(_filled(word, places) for word in language.operands), *extra]
    line = _compile(source, _command_lines(source, flags, standard), operands, runner, path)
    command = [_filled(word, places) for word in language.run]
    if language is JAVA:
        command[0] = _java_beside(shlex.split(line)[0], source.name)
        if not main:
            raise CompileError("has no `static void main`, and no method that a judge calls", source.name)
    elif not os.path.isfile(command[0]) or not os.access(command[0], os.X_OK):
        raise CompileError("compiles, but not to a program that can be run", source.name)
    return Build(tuple(command), f"compiled with {line}")


def _write(path: Path, code: str) -> str:
    path.write_text(code, encoding="utf-8", errors="replace")
    return os.fspath(path)


def _filled(word: str, places: dict[str, str]) -> str:
    return re.sub(r"\{\w+\}", lambda place: places.get(place[0], place[0]), word)


def _java_names(code: str, has_driver: bool) -> tuple[str, str]:
    """What javac wants the file to be called, and the class to run, if there is one."""
    bare = classes.without_comments(code)
    public = re.finditer(
        r"\bpublic\s+(?:(?:final|abstract|strictfp)\s+)*(?:class|enum|interface)\s+(\w+)", bare
    )
    stem = next((found[1] for found in public if not classes.enclosing(bare, found.start())), "Main")
    mains = [
        "$".join(filter(None, classes.enclosing(bare, found.start())))
        for found in re.finditer(r"\bvoid\s+main\s*\(", bare)
    ]
    main = drivers.JAVA_CLASS if has_driver else min(mains, key=lambda name: name != stem, default="")
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", bare)
    return stem, f"{package[1]}.{main}" if package and main else main


def _java_beside(javac: str, name: str) -> str:
    """The compiler's own runtime, since an older one would refuse its classes."""
    folder = os.path.dirname(os.path.realpath(shutil.which(javac) or javac))
    if not (java := shutil.which("java", path=folder) or shutil.which("java")):
        raise InputError("needs java, which is not installed", name)
    return java


def _command_lines(source: SourceFile, flags: str | None, cpp_standard: str) -> list[str]:
    """The compiler and its flags, for each standard to try."""
    language = source.language
    installed = (usual for usual in language.compilers if shutil.which(usual.split()[0]))
    if not (compiler := os.environ.get(language.variable) or next(installed, None)):
        cause = f"needs a compiler: install {language.compilers[0].split()[0]}"
        raise InputError(f"{cause}, or name one in {language.variable}", source.name)
    standards = language.standards
    if language is CPP:
        standards = standards[standards.index(f"-std={cpp_standard}") :]
    if flags is not None and _CHOOSES_STANDARD.search(flags):
        standards = ("",)
    chosen = language.flags if flags is None else flags
    return [" ".join(filter(None, (compiler, chosen, standard))) for standard in standards]


def _compile(source: SourceFile, lines: list[str], operands: Sequence[str], runner: Runner, path: str) -> str:
    """The first of `lines` that works. If none does, the error is the first one's."""
    limits, complaint = Limits(_SECONDS, _MEMORY, min(64, largest_stack())), ""
    for line in lines:
        try:
            compiler, *flags = shlex.split(line)
        except ValueError as error:
            raise InputError(f"cannot be compiled with {line}: {error}", source.name) from None
        if not (executable := shutil.which(compiler)):
            raise InputError(f"cannot be compiled with {line}: there is no such command", source.name)
        program = Program(name=compiler, description=line, command=(os.path.abspath(executable),))
        run = runner.run(program, b"", limits, [*flags, *operands])
        if not run.failed:
            return line if line == lines[0] else f"{line}, since {lines[0].split()[-1]} fails"
        if run.exceeded:
            raise CompileError(f"does not compile in {_SECONDS} s and {_MEMORY} MB with {line}", source.name)
        if b"Killed" in run.errors or run.status < 0:
            raise InputError(f"{compiler} was killed; this machine may be short of memory", source.name)
        messages = (run.output + run.errors).replace(os.fsencode(path), os.fsencode(source.name))
        complaint = complaint or f"does not compile with {line}:\n{excerpt(messages, width=200)}"
    raise CompileError(complaint, source.name)
