"""The K cheapest spellings.

Read backwards, every path leaves the cheapest one at some *detours*, and between them takes the cheapest
way. So each path is an earlier one with one more detour nearer the start, and the lattice's prefix costs
say exactly what that detour adds.
"""

from bisect import insort
from functools import cache
from numbers import Real
from operator import index
from random import getrandbits
from typing import Any, NamedTuple

from upsolve.errors import InputError, quote
from upsolve.runtime.memory import require
from upsolve.segment.kernels.splitter import Splitter

MAX_RESULTS = 100_000

Step = tuple[int, int, float]  # a piece's start, id and cost


class Sampling(NamedTuple):
    alpha: float
    seed: int

    @classmethod
    def of(cls, alpha: Any, seed: Any, name: str = "alpha") -> "Sampling":
        """Without a seed, Python's `random` gives one. `name` is what the caller calls alpha."""
        if (
            isinstance(alpha, bool)
            or not isinstance(alpha, float | int | Real)
            or not 0 <= float(alpha) <= 1e100
        ):
            raise InputError(f"{name} must be a number from 0, such as 0.1, not {quote(alpha)}")
        if seed is not None and not hasattr(seed, "__index__"):
            raise InputError(f"the seed must be a whole number, not {quote(seed)}")
        return cls(float(alpha), getrandbits(64) if seed is None else index(seed) % 2**64)


def check_count(count: int) -> None:
    if not hasattr(count, "__index__") or not 1 <= count <= MAX_RESULTS:
        raise InputError(f"the number of segmentations must be from 1 to {MAX_RESULTS:,}, not {quote(count)}")


def cheapest(splitter: Splitter, text: str, count: int) -> list[tuple[Any, ...]]:
    """Each result as `Splitter.solve` gives it."""
    check_count(count)
    work = splitter.searched(text)
    lattice = work.lattice
    if lattice.cost(lattice.size) is None:
        return []

    job = f"{count:,} segmentations of {lattice.size:,} letters"
    require(40 * min(count, 2 ** min(lattice.size, 20)) * lattice.size, job)

    @cache
    def ways_to(end: int) -> list[tuple[float, Step]]:
        """What each last piece adds to the cheapest cost, least first; the winner of a tie first."""
        ways = [
            (before + step[2] - lattice.cost(end), step)
            for step in lattice.arrivals(end)
            if (before := lattice.cost(step[0])) is not None
        ]
        winner = lattice.last_start(end)
        return sorted(ways, key=lambda way: (way[0], way[1][0] != winner))

    found: dict[object, tuple[Any, ...]] = {}
    # Each is what the path adds, and its steps up to its last detour: some of an earlier path's, and one.
    waiting: list[tuple[float, list[Step], int, list[Step]]] = [(0, [], 0, [])]
    while waiting and len(found) < count:
        extra, earlier, shared, detour = waiting.pop()
        path = earlier[:shared] + detour
        while end := path[-1][0] if path else lattice.size:
            (_, best), *others = ways_to(end)
            for more, step in others:
                insort(waiting, (extra + more, path, len(path), [step]), key=lambda way: -way[0])
            del waiting[: -4 * count - 64]  # with a margin, since paths that differ only in unknowns are one
            path.append(best)
        cost, trail = lattice.cost(0), [0]
        for at in reversed(range(len(path))):
            cost += path[at][2]
            trail += path[at][1], path[at - 1][0] if at else lattice.size
        described = splitter.along(work, str(text), trail[::-1])
        found.setdefault(described[0], (cost, *described))
    return sorted(found.values(), key=lambda result: result[0])
