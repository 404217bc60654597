"""Puts a text into a lattice, as the letters that words are matched on. This base class changes none."""

from __future__ import annotations

import cython as cy

from upsolve.runtime.memory import grown, zeros

if cy.compiled:
    from cython.cimports.upsolve.segment.kernels.lattice import Lattice, copy_codes
else:
    from upsolve.segment.kernels.lattice import Lattice, copy_codes


def utf8_size(code: cy.uint) -> cy.int:
    return 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)


def utf8_byte(code: cy.uint, size: cy.int, index: cy.int) -> cy.uint:
    code >>= 6 * (size - 1 - index)
    return 0x80 | code & 0x3F if index else code if size == 1 else 0xFF00 >> size & 0xFF | code


class Normaliser:
    def load(self, lattice: Lattice, raw: cy.uint[::1], start: cy.Py_ssize_t, stop: cy.Py_ssize_t) -> cy.int:
        """Put `raw[start:stop]` in the lattice, normalised."""
        size = stop - start
        while True:
            if size > lattice.room:
                with cy.gil:
                    lattice.reserve(size)
            size = self.fill(lattice, raw, start, stop)
            if size <= lattice.room:
                lattice.size = size
                return 0

    def fill(
        self, lattice: Lattice, raw: cy.uint[::1], start: cy.Py_ssize_t, stop: cy.Py_ssize_t
    ) -> cy.Py_ssize_t:
        """Return the number of letters. The lattice has room for as many as there are characters.

        A subclass that makes more puts those past the room in the spare item, and is then called again.
        """
        for at in range(stop - start):
            lattice.codes[at], lattice.origin[at] = raw[start + at], at
        lattice.origin[stop - start] = stop - start
        return stop - start

    def rewrite(
        self, lattice: Lattice, text: str, offsets: cy.const[cy.int][::1]
    ) -> tuple[memoryview, memoryview]:
        """Normalise each of the words in `text`, and return their codes and offsets."""
        raw: cy.uint[::1] = zeros("I", len(text))
        copy_codes(text, raw, 0)
        written, new_offsets = zeros("I", len(text)), zeros("i", len(offsets))
        codes: cy.uint[::1] = written
        ends: cy.int[::1] = new_offsets
        for word in range(len(offsets) - 1):
            self.load(lattice, raw, offsets[word], offsets[word + 1])
            first: cy.Py_ssize_t = ends[word]
            ends[word + 1] = first + lattice.size
            if ends[word + 1] > len(codes):
                codes = written = grown(written, 2 * (first + lattice.size))
            for at in range(lattice.size):
                codes[first + at] = lattice.codes[at]
        return written[: ends[len(ends) - 1]], new_offsets
