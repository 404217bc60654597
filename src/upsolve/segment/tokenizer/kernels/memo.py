"""Finds the words of a text eight characters at a time, and remembers their ids.

The text is copied as two *planes*: each character's low byte, and its high byte. A *word* is up to 16
characters above the space, followed by an *ender*. Its key is its 16 bytes in each plane, padded with zeros,
so equal keys mean equal words in any script. A character past U+FFFF is copied as NUL, which is no ender.

A *slot* is one cache line of eight numbers: four for the key, then in 32-bit halves a count and up to seven
ids. A word may lie in either slot of a pair. The table grows to 32 MB; after that new words replace old ones.
"""

from __future__ import annotations

import cython as cy

from upsolve.runtime.memory import zeros

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import load_word
else:
    from upsolve.runtime.primitives import load_word

FIRST_BITS = cy.declare(cy.const[cy.int], 14)  # the table has 2 to this power slots
LAST_BITS = cy.declare(cy.const[cy.int], 19)
MOST_IDS = cy.declare(cy.const[cy.int], 7)
HALF = cy.declare(cy.const[cy.ulonglong], 0xFFFFFFFF)
ONES = cy.declare(cy.const[cy.ulonglong], 0x0101010101010101)  # 255 * ONES is every bit
MIXER = cy.declare(cy.const[cy.ulonglong], 0x5851F42D4C957F2D)
OTHER_MIXER = cy.declare(cy.const[cy.ulonglong], 0x2545F4914F6CDD1D)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def split_planes(codes: cy.uint[::1], low: cy.uchar[::1], high: cy.uchar[::1], size: cy.Py_ssize_t) -> cy.int:
    for at in range(size):
        code: cy.uint = codes[at] if codes[at] <= 0xFFFF else 0
        low[at], high[at] = code & 255, code >> 8
    return 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
@cy.overflowcheck(False)
def word_mask(low: cy.ulonglong, high: cy.ulonglong) -> cy.ulonglong:
    """Of eight characters, the bytes before the first that is a space or below."""
    above: cy.ulonglong = (low & 0x7F * ONES) + 0x5F * ONES | low | (high & 0x7F * ONES) + 0x7F * ONES | high
    stops: cy.ulonglong = ~above & 0x80 * ONES
    return ((stops & ~(stops - 1)) >> 7) - 1 & 255 * ONES


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
@cy.overflowcheck(False)
def slot_of(
    first: cy.ulonglong, second: cy.ulonglong, third: cy.ulonglong, fourth: cy.ulonglong, bits: cy.Py_ssize_t
) -> cy.Py_ssize_t:
    """Where a key's first slot starts. The other of its pair is at this ^ 8."""
    mixed: cy.ulonglong = (first + 9 * third) * MIXER + (second + 9 * fourth) * OTHER_MIXER & 255 * ONES
    return 8 * (mixed >> 64 - bits)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def holds(
    slots: cy.ulonglong[::1],
    slot: cy.Py_ssize_t,
    first: cy.ulonglong,
    second: cy.ulonglong,
    third: cy.ulonglong,
    fourth: cy.ulonglong,
) -> cy.bint:
    return not (
        slots[slot] ^ first | slots[slot + 1] ^ second | slots[slot + 2] ^ third | slots[slot + 3] ^ fourth
    )


