"""Decimal integers to and from bytes."""

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import load_word, trailing_zeros
else:
    from upsolve.runtime.primitives import load_word, trailing_zeros

COMPILED = cy.compiled

EACH_BYTE = cy.declare(cy.const[cy.ulonglong], 0x0101010101010101)
ALL_BITS = cy.declare(cy.const[cy.ulonglong], 0xFFFFFFFFFFFFFFFF)
BYTE_PAIRS = cy.declare(cy.const[cy.ulonglong], 0x00FF00FF00FF00FF)
BYTE_QUADS = cy.declare(cy.const[cy.ulonglong], 0x0000FFFF0000FFFF)
STEP = cy.declare(cy.const[cy.int], 224)  # bytes whose counts fit in a byte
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


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def census(
    data: cy.const[cy.uchar][::1], start: cy.Py_ssize_t, steps: cy.Py_ssize_t
) -> tuple[cy.Py_ssize_t, cy.Py_ssize_t]:
    """The numbers that end in a stretch (-1 unless it is all digits and blanks), and its line breaks."""
    numbers: cy.Py_ssize_t = 0
    lines: cy.Py_ssize_t = 0
    strange: cy.uchar = 0
    for step in range(steps):
        ends: cy.uchar = 0  # byte-wide, so that the loop takes a whole vector at a time
        breaks: cy.uchar = 0
        first = start + step * STEP
        for at in range(STEP):
            byte = data[first + at]
            is_digit: cy.uchar = cy.cast(cy.uchar, byte ^ 48) < 10
            ends += is_digit & (data[first + at + 1] < 48)
            breaks += byte == 10
            strange |= (is_digit | is_blank(byte)) ^ 1
        numbers, lines = numbers + ends, lines + breaks
    return -1 if strange else numbers, lines


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
@cy.overflowcheck(False)
def next_number(
    data: cy.const[cy.uchar][::1], at: cy.Py_ssize_t, values: cy.longlong[::1], index: cy.Py_ssize_t
) -> cy.Py_ssize_t:
    """Parse a number that the census counted, eight digits at a time, and pass the blank after it.

    One of 18 digits or more may become -1.
    """
    while not data[at] & 16:  # among digits and blanks, only digits have this bit
        at += 1
    word: cy.ulonglong = load_word(data, at)
    blanks: cy.ulonglong = ~word & EACH_BYTE * 16
    if blanks:
        length: cy.int = trailing_zeros(blanks) >> 3
        values[index] = join_digits(word & EACH_BYTE * 15, length)
        return at + length + 1
    value = join_digits(word & EACH_BYTE * 15, 8)
    at += 8
    while data[at] & 16:
        value = value * 10 + (data[at] & 15) if 0 <= value < LARGEST // 100 else -1
        at += 1
    values[index] = value
    return at + 1


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def parse_plain(
    data: cy.const[cy.uchar][::1], values: cy.longlong[::1]
) -> tuple[cy.Py_ssize_t, cy.Py_ssize_t, cy.Py_ssize_t]:
    """`parse` for nearly all of the data if it holds only modest unsigned numbers; else for none of it.

    Where a number starts depends on the one before, so two halves are parsed in turn, to overlap the waits.
    """
    steps = (len(data) - 16) // (2 * STEP)  # so that a word can be loaded from any number counted
    middle, end = steps * STEP, 2 * steps * STEP
    if steps <= 0 or not (is_blank(data[end]) or 48 <= data[end] <= 57):
        return 0, 0, 0
    early: cy.Py_ssize_t
    late: cy.Py_ssize_t
    early_lines: cy.Py_ssize_t
    late_lines: cy.Py_ssize_t
    early, early_lines = census(data, 0, steps)
    late, late_lines = census(data, middle, steps)
    if early <= 0 or late <= 0:
        return 0, 0, 0
    at: cy.Py_ssize_t = 0
    later = token_start(data, middle)
    signs: cy.longlong = 0
    for index in range(min(early, late)):
        at, later = next_number(data, at, values, index), next_number(data, later, values, early + index)
        signs |= values[index] | values[early + index]
    for index in range(late, early):
        at = next_number(data, at, values, index)
        signs |= values[index]
    for index in range(2 * early, early + late):
        later = next_number(data, later, values, index)
        signs |= values[index]
    if signs < 0:
        return 0, 0, 0
    return early + late, token_start(data, end), early_lines + late_lines


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def token_start(data: cy.const[cy.uchar][::1], at: cy.Py_ssize_t) -> cy.Py_ssize_t:
    """`at`, moved back to the start of any token that it is in."""
    while at and not is_blank(data[at]) and not is_blank(data[at - 1]):
        at -= 1
    return at


def parse(data: cy.const[cy.uchar][::1], values: cy.longlong[::1]) -> tuple[int, int, int]:
    """Parse up to the first bad token. Returns the values, bytes and line breaks passed.

    `values` has room for a token in every two bytes.
    """
    count: cy.Py_ssize_t
    at: cy.Py_ssize_t
    lines: cy.Py_ssize_t
    with cy.nogil:
        count, at, lines = parse_plain(data, values)
        while at < len(data):
            if is_blank(data[at]):
                lines += data[at] == 10
                at += 1
            else:
                end = parse_token(data, at, values, count)
                if end < 0:
                    break
                at, count = end, count + 1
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
