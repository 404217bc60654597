"""Decimal integers to and from bytes.

A stretch of nothing but digits and blanks is parsed in passes that the compiler can vectorise: check its
bytes, gather the eight bytes before each number's end as one word, and turn all the words into numbers.
Anything else is parsed a byte at a time.
"""

# vector levels: v3 v4

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import count_ones, fourth_bits, load_word, trailing_zeros
else:
    from upsolve.runtime.primitives import count_ones, fourth_bits, load_word, trailing_zeros

COMPILED = cy.compiled

EACH_BYTE = cy.declare(cy.const[cy.longlong], 0x0101010101010101)
QUAD = cy.declare(cy.const[cy.longlong], 0xFFFFFFFF)
LARGEST = cy.declare(cy.const[cy.longlong], 0x7FFFFFFFFFFFFFFF)

# A window is 64 bytes: 55 in which numbers may end, after 9 that show whether one has more than 8 digits.
WINDOW = cy.declare(cy.const[cy.int], 55)
STRETCH = cy.declare(cy.const[cy.int], 55 * 64)
MARGIN = cy.declare(cy.const[cy.int], 16)  # bytes that are read on either side of a stretch
SPARE_VALUES = 55 * 32 + 16  # that a stretch may use as scratch space


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def is_blank(byte: cy.uchar) -> cy.bint:
    return ((byte == 32) | (byte >= 9) & (byte <= 13)) != 0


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
def lines_if_plain(data: cy.const[cy.uchar][::1], start: cy.Py_ssize_t) -> cy.Py_ssize_t:
    """The line breaks in a stretch, or -1 unless it is all digits and blanks."""
    breaks: cy.ushort = 0  # narrow, so that a vector holds many
    strange: cy.uchar = 0
    for at in range(STRETCH):
        byte = data[start + at]
        is_digit: cy.uchar = cy.cast(cy.uchar, byte ^ 48) < 10
        breaks += byte == 10
        strange |= (is_digit | is_blank(byte)) ^ 1
    return -1 if strange else breaks


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def gather(
    data: cy.const[cy.uchar][::1],
    start: cy.Py_ssize_t,
    back: cy.int,
    words: cy.longlong[::1],
    count: cy.Py_ssize_t,
) -> tuple[cy.Py_ssize_t, cy.bint]:
    """Append the word that starts `back` bytes before each number's end in a stretch.

    Returns the new count, and whether a number has more than 8 digits.
    """
    long_runs: cy.ulonglong = 0
    for window in range(STRETCH // WINDOW):
        first = start + window * WINDOW
        digits: cy.ulonglong = fourth_bits(data, first - 9)  # of digits and blanks, only digits have bit 4
        ends: cy.ulonglong = (digits >> 8) & ~(digits >> 9) & LARGEST >> 8
        runs: cy.ulonglong = digits & digits >> 1
        runs &= runs >> 2
        long_runs |= runs & runs >> 4 & digits >> 8
        found = count
        count += count_ones(ends)
        ends |= cy.cast(cy.ulonglong, 0xFF) << WINDOW  # so that the bits never run out
        while found < count:
            for _ in range(8):  # whether or not there are so many: the wasted loads cost less than a branch
                word = load_word(data, first - back + trailing_zeros(ends))
                # Only a wasted load can have the top bit, which Python would refuse to store.
                words[found] = cy.cast(cy.longlong, word) if cy.compiled else word & LARGEST
                ends &= ends - 1
                found += 1
    return count, long_runs != 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
@cy.overflowcheck(False)
def four_digits(digits: cy.uint) -> cy.uint:
    """What four bytes spell: each is joined with its neighbour, and then the two pairs are."""
    pairs: cy.uint = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF
    return (pairs * (100 << 16 | 1) >> 16) & 0xFFFF


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def last_number(word: cy.ulonglong) -> cy.longlong:
    """What the digits at the end of a word spell."""
    before: cy.ulonglong = ~word & EACH_BYTE * 16  # bit 4 of the last blank, and then of all bytes before it
    before |= before >> 8
    before |= before >> 16
    before |= before >> 32
    digits: cy.ulonglong = word & EACH_BYTE * 15 & ~(before - (before >> 4))
    high: cy.uint = four_digits(cy.cast(cy.uint, digits & QUAD))
    return high * 10000 + four_digits(cy.cast(cy.uint, digits >> 32))


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def all_digits(word: cy.longlong) -> cy.bint:
    return word & EACH_BYTE * 16 == EACH_BYTE * 16


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def parse_stretch(
    data: cy.const[cy.uchar][::1], start: cy.Py_ssize_t, values: cy.longlong[::1], first: cy.Py_ssize_t
) -> cy.Py_ssize_t:
    """Append the numbers that end in a plain stretch. Returns the new count, or -1 if one has 16 digits."""
    count: cy.Py_ssize_t
    has_long: cy.bint
    count, has_long = gather(data, start, 8, values, first)
    if not has_long:
        for index in range(first, count):
            values[index] = last_number(values[index])
        return count
    gather(data, start, 16, values, count)
    too_long: cy.longlong = 0
    for index in range(first, count):
        low = values[index]
        high: cy.longlong = values[index + count - first] if all_digits(low) else EACH_BYTE * 32  # blanks
        too_long |= all_digits(high)
        values[index] = last_number(high) * 100000000 + last_number(low)
    return -1 if too_long else count


def parse(data: cy.const[cy.uchar][::1], values: cy.longlong[::1]) -> tuple[int, int, int]:
    """Parse up to the first bad token. Returns the values, bytes and line breaks passed.

    `values` has room for a token in every two bytes, and SPARE_VALUES more.
    """
    count: cy.Py_ssize_t = 0
    at: cy.Py_ssize_t = 0
    lines: cy.Py_ssize_t = 0
    next_try: cy.Py_ssize_t = MARGIN
    with cy.nogil:
        while at < len(data):
            if is_blank(data[at]):
                lines += data[at] == 10
                at += 1
                continue
            if next_try <= at <= len(data) - STRETCH - MARGIN:  # a token starts here, so a blank is before it
                next_try = at + STRETCH
                breaks = lines_if_plain(data, at)
                if breaks >= 0:
                    parsed = parse_stretch(data, at, values, count)
                    if parsed > count:
                        count, lines, at = parsed, lines + breaks, at + STRETCH
                        while not is_blank(data[at - 1]):  # back to the start of a number that is cut
                            at -= 1
                        next_try = at
                        continue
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
