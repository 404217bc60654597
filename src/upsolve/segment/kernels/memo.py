"""Remembers the pieces of recent words, for a model in which no piece reaches across a space.

`work.memory` has slots of four 64-bit numbers: two for a word's labels, a byte each, and two for up to
four ids, each plus one. It belongs to one thread at a time. A word that is remembered gets no spans.
"""

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import check_signals
    from cython.cimports.upsolve.segment.kernels.pieces import Pieces
else:
    from upsolve.runtime.primitives import check_signals
    from upsolve.segment.kernels.pieces import Pieces

SLOT_BITS = cy.declare(cy.const[cy.int], 15)
MEMORY_SIZE = 4 << SLOT_BITS
SPACE = cy.declare(cy.const[cy.uint], 0x2581)
MIXER = cy.declare(cy.const[cy.ulonglong], 0x5851F42D4C957F2D)
LOW_HALF = cy.declare(cy.const[cy.ulonglong], 0xFFFFFFFF)


@cy.overflowcheck(False)
def cut_by_words(work: Pieces) -> cy.int:
    """Add the pieces of the normalised text in `work.line`. Give up, with 0, at a word that has a tie."""
    start: cy.Py_ssize_t = 0
    while start < work.line.size:
        low: cy.ulonglong = 0
        high: cy.ulonglong = 0
        fits: cy.bint = work.line.codes[start] == SPACE
        end = start + 1
        while end < work.line.size and work.line.codes[end] != SPACE:
            if fits:
                code = work.line.codes[end]
                label: cy.ulonglong = 0
                if code < len(work.line.automaton.labels):
                    label = work.line.automaton.labels[code]
                fits = 0 < label < 256 and end - start <= 16
                if end - start <= 8:
                    low = low << 8 | label
                else:
                    high = high << 8 | label
            end += 1
        slot: cy.Py_ssize_t = 4 * (((low ^ high * 31) * MIXER >> (64 - SLOT_BITS)) % (1 << SLOT_BITS))
        if fits and work.memory[slot] == low and work.memory[slot + 1] == high and work.memory[slot + 2]:
            recall(work, slot)
        else:
            first = work.count
            cut_word(work, start, end)
            if work.lattice.tied and start:  # how it is broken depends on the words before
                return 0
            if fits and not work.lattice.tied and remember(work, slot, first):
                work.memory[slot], work.memory[slot + 1] = low, high
        if start >> 20 != end >> 20:
            check_signals()
        start = end
    return 1


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(-1, check=False)
def recall(work: Pieces, slot: cy.Py_ssize_t) -> cy.int:
    if 3 * (work.count + 4) > len(work.found):
        work.make_room(4)
    count: cy.Py_ssize_t = work.count
    for piece in range(4):
        word: cy.int = work.memory[slot + 2 + piece // 2] >> piece % 2 * 32 & LOW_HALF
        work.found[3 * count] = word - 1
        count += word != 0
    work.count = count
    return 0


@cy.cfunc
@cy.nogil
@cy.exceptval(-1, check=False)
def cut_word(work: Pieces, start: cy.Py_ssize_t, end: cy.Py_ssize_t) -> cy.int:
    if end - start > work.lattice.room:
        with cy.gil:
            work.lattice.reserve(end - start)
    for at in range(end - start):
        work.lattice.codes[at] = work.line.codes[start + at]
    work.lattice.size = end - start
    return work.cut()


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def remember(work: Pieces, slot: cy.Py_ssize_t, first: cy.Py_ssize_t) -> cy.bint:
    """Store the ids from piece `first` on, if they are few and known."""
    for piece in range(first, work.count):
        if piece - first == 4 or work.found[3 * piece] == work.unknown_id:
            return False
    work.memory[slot + 2] = work.memory[slot + 3] = 0
    for piece in range(work.count - first):
        word: cy.ulonglong = work.found[3 * (first + piece)] + 1
        work.memory[slot + 2 + piece // 2] |= word << piece % 2 * 32
    return True
