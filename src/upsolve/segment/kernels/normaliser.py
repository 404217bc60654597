"""Rewrites a text, a character at a time, into the letters that words are matched on.

`rules[rule_of[code]]` is a character's rule: its flags plus 4 times the number of letters that replace
it, which come next. Rule 0 leaves a character alone.
"""

from __future__ import annotations

import cython as cy

from upsolve.runtime.memory import grown, zeros

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import check_signals
    from cython.cimports.upsolve.segment.kernels.lattice import Lattice, copy_codes
else:
    from upsolve.runtime.primitives import check_signals
    from upsolve.segment.kernels.lattice import Lattice, copy_codes

DIGIT = cy.declare(cy.const[cy.int], 1)
MARK = cy.declare(cy.const[cy.int], 2)  # belongs to the character before it
FLAGS = {"digit": DIGIT, "mark": MARK}


def utf8_size(code: cy.uint) -> cy.int:
    return 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)


def utf8_byte(code: cy.uint, size: cy.int, index: cy.int) -> cy.uint:
    code >>= 6 * (size - 1 - index)
    return 0x80 | code & 0x3F if index else code if size == 1 else 0xFF00 >> size & 0xFF | code


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def is_digit_at(normaliser: Normaliser, raw: cy.uint[::1], at: cy.Py_ssize_t, stop: cy.Py_ssize_t) -> cy.bint:
    if at >= stop or raw[at] >= len(normaliser.rule_of):
        return False
    return normaliser.rules[normaliser.rule_of[raw[at]]] & DIGIT


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def number_end(
    normaliser: Normaliser, raw: cy.uint[::1], at: cy.Py_ssize_t, stop: cy.Py_ssize_t
) -> cy.Py_ssize_t:
    """The end of the digits at `at`, with any points between digits and commas before groups of three."""
    while True:
        while is_digit_at(normaliser, raw, at, stop):
            at += 1
        digits: cy.Py_ssize_t = 0
        while digits < 4 and is_digit_at(normaliser, raw, at + 1 + digits, stop):
            digits += 1
        if not digits or not (raw[at] == 46 or (raw[at] == 44 and digits == 3)):
            return at
        at += 1


class Normaliser:
    def __init__(self, rule_of: memoryview, rules: memoryview, zero_numbers: bool) -> None:
        """With `zero_numbers`, each digit of a number longer than one becomes 0."""
        self.rule_of, self.rules, self.zero_numbers = rule_of, rules, zero_numbers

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
        """Return the number of letters. Those past the lattice's room all go to its spare item."""
        room = lattice.room
        size: cy.Py_ssize_t = 0
        atoms: cy.Py_ssize_t = 0
        number: cy.Py_ssize_t = 0  # where the current number ends
        for at in range(start, stop):
            if at & 0xFFFFFF == 0xFFFFFF:
                check_signals()
            code = raw[at]
            rule: cy.Py_ssize_t = self.rule_of[code] if code < len(self.rule_of) else 0
            if (not rule and at >= number) or (
                not size and self.rules[rule] < 4
            ):  # the first is never dropped
                lattice.codes[min(size, room)], lattice.origin[min(size, room)] = code, at - start
                size += 1
                continue
            first = size  # of the letters that must stay together
            flags = self.rules[rule]
            if at < number or (flags & MARK and size):
                first -= 1
            elif flags & DIGIT:
                number = number_end(self, raw, at, stop)
            zeroed: cy.bint = self.zero_numbers and flags & DIGIT and (first < size or number > at + 1)
            for letter in range(flags >> 2 if rule else 1):
                code = 48 if zeroed else self.rules[rule + 1 + letter] if rule else code
                lattice.codes[min(size, room)], lattice.origin[min(size, room)] = code, at - start
                size += 1
            if first + 1 < size <= room:  # atoms are disjoint and two letters long or more, so they fit
                if not atoms or lattice.atoms[2 * atoms - 1] <= first:
                    lattice.atoms[2 * atoms] = first
                    atoms += 1
                lattice.atoms[2 * atoms - 1] = size
        lattice.origin[min(size, room)], lattice.atom_count = stop - start, atoms
        return size

    def is_sound(self) -> bool:
        """Whether tables from a file keep every index in range."""
        sound: cy.bint = len(self.rules) > 0 and self.rules[0] == 4
        for code in range(len(self.rule_of)):
            rule: cy.Py_ssize_t = self.rule_of[code]
            if rule:
                sound &= rule < len(self.rules) and rule + (self.rules[rule] >> 2) < len(self.rules)
        return sound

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
