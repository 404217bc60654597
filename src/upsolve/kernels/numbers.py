"""Decimal integers to and from bytes."""

from __future__ import annotations

import cython as cy
from cython.cimports.upsolve.kernels.primitives import load_word, trailing_zeros

COMPILED = cy.compiled

EACH_BYTE = cy.declare(cy.const[cy.ulonglong], 0x0101010101010101)
ALL_BITS = cy.declare(cy.const[cy.ulonglong], 0xFFFFFFFFFFFFFFFF)
BYTE_PAIRS = cy.declare(cy.const[cy.ulonglong], 0x00FF00FF00FF00FF)
BYTE_QUADS = cy.declare(cy.const[cy.ulonglong], 0x0000FFFF0000FFFF)
LARGEST = cy.declare(cy.const[cy.longlong], 0x7FFFFFFFFFFFFFFF)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def is_blank(byte: cy.uchar) -> cy.bint:
    return ((byte == 32) | (byte >= 9) & (byte <= 13)) != 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
@cy.overflowcheck(False)
def join_digits(digits: cy.ulonglong, count: cy.int) -> cy.longlong:
    """The number that the `count` lowest bytes spell: neighbours are joined in twos, fours and eights."""
    digits = digits << (64 - 8 * count) & ALL_BITS
    digits = (digits * (10 << 8 | 1) >> 8) & BYTE_PAIRS
    digits = (digits * (100 << 16 | 1) >> 16) & BYTE_QUADS
    return (digits * (cy.cast(cy.ulonglong, 10000) << 32 | 1) & ALL_BITS) >> 32


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def parse_token(
    data: cy.const[cy.uchar][::1], at: cy.Py_ssize_t, values: cy.longlong[::1], index: cy.Py_ssize_t
) -> cy.Py_ssize_t:
    """Parse any one token, a byte at a time. Returns its end, or -1 if it is no 64-bit integer."""
    sign: cy.longlong = -1 if data[at] == 45 else 1
    value: cy.longlong = 0
    at += data[at] == 45 or data[at] == 43
    first = at
    while at < len(data) and not is_blank(data[at]):
        digit: cy.int = data[at] - 48
        if not 0 <= digit <= 9 or (value >= LARGEST // 10 and value > (LARGEST - digit) // 10):
            return -1
        value = value * 10 + digit
        at += 1
    values[index] = sign * value
    return at if at > first else -1


@cy.overflowcheck(False)
def parse(data: cy.const[cy.uchar][::1], values: cy.longlong[::1]) -> tuple[int, int, int]:
    """Parse up to the first bad token. Returns the values, bytes and line breaks passed.

    `values` has room for a token in every two bytes.
    """
    at: cy.Py_ssize_t = 0
    count: cy.Py_ssize_t = 0
    lines: cy.Py_ssize_t = 0
    size: cy.Py_ssize_t = len(data)
    with cy.nogil:
        while at < size:
            if at + 9 <= size:
                # The usual token: up to eight digits and a blank, taken in one step.
                digits: cy.ulonglong = load_word(data, at) ^ EACH_BYTE * 48
                others: cy.ulonglong = (digits + EACH_BYTE * 118 | digits) & EACH_BYTE * 128
                length: cy.int = trailing_zeros(others) >> 3 if others else 8
                if length and is_blank(data[at + length]):
                    values[count] = join_digits(digits, length)
                    count += 1
                    lines += data[at + length] == 10
                    at += length + 1
                    continue
            if is_blank(data[at]):
                lines += data[at] == 10
                at += 1
                continue
            end = parse_token(data, at, values, count)
            if end < 0:
                break
            at = end
            count += 1
    return count, at, lines


def count_lines(data: cy.const[cy.uchar][::1]) -> int:
    """`data.count(10)` for a chunk, vectorised."""
    lines: cy.int = 0
    for at in range(len(data)):
        lines += data[at] == 10
    return lines


def write_pairs(
    values: cy.const[cy.int][::1],
    within: cy.const[cy.uchar][::1],
    after: cy.const[cy.uchar][::1],
    text: cy.uchar[::1],
) -> int:
    """Write each value and its separator, and return the length. `text` has room for ten digits each."""
    at: cy.Py_ssize_t = 0
    with cy.nogil:
        for index in range(len(values)):
            value: cy.uint = values[index]
            power: cy.longlong = 10
            while power <= value:
                power *= 10
                at += 1
            place = at
            while value >= 10:
                text[place] = 48 + value % 10
                value //= 10
                place -= 1
            text[place] = 48 + value
            at += 1
            for letter in range(len(after) if index & 1 else len(within)):
                text[at] = after[letter] if index & 1 else within[letter]
                at += 1
    return at
