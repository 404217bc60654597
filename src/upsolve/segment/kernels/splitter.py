"""The whole way from a string to its pieces in one compiled call, since real lines are short."""

from __future__ import annotations

import cython as cy

from upsolve.errors import InputError, quote
from upsolve.memory import zeros

if cy.compiled:
    from cython.cimports.upsolve.segment.kernels.automaton import Automaton
    from cython.cimports.upsolve.segment.kernels.lattice import Lattice, copy_codes
    from cython.cimports.upsolve.segment.kernels.normaliser import Normaliser
    from cython.cimports.upsolve.segment.kernels.pieces import Pieces
else:
    from upsolve.segment.kernels.automaton import Automaton
    from upsolve.segment.kernels.lattice import Lattice, copy_codes
    from upsolve.segment.kernels.normaliser import Normaliser
    from upsolve.segment.kernels.pieces import Pieces

SHORT = cy.declare(cy.const[cy.int], 200)  # letters that take less time than handing over the GIL may
KEPT = cy.declare(cy.const[cy.int], 0x100000)  # letters of scratch space worth keeping for the next call


@cy.final
@cy.cclass
class Splitter:
    automaton: Automaton
    normaliser: Normaliser
    style: tuple[str, int, memoryview]
    vocabulary: tuple[str, ...]
    most_letters: cy.Py_ssize_t
    too_long: object
    idle: list[Pieces]  # each call takes its own scratch space, so threads can share a splitter

    def __init__(
        self,
        automaton: Automaton,
        normaliser: Normaliser,
        style: tuple[str, int, memoryview],
        vocabulary: tuple[str, ...],
        most_letters: int,
        too_long: object,
    ) -> None:
        """`style` is for `Pieces`. `too_long(size)` makes the error for a text past `most_letters`."""
        self.automaton, self.normaliser, self.style, self.vocabulary = (
            automaton,
            normaliser,
            style,
            vocabulary,
        )
        self.most_letters, self.too_long, self.idle = most_letters, too_long, []

    @cy.cfunc
    def take(self, letters: cy.Py_ssize_t) -> Pieces:
        work: Pieces = self.idle.pop() if self.idle else Pieces(Lattice(self.automaton), *self.style)
        if letters > len(work.raw):
            work.raw = zeros("I", letters + letters // 8 + 256)
        work.count = work.spelled_size = work.spelled_read = 0
        return work

    @cy.cfunc
    def give_back(self, work: Pieces) -> cy.int:
        if len(work.raw) <= KEPT:
            self.idle.append(work)
        return 0

    @cy.cfunc
    def checked(self, text: object) -> str:
        if not isinstance(text, str):
            raise InputError(f"the text should be a string, not {quote(text)}")
        exact: str = text if type(text) is str else str.__str__(text)
        if len(exact) > self.most_letters:
            raise self.too_long(len(exact))  # type: ignore[operator]
        return exact

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def cut(self, work: Pieces, start: cy.Py_ssize_t, stop: cy.Py_ssize_t) -> cy.int:
        """Add the pieces of `work.raw[start:stop]`; or return 0 if it cannot be spelled."""
        self.normaliser.load(work.lattice, work.raw, start, stop)
        if work.lattice.size > self.most_letters:
            with cy.gil:
                raise self.too_long(work.lattice.size)  # type: ignore[operator]
        work.lattice.search()
        if not work.lattice.is_reached(work.lattice.size):
            return 0
        work.emit(work.trace())
        return 1

    @cy.cfunc
    def solved(self, text: str, must: cy.bint) -> Pieces:
        work = self.take(len(text))
        size = copy_codes(text, work.raw, 0)
        if size <= SHORT:
            spelled = self.cut(work, 0, size)
        else:
            with cy.nogil:
                spelled = self.cut(work, 0, size)
        if must and not spelled:
            raise unspellable(work.lattice, text)
        return work

    def encode(self, text: object) -> list[int]:
        work = self.solved(self.checked(text), True)
        ids = work.ids(0, work.count)
        self.give_back(work)
        return ids

    def split(self, text: object) -> list[str]:
        exact = self.checked(text)
        work = self.solved(exact, True)
        strings = work.strings(exact, self.vocabulary, 0, work.count)
        self.give_back(work)
        return strings

    def solve(self, text: object) -> tuple[object, ...] | None:
        """The cost and `described`, or None."""
        exact = self.checked(text)
        work = self.solved(exact, False)
        cost = work.lattice.cost(work.lattice.size)
        found = None if cost is None else (cost, *self.described(work, exact))
        self.give_back(work)
        return found

    @cy.cfunc
    def described(self, work: Pieces, text: str) -> tuple:  # type: ignore[type-arg]
        """The pieces' strings, and their ids and spans as bytes, which cost little until they are used."""
        strings = tuple(work.strings(text, self.vocabulary, 0, work.count))
        return strings, work.arrays["found"][: 3 * work.count].tobytes()

    def searched(self, text: object) -> Pieces:
        """Scratch space of the caller's own, whose `lattice` is this text's."""
        return self.solved(self.checked(text), False)

    def along(self, work: Pieces, text: str, trail: list[int]) -> tuple[object, ...]:
        """`described` for another path through a `searched` text."""
        for at in range(len(trail)):
            work.trail[at] = trail[at]
        work.count = work.spelled_size = work.spelled_read = 0
        work.emit(len(trail) // 2)
        return self.described(work, text)

    def batch(self, texts: list[object], form: str) -> object:
        """For each text its "pieces" or its "ids"; or, "flat", all the ids and where each text's end."""
        exact: list[str] = [self.checked(text) for text in texts]
        work = self.take(sum(map(len, exact)))
        bounds: cy.longlong[::1] = zeros("q", len(exact) + 1)
        ends: cy.longlong[::1] = zeros("q", len(exact) + 1)
        for line in range(len(exact)):
            bounds[line + 1] = copy_codes(exact[line], work.raw, bounds[line])
        failed: cy.Py_ssize_t = -1
        with cy.nogil:
            for line in range(len(ends) - 1):
                if not self.cut(work, bounds[line], bounds[line + 1]):
                    failed = line
                    break
                ends[line + 1] = work.count
        if failed >= 0:
            raise unspellable(work.lattice, exact[failed])
        found: object
        if form == "ids":
            found = [work.ids(ends[line], ends[line + 1]) for line in range(len(exact))]
        elif form == "pieces":
            found = [
                work.strings(exact[at], self.vocabulary, ends[at], ends[at + 1]) for at in range(len(exact))
            ]
        else:
            ids: cy.int[::1] = zeros("i", work.count)
            for piece in range(work.count):
                ids[piece] = work.found[3 * piece]
            found = ids, ends[1:]
        self.give_back(work)
        return found


@cy.cfunc
def unspellable(lattice: Lattice, text: str) -> object:
    end = lattice.size
    while end and not lattice.is_reached(end):
        end -= 1
    return InputError(
        f"{quote(text)} cannot be spelled: no word fits at index {end}, {quote(text[end:], 20)}"
    )
