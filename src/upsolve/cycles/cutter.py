"""The greedy cut, fed with edges as they come.

An edge between unprotected vertices is never worth cutting, so it joins the forest at once. The others
wait until the end, and each is cut if it would then close a cycle.
"""

from __future__ import annotations

from upsolve.cycles.kernels import forest
from upsolve.errors import InputError
from upsolve.runtime.memory import amount, claim, require, zeros

MAX_VERTICES = MAX_EDGES = 2 * 10**9
BATCH = 1 << 17  # edges; a kernel call is short, so Ctrl-C is prompt
_SHELF = 1 << 21  # edges that wait in one allocation
_NOTHING = zeros("i", 0)


def check_size(vertices: int, edges: int) -> None:
    if vertices > MAX_VERTICES or edges > MAX_EDGES:
        raise InputError(
            f"{vertices:,} vertices and {edges:,} edges would need up to {amount(4 * vertices + 8 * edges)} "
            f"of memory; the limit is {MAX_EDGES:,} of each"
        )
    require(4 * vertices, f"{vertices:,} vertices")


class _Shelf:
    """Edges that wait; after `settle`, the first `closing` of them are cuts."""

    def __init__(self, room: int, numbered: bool) -> None:
        self.ends, self.positions = zeros("i", 2 * room), zeros("i", room) if numbered else _NOTHING
        self.closing = self.used = 0

    def settle(self, drop: memoryview) -> None:
        ends, positions = self.ends, self.positions
        for start in range(self.closing, self.used, BATCH):
            stop = min(start + BATCH, self.used)
            found = forest.join(drop, ends[2 * start : 2 * stop], positions[start:stop])
            if start > self.closing:
                ends[2 * self.closing : 2 * (self.closing + found)] = ends[2 * start : 2 * (start + found)]
                positions[self.closing : self.closing + found] = positions[start : start + found]
            self.closing += found
        self.used = self.closing


class Cutter:
    """For `edges` edges on vertices below `order`. `protected` is a mark for each, or the last one's number.

    `keep` is what to remember of the cut besides its size: "ends", or "positions" as well, or nothing.
    """

    def __init__(
        self, order: int, edges: int, protected: memoryview | int, keep: str | None, threads: int = 1
    ) -> None:
        check_size(order - 1, edges)
        self.drop, self.edges, self.keep = zeros("i", order), edges, keep
        self.last = protected if isinstance(protected, int) else -1
        self.marks = b"" if isinstance(protected, int) else protected
        if edges > order // 4:
            claim(self.drop, threads)
        self.shelves: list[_Shelf] = []
        self.seen = self.count = 0

    def add(self, ends: memoryview) -> None:
        """Take the next edges. `ends` is overwritten."""
        size = len(ends) // 2
        all_protected = self.last >= len(self.drop) - 1  # so there is nothing to wait for
        if all_protected and not self.keep:
            self.count += forest.join(self.drop, ends, _NOTHING)
        elif size:
            shelf = self._shelf_for(size)
            room = shelf.ends[2 * shelf.used :], shelf.positions[shelf.used :]
            # Edges among protected vertices form a forest apart, so wait only to keep the cut in order.
            held = forest.hold_back(ends, self.last, self.marks, not self.keep, *room, self.seen)
            shelf.used += held
            closing = forest.join(self.drop, ends[: 2 * (size - held)], _NOTHING)
            self.count += forest.count_protected(ends[: 2 * closing], self.last) // 2
            if all_protected:
                shelf.settle(self.drop)
        self.seen += size

    def _shelf_for(self, size: int) -> _Shelf:
        if not self.shelves or 2 * (self.shelves[-1].used + size) > len(self.shelves[-1].ends):
            if len(self.shelves) % 8 == 7:
                require(12 * 8 * _SHELF, "holding more of the edges at protected vertices")
            self.shelves.append(
                _Shelf(max(size, min(_SHELF, self.edges - self.seen)), self.keep == "positions")
            )
        return self.shelves[-1]

    def finish(self) -> int:
        """The size of the cut."""
        for shelf in self.shelves:
            shelf.settle(self.drop)
        return self.count + sum(shelf.closing for shelf in self.shelves)

    def ends(self) -> list[memoryview]:
        """The ends of the cut's edges, in the input's order, in several parts."""
        return [shelf.ends[: 2 * shelf.closing] for shelf in self.shelves]

    def positions(self) -> memoryview:
        return memoryview(b"".join(shelf.positions[: shelf.closing] for shelf in self.shelves)).cast("i")
