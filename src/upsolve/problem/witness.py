"""What the problems' rules share: reading the numbers of a witness, and wording a broken limit."""

import numpy

from upsolve.errors import InputError, counted
from upsolve.formats.integers import Block, not_an_integer
from upsolve.problem.randomness import Array


def numbers(text: bytes) -> Array:
    block = Block(text)
    if token := block.bad_token():
        raise InputError(not_an_integer(token[:100].decode(errors="replace")))
    return numpy.asarray(block.values)


def pairs(text: bytes) -> Array:
    values = numbers(text)
    if len(values) % 2:
        raise InputError(f"the witness should be pairs of numbers, but has {counted(len(values), 'number')}")
    return values.reshape(-1, 2)


def within(name: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise InputError(f"{name} is {value:,}, but must be from {low:,} to {high:,}")
