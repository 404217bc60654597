"""The K cheapest spellings.

Read backwards, every path leaves the cheapest one at some *detours*, and between them takes the cheapest
way. So each path is an earlier one with one more detour nearer the start, and the lattice's prefix costs
say exactly what that detour adds.
"""

from bisect import insort
from functools import cache
from typing import Any

from upsolve.errors import InputError, quote
from upsolve.runtime.memory import require
from upsolve.segment.kernels.splitter import Splitter

MAX_RESULTS = 100_000

Step = tuple[int, int, float]  # a piece's start, id and cost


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
        for index in reversed(range(len(path))):
            cost += path[index][2]
            trail += path[index][1], path[index - 1][0] if index else lattice.size
        described = splitter.along(work, str(text), trail[::-1])
        found.setdefault(described[0], (cost, *described))
    return sorted(found.values(), key=lambda result: result[0])
