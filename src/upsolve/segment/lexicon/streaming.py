"""The cost alone of a text of any length, in memory that does not grow with it."""

from __future__ import annotations

from upsolve.errors import InputError, quote
from upsolve.runtime.threads import pipeline
from upsolve.segment.kernels.lattice import Lattice
from upsolve.segment.lexicon.engine import too_long

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from upsolve.segment.lexicon.engine import Engine

_WINDOW = 1 << 16


def cost_of(engine: Engine, parts: Iterable[str], threads: int) -> float | None:
    """Windows are scanned at the same time, and the cheapest costs follow them in order."""
    automaton = engine.automaton
    size = max(_WINDOW, 4 * automaton.longest)
    costs = Lattice(automaton)
    idle: list[Lattice] = []

    def windows() -> Iterator[tuple[str, int]]:
        before, letters = "", 0  # a word may start in the window before
        for fresh in _even_parts(parts, size):
            if not letters:
                costs.reserve(len(fresh))
            if (letters := letters + len(fresh)) > engine.most_letters:
                raise too_long(letters)
            yield before + fresh, len(before)
            before = fresh[-automaton.longest :]

    def scan(window: tuple[str, int]) -> tuple[Lattice, int]:
        try:
            lattice = idle.pop()
        except IndexError:
            lattice = Lattice(automaton)
        lattice.scan_window(window[0])
        return lattice, window[1]

    def follow(scanned: tuple[Lattice, int]) -> None:
        costs.follow(*scanned)
        idle.append(scanned[0])

    pipeline(windows(), scan, follow, threads=threads)
    total: float | None = costs.cost(0)
    return total


def _even_parts(parts: Iterable[str], size: int) -> Iterator[str]:
    """The same text in parts of `size` letters, and a shorter last one."""
    waiting: list[str] = []
    letters = 0
    for part in parts:
        if not isinstance(part, str):
            raise InputError(f"the text should be a string, or strings, not {quote(part)}")
        waiting.append(part)
        if (letters := letters + len(part)) >= size:
            text, whole = "".join(waiting), letters - letters % size
            yield from (text[start : start + size] for start in range(0, whole, size))
            waiting, letters = [text[whole:]], letters - whole
    if letters:
        yield "".join(waiting)
