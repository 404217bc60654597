"""How a board is laid out for the sweep, and whether it fits in memory. See kernels/layers.py."""

from __future__ import annotations

from itertools import accumulate

from upsolve.errors import InputError
from upsolve.game.kernels.layers import TILE_WIDTH, Board, Layer
from upsolve.runtime.memory import ITEM_SIZES, filled, require, zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MAX_CELLS = 10**7
MAX_POSITIONS = 10**13
MAX_TAIL_MOVES = 2**31 - 1
_USUAL_BLOCK = 100  # long enough to vectorise, short enough for a tile to stay in the cache


def check_size(height: int, width: int) -> None:
    """Refuse a board that is too large whatever its scores."""
    if min(height, width) < 1:
        raise InputError(f"a board needs at least one row and one column, not {height} x {width}")
    if height * width > MAX_CELLS:
        require(height * width * 16, f"a {height:,} x {width:,} board, for its scores alone,")
        raise InputError(f"a board can have {MAX_CELLS:,} cells at most, not {height:,} x {width:,}")


def check_positions(positions: int, height: int, width: int) -> None:
    """Refuse what is plainly too much, before anything is planned."""
    digits = len(f"{positions}") - 1 if positions < 10**100 else int((positions.bit_length() - 1) * 0.30103)
    count = f"{positions:,}" if digits < 15 else f"more than 10^{digits}"
    job = f"a {height:,} x {width:,} board has {count} positions"
    require(8 * positions // (height * width + 1), f"{job}, and even an average two layers of them")
    if positions > MAX_POSITIONS:
        raise InputError(f"{job}; the limit is {MAX_POSITIONS:,}")


def ranks(floor: Sequence[int], width: int) -> list[list[int]]:
    """`ranks[row][stones]`: the ways to fill the rows from `row` down with fewer than `stones` in it."""
    table = [[1] * (width + 2)]
    for least in reversed(floor):
        table.append([0] * least + list(accumulate(table[-1][least + 1 :], initial=0)))
    return table[::-1]


class Plan:
    """For `gains` with no more rows than columns, and `floor` stones in each row to start with."""

    def __init__(self, gains: list[int], floor: list[int], width: int, threads: int) -> None:
        height = len(floor)
        self.floor, self.width = floor, width
        self.ranks = ranks(floor, width)
        self.positions = self.ranks[0][-1]
        check_positions(self.positions, height, width)
        top = min(height - 1, 62 // width.bit_length())
        while top and self.positions < _USUAL_BLOCK * ranks(floor[:top], width)[0][-1]:
            top -= 1
        self.head_rows, self.tails = top, self.ranks[top][-1]
        self.stones = range(sum(floor[:top]), top * width + 1)  # in the head, for each layer
        self.kind, never = ("i", 1 << 30) if sum(map(abs, gains)) < 1 << 29 else ("q", 1 << 62)
        block_size = filled("q", self.ranks[top][1:])
        self.board = Board(filled("q", gains), filled("q", floor), block_size, width, top, never)
        self.no_room = zeros("q", 0), zeros("q", 1)
        largest = self._largest_layer()
        self.peak, self.most_heads = largest.size, largest.heads + largest.heads // 8
        self.tile_size = self.tails * TILE_WIDTH
        self.memory = (
            ITEM_SIZES[self.kind] * (2 * self.peak + min(threads, largest.heads) * self.tile_size)
            + 32 * self.most_heads
            + 8 * self.tails * (height - top + 1)
        )
        job = f"a {height:,} x {width:,} board with {self.positions:,} positions"
        require(self.memory, job)
        if self.tails * (height - top) > MAX_TAIL_MOVES:
            raise InputError(f"{job} is too large to index")
        steps = [row[stones + 1] - row[stones] for row in self.ranks[top:-1] for stones in range(width)]
        self.board.list_tail_moves(
            filled("q", [0] * (top * width) + steps),
            filled("q", floor),
            zeros("i", self.tails + 1),
            zeros("i", 2 * self.tails * (height - top)),
        )

    def measured(self, stones: int) -> Layer:
        """A layer that knows its size and no more."""
        return Layer(self.board, stones, *self.no_room)

    def listed(self, stones: int, heads: int) -> Layer:
        """A layer with its heads, of which there are probably no more than `heads`."""
        layer = Layer(self.board, stones, zeros("q", heads), zeros("q", heads + 1))
        return layer if layer.heads <= heads else self.listed(stones, layer.heads)

    def _largest_layer(self) -> Layer:
        """Layers grow and then shrink, or very nearly, so bisect on the slope."""
        low, high = self.stones[0], self.stones[-1]
        while low < high:
            middle = (low + high) // 2
            size = self.measured(middle).size
            require(8 * size, f"a {len(self.floor)} x {self.width:,} board with {self.positions:,} positions")
            if size < self.measured(middle + 1).size:
                low = middle + 1
            else:
                high = middle
        return self.measured(low)
