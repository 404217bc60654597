"""Values every position that can follow a given one, and keeps those of the next few moves."""

from __future__ import annotations

from upsolve.game.plan import Plan
from upsolve.runtime.memory import ITEM_SIZES, available, zeros
from upsolve.runtime.threads import pipeline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from upsolve.game.kernels.layers import Layer

    Cell = tuple[int, int]
    Progress = Callable[[int, int], object]

CHEAP = 1 << 22  # positions that are as well kept as solved again
_LEAST_TASK, _MOST_TASK = 1 << 16, 1 << 22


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
        self.gains, self.threads, self.start = rows, threads, tuple(position)
        self.go_to(position)
        self.plan = Plan([gain for row in rows for gain in row], list(self.stones), len(rows[0]), threads)
        self.kept: dict[int, Layer] = {}
        self.tiles: list[memoryview] = []
        self._run(self._last_kept(line), progress)

    def go_to(self, position: Sequence[int]) -> bool:
        """Stand at a position of the caller's board, if it is one that can follow the start."""
        if any(now < then for now, then in zip(position, self.start, strict=True)):
            return False
        self.stones = [count - self.left for count in position[self.top :]]
        if self.turned:
            self.stones = [sum(count > column for count in self.stones) for column in range(len(self.gains))]
        return True

    def _last_kept(self, line: bool) -> int:
        """The first layers are small. Keep as many as the largest one's memory would hold, or more."""
        plan = self.plan
        room = plan.peak
        if line:
            wanted = max(room, CHEAP, plan.positions // 8)
            room = wanted if wanted == CHEAP else min(wanted, available() // 4 // ITEM_SIZES[plan.kind])
        for stones in plan.stones[1:]:
            room -= plan.measured(stones).size
            if room < 0:
                return max(stones - 1, plan.stones[1])
        return plan.stones[-1]

    def _run(self, last_kept: int, progress: Progress | None) -> None:
        plan = self.plan
        later: Layer | None = None
        spare = [zeros(plan.kind, 0)] * 2  # the two layers that are alive take turns
        done = 0
        for stones in reversed(plan.stones):
            if stones <= last_kept:
                spare.clear()
                layer = self.kept[stones] = plan.listed(stones, 0)
                layer.values = zeros(plan.kind, layer.size)
            else:
                layer = plan.listed(stones, plan.most_heads)
                if len(spare[stones % 2]) < layer.size:
                    spare[stones % 2] = zeros(plan.kind, max(layer.size, plan.peak + plan.peak // 64))
                layer.values = spare[stones % 2]
            self._fill(layer, later or layer)  # the full head has no move, and never looks there
            later, done = layer, done + layer.size
            if progress:
                progress(done, plan.positions)
        self.tiles.clear()

    def _fill(self, layer: Layer, later: Layer) -> None:
        def fill(heads: tuple[int, int]) -> None:
            try:
                tile = self.tiles.pop()
            except IndexError:
                tile = zeros(self.plan.kind, self.plan.tile_size)
            layer.fill(later, *heads, tile)
            self.tiles.append(tile)

        task = min(max(layer.size // (8 * self.threads), _LEAST_TASK), _MOST_TASK)
        pipeline(layer.stretches(task), fill, threads=self.threads)

    def choices(self) -> list[tuple[Cell, int]] | None:
        """Each legal move, from the top, with its value to the mover; None past the layers kept."""
        stones = self.stones
        if min(sum(stones[: self.plan.head_rows]) + 1, self.plan.stones[-1]) not in self.kept:
            return None
        return sorted(
            (self._cell(row), self.gains[row][stones[row]] - self._value_after(row))
            for row in self._open_rows()
        )

    def _value_after(self, row: int) -> int:
        stones, top = self.stones.copy(), self.plan.head_rows
        stones[row] += 1
        layer = self.kept[sum(stones[:top])]
        rank = sum(self.plan.ranks[lower][stones[lower]] for lower in range(top, len(stones)))
        return int(layer.values[layer.block_of(stones[:top]) + rank])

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
