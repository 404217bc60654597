"""Numbers the distinct strings of Arrow arrays. String i is text[offsets[i]:offsets[i + 1]].

A look-up misses the cache twice, so strings go in batches: one pass asks for their slots, the next for the
records that those point to, and the last compares.

A record is a word with a string's size and number, then its bytes in words padded with zeros. A slot has the
low half of a hash above the place of a record; 0 is free, since no record starts there: the first word
counts the words in use after it, above the number of records.
"""

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import load_word, prefetch_far
else:
    from upsolve.runtime.primitives import load_word, prefetch_far

BATCH = cy.declare(cy.const[cy.int], 256)
MIXER = cy.declare(cy.const[cy.ulonglong], 0x5851F42D4C957F2D)
LOW_HALF = cy.declare(cy.const[cy.ulonglong], 0xFFFFFFFF)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def word_at(text: cy.const[cy.uchar][::1], at: cy.Py_ssize_t, stop: cy.Py_ssize_t) -> cy.ulonglong:
    """Up to 8 bytes, from `at` to before `stop`, which is greater."""
    word: cy.ulonglong = 0
    if at + 8 <= len(text):
        return load_word(text, at) & (LOW_HALF << 32 | LOW_HALF) >> 8 * max(0, at + 8 - stop)
    for last in range(stop - 1, at - 1, -1):
        word = word << 8 | text[last]
    return word


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
@cy.overflowcheck(False)
def hash_of(
    text: cy.const[cy.uchar][::1], start: cy.Py_ssize_t, stop: cy.Py_ssize_t, seed: cy.ulonglong
) -> cy.ulonglong:
    state: cy.ulonglong = seed ^ (stop - start)
    for at in range(start, stop, 8):
        state = (state ^ word_at(text, at, stop)) * MIXER & (LOW_HALF << 32 | LOW_HALF)
        state ^= state >> 32
    return state * MIXER & (LOW_HALF << 32 | LOW_HALF)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def holds(
    records: cy.ulonglong[::1],
    place: cy.Py_ssize_t,
    text: cy.const[cy.uchar][::1],
    start: cy.Py_ssize_t,
    stop: cy.Py_ssize_t,
) -> cy.bint:
    if records[place] >> 32 != cy.cast(cy.ulonglong, stop - start):
        return False
    for at in range(start, stop, 8):
        place += 1
        if records[place] != word_at(text, at, stop):
            return False
    return True


def number_strings(
    text: cy.const[cy.uchar][::1],
    offsets: cy.const[cy.longlong][::1],
    seed: cy.uint,
    slots: cy.ulonglong[::1],
    records: cy.ulonglong[::1],
    ends: cy.int[::1],
) -> None:
    """Give string i its number in ends[2 * i]. Later calls go on with the same `slots` and `records`.

    Both start as zeros, and are shorter than 2^32, as is each string. For all the calls together, there
    are more slots than strings, and `records` has room for 2 * strings + bytes // 8 + 1.
    """
    hashes = cy.declare(cy.ulonglong[256])
    homes = cy.declare(cy.Py_ssize_t[256])
    distinct: cy.Py_ssize_t = records[0] & LOW_HALF
    used: cy.Py_ssize_t = (records[0] >> 32) + 1
    first: cy.Py_ssize_t = 0
    with cy.nogil:
        while first < len(offsets) - 1:
            size = min(BATCH, len(offsets) - 1 - first)
            for at in range(size):
                hashes[at] = hash_of(text, offsets[first + at], offsets[first + at + 1], seed)
                homes[at] = (hashes[at] >> 32) * cy.cast(cy.ulonglong, len(slots)) >> 32
                prefetch_far(cy.address(slots[homes[at]]))
            for at in range(size):
                prefetch_far(cy.address(records[slots[homes[at]] & LOW_HALF]))
            for at in range(size):
                start, stop, slot = offsets[first + at], offsets[first + at + 1], homes[at]
                while slots[slot] and not (
                    slots[slot] >> 32 == hashes[at] & LOW_HALF
                    and holds(records, slots[slot] & LOW_HALF, text, start, stop)
                ):
                    slot = slot + 1 if slot + 1 < len(slots) else 0
                if not slots[slot]:
                    slots[slot] = (hashes[at] & LOW_HALF) << 32 | used
                    used = store(records, used, distinct, text, start, stop)
                    distinct += 1
                ends[2 * (first + at)] = records[slots[slot] & LOW_HALF] & LOW_HALF
            first += size
    records[0] = cy.cast(cy.ulonglong, used - 1) << 32 | distinct


def spell_strings(
    records: cy.const[cy.ulonglong][::1], text: cy.uchar[::1], offsets: cy.longlong[::1]
) -> None:
    """Write the distinct strings in order. `offsets` are a zero for each and one more; `text` has room."""
    place: cy.Py_ssize_t = 1
    at: cy.Py_ssize_t
    with cy.nogil:
        for number in range(len(offsets) - 1):
            size: cy.Py_ssize_t = records[place] >> 32
            start: cy.Py_ssize_t = offsets[number]
            for at in range(size):
                text[start + at] = records[place + 1 + (at >> 3)] >> 8 * (at & 7) & 255
            offsets[number + 1] = start + size
            place += 1 + (size + 7 >> 3)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def store(
    records: cy.ulonglong[::1],
    place: cy.Py_ssize_t,
    number: cy.Py_ssize_t,
    text: cy.const[cy.uchar][::1],
    start: cy.Py_ssize_t,
    stop: cy.Py_ssize_t,
) -> cy.Py_ssize_t:
    """Write a record, and return where the next one goes."""
    records[place] = cy.cast(cy.ulonglong, stop - start) << 32 | number
    for at in range(start, stop, 8):
        place += 1
        records[place] = word_at(text, at, stop)
    return place + 1
