"""Judges an output by whether it is valid and optimal, and an input by the contest's rules."""

import os
from typing import Any

from upsolve.catalogue import find
from upsolve.formats.source import Source
from upsolve.problem.interface import BaseProblem
from upsolve.problem.solution import Solution
from upsolve.problem.verdict import MALFORMED, Verdict

Given = str | bytes | os.PathLike[str] | Source

MAX_OUTPUT = 1 << 28


def check(
    problem: str | BaseProblem[Any],
    input: Given,
    output: Given,
    answer: Given | None = None,
    *,
    require_witness: bool = False,
) -> Verdict:
    """Judge `output`: the answer alone, or followed by any valid, optimal witness.

    A str or bytes is the text itself, and a Path is a file. Raises InputError for what is not the
    contestant's fault: an input that cannot be read, or a jury's `answer` that is wrong.

    >>> print(check("cycles", "3 3 1  1 2  2 3  1 3", "1  3 7"))
    bad witness: edge 3 7 is not in the graph
    """
    found = find(problem)
    with opened(input) as source:
        case = found.read(source)
        solution = found.solve(case)
    if answer is not None:
        with opened(answer) as source:
            found.check_jury(solution, _content(source))
    with opened(output) as source:
        return judged(found, case, solution, _content(source), require_witness)


def validate(problem: str | BaseProblem[Any], input: Given, *, judge: str | None = None) -> None:
    """Raise InputError, naming the rule, unless the input keeps the contest's rules, or those of `judge`."""
    found = find(problem)
    limits = found.judge(judge)
    with opened(input) as source:
        found.validate(found.read(source), limits)


def judged(
    problem: BaseProblem[Any], case: Any, solution: Solution, output: bytes, require_witness: bool
) -> Verdict:
    if len(output) > MAX_OUTPUT:
        return Verdict(kind=MALFORMED, reason=f"the output is longer than {MAX_OUTPUT >> 20} MB, the limit")
    return problem.check(case, solution, output, require_witness)


def opened(given: Given) -> Source:
    if isinstance(given, Source):
        return given
    if isinstance(given, str):
        return Source.of(given.encode(errors="surrogatepass"))
    return Source.of(given) if isinstance(given, bytes) else Source.open(given)


def _content(source: Source) -> bytes:
    """The bytes, or else more than MAX_OUTPUT of them: a flood may have no end."""
    data = bytearray()
    for chunk in source.raw_chunks():
        data += chunk
        if len(data) > MAX_OUTPUT:
            break
    return bytes(data)
