"""Judges an output by whether it is valid and optimal, and an input by the contest's rules."""

import codecs
import os
import re
from typing import Any

from upsolve.errors import InputError, Rejected, quote
from upsolve.problem import Problem, Report
from upsolve.result import Result
from upsolve.source import Source

Given = str | bytes | os.PathLike[str] | Source

ACCEPTED, WRONG_ANSWER, BAD_WITNESS, MALFORMED = "accepted", "wrong answer", "bad witness", "malformed output"
MOST_OUTPUT = 1 << 28


class Verdict(Result):
    """True only if the output is accepted."""

    kind: str
    """One of "accepted", "wrong answer", "bad witness" and "malformed output"; `stress` has more."""
    reason: str
    _printed = ("kind", "reason")

    def __bool__(self) -> bool:
        return self.kind == ACCEPTED

    def __str__(self) -> str:
        return f"{self.kind}: {self.reason}"


def check(
    problem: str, input: Given, output: Given, answer: Given | None = None, *, require_witness: bool = False
) -> Verdict:
    """Judge `output`: the answer alone, or followed by any valid, optimal witness.

    A str or bytes is the text itself, and a Path is a file. Raises InputError for what is not the
    contestant's fault: an input that cannot be read, or a jury's `answer` that is wrong.

    >>> print(check("cycles", "3 3 1  1 2  2 3  1 3", "1  3 7"))
    bad witness: edge 3 7 is not in the graph
    """
    found = Problem(problem)
    with opened(input) as source:
        case = found.rules.read(source)
        solution = found.rules.solve(case)
    if answer is not None:
        with opened(answer) as source:
            claimed, _ = _parts(_content(source))
            if claimed and _integer(claimed) != solution.answer:
                raise InputError(f"the jury's answer is {_shown(claimed)}, but should be {solution.answer}")
    with opened(output) as source:
        return judged(found, case, solution, _content(source), require_witness)


def validate(problem: str, input: Given, *, judge: str | None = None) -> None:
    """Raise InputError, naming the rule, unless the input keeps the contest's rules, or those of `judge`."""
    found = Problem(problem)
    limits = found.judge(judge)
    with opened(input) as source:
        found.rules.validate(found.rules.read(source), limits)


def judged(problem: Problem, case: Any, solution: Report, output: bytes, require_witness: bool) -> Verdict:
    if len(output) > MOST_OUTPUT:
        return Verdict(kind=MALFORMED, reason=f"the output is longer than {MOST_OUTPUT >> 20} MB, the limit")
    claimed, witness = _parts(output)
    if not claimed:
        return Verdict(kind=MALFORMED, reason="the output is empty")
    if (answer := _integer(claimed)) is None:
        hint = "; is it UTF-16, and not UTF-8?" * (b"\0" in claimed[:4])
        return Verdict(
            kind=MALFORMED, reason=f"the answer should be a whole number, not {_shown(claimed)}{hint}"
        )
    if answer != solution.answer:
        return Verdict(kind=WRONG_ANSWER, reason=f"expected {solution.answer}, but got {answer}")
    if witness or require_witness:
        try:
            problem.rules.check_witness(case, solution, witness)
        except (Rejected, InputError) as fault:
            if not witness:
                return Verdict(kind=BAD_WITNESS, reason="the answer is right, but no witness follows it")
            if isinstance(fault, Rejected):
                return Verdict(kind=BAD_WITNESS, reason=str(fault))
            return Verdict(kind=MALFORMED, reason=f"after the answer: {fault}")
    return Verdict(kind=ACCEPTED, reason=f"the answer is {answer}" + ", with a valid witness" * bool(witness))


def opened(given: Given) -> Source:
    if isinstance(given, Source):
        return given
    if isinstance(given, str):
        return Source.of(given.encode(errors="surrogatepass"))
    return Source.of(given) if isinstance(given, bytes) else Source.open(given)


def _content(source: Source) -> bytes:
    """The bytes, or else more than MOST_OUTPUT of them: a flood may have no end."""
    data = bytearray()
    for chunk in source.raw_chunks():
        data += chunk
        if len(data) > MOST_OUTPUT:
            break
    return bytes(data)


def _parts(output: bytes) -> tuple[bytes, bytes]:
    """The first token, and the rest."""
    first, rest, *_ = *output.removeprefix(codecs.BOM_UTF8).split(None, 1), b"", b""
    return first, rest


def _integer(token: bytes) -> int | None:
    return int(token) if re.fullmatch(rb"[+-]?[0-9]{1,100}", token) else None


def _shown(token: bytes) -> str:
    return quote(token[:100].decode(errors="replace"))
