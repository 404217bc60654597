"""Turns paths through a lattice into pieces, for one text or for several in a row.

A path is a *trail*, from the end backwards: step s is the word `trail[2 * s + 1]`, from position
`trail[2 * s + 2]` to `trail[2 * s]`. Piece i is `found[3 * i : 3 * i + 3]`: its id, start and end.
"""

from __future__ import annotations

import cython as cy

from upsolve.runtime.memory import filled, grown, zeros

if cy.compiled:
    from cython.cimports.upsolve.segment.kernels.lattice import Lattice
    from cython.cimports.upsolve.segment.kernels.normaliser import utf8_byte, utf8_size
else:
    from upsolve.segment.kernels.lattice import Lattice
    from upsolve.segment.kernels.normaliser import utf8_byte, utf8_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from upsolve.segment.lexicon.settings import Settings


class Pieces:
    def __init__(self, lattice: Lattice, settings: Settings) -> None:
        model = settings.model
        self.lattice, self.unknown_id = lattice, model.unknown_id if model else -1
        self.byte_ids = filled("i", list(model.bytes) if model else [])
        self.joins_unknowns, self.joins_ascii = settings.joins == "unknowns", settings.joins == "ascii"
        self.joins_possessives = settings.joins == "possessives"
        self.rounds_ties, lattice.shortest_wins = settings.ties == "rounded", settings.ties == "shortest"
        self.normalised = settings.normalised_pieces
        self.arrays = {"found": zeros("i", 0), "spelled": zeros("I", 0)}
        self.raw, self.trail = zeros("I", 0), zeros("i", 0)
        self.found, self.spelled = self.arrays.values()
        self.count = self.spelled_size = self.spelled_read = 0

    def make_room(self, steps: cy.Py_ssize_t) -> cy.int:
        """For `steps` more pieces."""
        if 3 * (self.count + steps) > len(self.found):
            with cy.gil:
                self.found = self.arrays["found"] = grown(
                    self.arrays["found"], 4 * (self.count + steps) + 768
                )
        return 0

    def cut(self) -> cy.int:
        """Add the cheapest pieces of the lattice's text; or return 0 if it cannot be spelled."""
        self.lattice.search()
        if not self.lattice.is_reached(self.lattice.size):
            return 0
        if 2 * self.lattice.size + 1 > len(self.trail):
            with cy.gil:
                self.trail = zeros("i", 2 * self.lattice.room + 1)
        steps = self.lattice.trace(self.trail)
        if self.rounds_ties and self.lattice.tied:
            self.lattice.round_off()
            steps = self.lattice.trace(self.trail)
        self.emit(steps)
        return 1

    def emit(self, steps: cy.Py_ssize_t) -> cy.int:
        """Add the trail's pieces to those found."""
        self.make_room(steps)
        step = steps - 1
        while step >= 0:
            word, start, last = self.trail[2 * step + 1], self.trail[2 * step + 2], step
            if word >= 0:
                if self.joins_possessives:
                    last = self.possessive_end(step)
                self.add(word if last == step else -1, start, self.trail[2 * last])
            elif self.joins_unknowns:
                while last and self.trail[2 * last - 1] < 0:
                    last -= 1
                self.add_unknown(start, self.trail[2 * last])
                self.make_room(last)
            else:
                while (
                    self.joins_ascii
                    and last
                    and self.is_ascii_unknown(last)
                    and self.is_ascii_unknown(last - 1)
                ):
                    last -= 1
                self.add(-1, start, self.trail[2 * last])
            step = last - 1
        return 0

    def is_ascii_unknown(self, step: cy.Py_ssize_t) -> cy.bint:
        code = self.lattice.codes[self.trail[2 * step + 2]]
        return self.trail[2 * step + 1] < 0 and (48 <= code <= 57 or 97 <= (code | 32) <= 122)

    def possessive_end(self, step: cy.Py_ssize_t) -> cy.Py_ssize_t:
        """The step that ends an 's straight after this one; or this one."""
        end: cy.Py_ssize_t = self.trail[2 * step]
        if (
            end + 2 <= self.lattice.size
            and self.lattice.codes[end] == 39
            and self.lattice.codes[end + 1] == 115
        ):
            for later in range(max(0, step - 2), step):
                if self.trail[2 * later] == end + 2:
                    return later
        return step

    def add(self, word: cy.int, start: cy.Py_ssize_t, end: cy.Py_ssize_t) -> cy.void:
        at = 3 * self.count
        self.found[at] = word
        self.found[at + 1], self.found[at + 2] = self.lattice.origin[start], self.lattice.origin[end]
        self.count += 1

    def add_unknown(self, start: cy.Py_ssize_t, end: cy.Py_ssize_t) -> cy.int:
        """A model's unknown letters: their bytes, or one piece whose letters are kept in `spelled`."""
        if len(self.byte_ids):
            self.make_room(4 * (end - start))
            for at in range(start, end):
                size = utf8_size(self.lattice.codes[at])
                for byte in range(size):
                    word = self.byte_ids[utf8_byte(self.lattice.codes[at], size, byte) & 255]
                    self.add(word, at, at + (byte == size - 1))  # the last byte takes the character's span
            return 0
        self.add(self.unknown_id, start, end)
        if not self.normalised:
            return 0
        first = self.spelled_size + 1
        self.spelled_size = first + end - start
        if self.spelled_size > len(self.spelled):
            with cy.gil:
                self.spelled = self.arrays["spelled"] = grown(self.arrays["spelled"], 2 * self.spelled_size)
        self.spelled[first - 1] = end - start
        for at in range(end - start):
            self.spelled[first + at] = self.lattice.codes[start + at]
        return 0

    def ids(self, numbers: tuple, first: cy.Py_ssize_t, last: cy.Py_ssize_t) -> list[int]:
        """`numbers` counts from -1. Sharing its objects is quicker than making new ones."""
        ids: list[int] = [0] * (last - first)
        for piece in range(first, last):
            ids[piece - first] = numbers[self.found[3 * piece] + 1]
        return ids

    def strings(self, text: str, vocabulary: list, first: cy.Py_ssize_t, last: cy.Py_ssize_t) -> list[str]:
        """Ask for each text's once, in order.

        `vocabulary` has each word's string, or None until it is first seen. It is empty where a piece may
        be spelled otherwise than its word.
        """
        strings: list = [None] * (last - first)
        if vocabulary:  # a loop of its own, so that these cache misses overlap
            for piece in range(first, last):
                strings[piece - first] = vocabulary[max(0, self.found[3 * piece])]
        for piece in range(first, last):
            word = self.found[3 * piece]
            if self.normalised:
                if word == self.unknown_id and self.spelled_read < self.spelled_size:
                    start = self.spelled_read + 1
                    self.spelled_read = start + self.spelled[start - 1]
                    letters = self.arrays["spelled"][start : self.spelled_read]
                    strings[piece - first] = str(letters, "utf-32-le", "surrogatepass")
            elif word < 0 or strings[piece - first] is None:
                strings[piece - first] = text[self.found[3 * piece + 1] : self.found[3 * piece + 2]]
                if word >= 0 and vocabulary:
                    vocabulary[word] = strings[piece - first]
        return strings
