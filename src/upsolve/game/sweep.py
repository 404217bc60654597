"""Values every position that can follow a given one, and keeps those of the next few moves."""

from __future__ import annotations

from upsolve.game.kernels.blocks import BUNDLE
from upsolve.game.plan import Plan
from upsolve.game.ring import fill_ring
from upsolve.runtime.memory import ITEM_SIZES, available

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    Cell = tuple[int, int]
    Progress = Callable[[int, int], object]

CHEAP = 1 << 22  # positions that are as well kept as solved again


class Sweep:
    """The game in which each cell is worth its `gains` to whoever claims it, from `position` on.

    Full rows and columns are dropped, and the rest is turned to have no more rows than columns.
    A sweep for a `line` of play keeps more layers.
    """

    def __init__(
        self,
        gains: Sequence[Sequence[int]],
        position: Sequence[int],
        threads: int,
        progress: Progress | None,
        line: bool,
    ) -> None:
        self.top, self.left = position.count(len(gains[0])), position[-1]
        rows = [row[self.left :] for row in gains[self.top :]]
        self.turned = len(rows) > len(rows[0])
        if self.turned:
            rows = list(zip(*rows, strict=True))
        self.gains, self.start = rows, tuple(position)
        self.go_to(position)
        self.plan = Plan([gain for row in rows for gain in row], list(self.stones), len(rows[0]), threads)
        self.capacity = self._capacity_for_a_line() if line else self.plan.capacity
        self.ring, self.kept = fill_ring(self.plan, self.capacity, progress)

    def go_to(self, position: Sequence[int]) -> bool:
        """Stand at a position of the caller's board, if it is one that can follow the start."""
        if any(now < then for now, then in zip(position, self.start, strict=True)):
            return False
        self.stones = [count - self.left for count in position[self.top :]]
        if self.turned:
            self.stones = [sum(count > column for count in self.stones) for column in range(len(self.gains))]
        return True

    def _capacity_for_a_line(self) -> int:
        """The first layers are small and come last, so a larger ring keeps many more of them."""
        plan = self.plan
        wanted = max(CHEAP, plan.values // 8)
        if wanted > CHEAP:
            wanted = min(wanted, available() // 4 // ITEM_SIZES[plan.kind])
        return min(max(wanted & -BUNDLE, plan.capacity), plan.values)

    def choices(self) -> list[tuple[Cell, int]] | None:
        """Each legal move, from the top, with its value to the mover; None past the layers kept."""
        stones = self.stones
        if min(self.plan.layer_number(stones) + 1, self.plan.numbers[-1]) not in self.kept:
            return None
        return sorted(
            (self._cell(row), self.gains[row][stones[row]] - self._value_after(row))
            for row in self._open_rows()
        )

    def _value_after(self, row: int) -> int:
        stones = self.stones.copy()
        stones[row] += 1
        block, rank = self.plan.place(self.kept[self.plan.layer_number(stones)], stones)
        return int(self.ring[block % self.capacity + rank])

    def play(self) -> Iterator[Cell]:
        """Make the best moves for as long as they are known."""
        while rows := self._open_rows():
            if len(rows) > 1:
                if not (choices := self.choices()):
                    return
                best = max(choices, key=lambda choice: choice[1])[0]  # the first of equals
                rows = [row for row in rows if self._cell(row) == best]
            yield self._cell(rows[0])
            self.stones[rows[0]] += 1

    def _open_rows(self) -> list[int]:
        stones = self.stones
        return [
            row for row, count in enumerate(stones) if count < (stones[row - 1] if row else self.plan.width)
        ]

    def _cell(self, row: int) -> Cell:
        """The next cell of a row here, on the caller's board."""
        down, across = (self.stones[row], row) if self.turned else (row, self.stones[row])
        return self.top + down, self.left + across