class Memo:
    """Belongs to one thread at a time."""

    def __init__(self, enders: str) -> None:
        """`enders` are the characters, from 1 to the space, that end a word without being part of it."""
        self.enders = sum([cy.cast(cy.ulonglong, 1) << ord(ender) for ender in enders])
        self.bits, self.used = FIRST_BITS, 0
        self.slots = zeros("Q", 8 << self.bits)
        self.low, self.high = zeros("B", 0), zeros("B", 0)
        self.key = [0, 0, 0, 0]

    def read(self, codes: cy.uint[::1], size: cy.Py_ssize_t) -> cy.int:
        """Take a text that ends with an ender. `codes` has 32 spare items."""
        if size + 32 > len(self.low):
            with cy.gil:
                self.low, self.high = zeros("B", len(codes)), zeros("B", len(codes))
        split_planes(codes, self.low, self.high, size + 15 & ~15)  # whole vectors
        return 0

    @cy.overflowcheck(False)
    def recall(
        self,
        at: cy.Py_ssize_t,
        last: cy.Py_ssize_t,
        ids: cy.int[::1],
        count: cy.Py_ssize_t,
        limit: cy.Py_ssize_t,
    ) -> cy.Py_ssize_t:
        """Write from `ids[count]` the ids of known words that end by `last`, each after at most one space.

        Returns where they end, and sets `self.count`. If a new word is next, `self.start` and `self.end` are
        its bounds; otherwise they are -1. No word is begun from `ids[limit]`, which has seven items after it.
        """
        self.start = self.end = -1
        while at < last and count < limit:
            start: cy.Py_ssize_t = at + (self.low[at] | self.high[at] << 8 == 32)
            first: cy.ulonglong = load_word(self.low, start)
            second: cy.ulonglong = load_word(self.low, start + 8)
            third: cy.ulonglong = load_word(self.high, start)
            fourth: cy.ulonglong = load_word(self.high, start + 8)
            near: cy.ulonglong = word_mask(first, third)
            far: cy.ulonglong = word_mask(second, fourth) & 0 - (near >> 63) & 255 * ONES
            end: cy.Py_ssize_t = start + (((near & ONES) + (far & ONES)) * ONES >> 56 & 255)
            ender: cy.uint = self.low[end] | self.high[end] << 8
            if not near or end > last or not self.enders >> min(ender, 33) & 1:
                break
            first, second, third, fourth = first & near, second & far, third & near, fourth & far
            slot = slot_of(first, second, third, fourth, self.bits)
            if not holds(self.slots, slot, first, second, third, fourth):
                slot ^= 8
                if not holds(self.slots, slot, first, second, third, fourth):
                    self.start, self.end = start, end
                    self.key[0], self.key[1], self.key[2], self.key[3] = first, second, third, fourth
                    break
            for half in range(1, MOST_IDS + 1):  # all of them, to spare a branch
                ids[count + half - 1] = self.slots[slot + 4 + half // 2] >> half % 2 * 32 & HALF
            count += self.slots[slot + 4] & HALF
            at = end
        self.count = count
        return at

    def remember(self, ids: cy.int[::1], first: cy.Py_ssize_t, last: cy.Py_ssize_t) -> cy.int:
        """Keep `ids[first:last]`, if they are few, for the new word that `recall` stopped at."""
        if last - first > MOST_IDS:
            return 0
        if self.used >> self.bits - 1 and self.bits < LAST_BITS:
            with cy.gil:
                self.grow()
        slot = self.vacancy(slot_of(self.key[0], self.key[1], self.key[2], self.key[3], self.bits))
        for part in range(4):
            self.slots[slot + part], self.slots[slot + 4 + part] = self.key[part], 0
        self.slots[slot + 4] = last - first
        for half in range(1, last - first + 1):
            self.slots[slot + 4 + half // 2] |= cy.cast(cy.ulonglong, ids[first + half - 1]) << half % 2 * 32
        self.used += 1
        return 0

    def vacancy(self, slot: cy.Py_ssize_t) -> cy.Py_ssize_t:
        """A word that came early is likely a common one, so it keeps its first slot."""
        return slot ^ 8 if self.slots[slot + 4] else slot

    def grow(self) -> cy.int:
        old: cy.ulonglong[::1] = self.slots
        bits = min(self.bits + 3, LAST_BITS)
        self.slots = zeros("Q", 8 << bits)
        self.bits = bits
        for at in range(0, len(old), 8):
            if old[at + 4]:
                slot = self.vacancy(slot_of(old[at], old[at + 1], old[at + 2], old[at + 3], bits))
                for part in range(8):
                    self.slots[slot + part] = old[at + part]
        return 0
