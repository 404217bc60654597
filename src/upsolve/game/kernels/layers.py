"""Backward induction, one layer of positions at a time.

A position is the number of stones in each row. Its first rows are its *head* and the others its *tail*.
A layer holds the heads with the same number of stones. Each head owns a *block* of values, one for each
tail that fits under it. Tails are ranked with the top row most significant, so those that fit are always
the first so many, and a move in the head maps a whole block onto the start of a block in the next layer.

A value is the best that the player to move can make of their gains minus the other's.
"""

# vector levels: v3 v4

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import check_signals
else:
    from upsolve.runtime.primitives import check_signals

Score = cy.fused_type(cy.int, cy.longlong)

LANES = cy.declare(cy.const[cy.int], 8)  # blocks whose tail moves are made side by side
TILE_WIDTH = LANES


@cy.final
@cy.cclass
class Board:
    """The tables that all layers share. Heads have fewer than 64 rows, of `bits` bits each in a key."""

    gains: cy.const[cy.longlong][::1]  # by cell, row after row
    floor: cy.const[cy.longlong][::1]  # the stones that each row starts with
    block_size: cy.const[cy.longlong][::1]  # by the stones in the head's last row
    width: cy.Py_ssize_t
    head_rows: cy.Py_ssize_t
    bits: cy.int
    never: cy.longlong  # twice as large as any value
    # Tail t has the moves first_move[t] to first_move[t + 1]: the tail that each leads to, and its cell.
    first_move: cy.int[::1]
    moves: cy.int[::1]

    def __init__(
        self, gains: object, floor: object, block_size: object, width: int, head_rows: int, never: int
    ) -> None:
        self.gains, self.floor, self.block_size = gains, floor, block_size
        self.width, self.head_rows, self.bits, self.never = width, head_rows, width.bit_length(), never

    def list_tail_moves(
        self, steps: cy.const[cy.longlong][::1], stones: cy.longlong[::1], first_move: object, moves: object
    ) -> None:
        """`steps[cell]` is what claiming a tail's cell adds to the rank; `stones` starts as the floor."""
        self.first_move, self.moves = first_move, moves
        top, rows = self.head_rows, len(stones)
        count: cy.Py_ssize_t = 0
        with cy.nogil:
            for tail in range(len(self.first_move) - 1):
                lowest: cy.Py_ssize_t = top
                for row in range(top, rows):
                    if stones[row] < (self.width if row == top else stones[row - 1]):
                        cell = row * self.width + stones[row]
                        self.moves[2 * count], self.moves[2 * count + 1] = tail + steps[cell], cell
                        count += 1
                        lowest = row
                self.first_move[tail + 1] = count
                stones[lowest] += 1  # count on, like an odometer
                for row in range(lowest + 1, rows):
                    stones[row] = self.floor[row]
                if tail & 0xFFFFF == 0xFFFFF:
                    check_signals()


@cy.final
@cy.cclass
class Layer:
    """The heads with `stones` stones, in order of key. Head i's block is values[starts[i]:starts[i + 1]]."""

    board: Board
    keys: cy.longlong[::1]
    starts: cy.longlong[::1]
    heads = cy.declare(cy.Py_ssize_t, visibility="readonly")
    size = cy.declare(cy.Py_ssize_t, visibility="readonly")
    values = cy.declare(object, visibility="public")

    def __init__(self, board: Board, stones: cy.Py_ssize_t, keys: object, starts: object) -> None:
        """Count the heads, and list as many as `keys` has room for. `starts` has one item more."""
        self.board, self.keys, self.starts = board, keys, starts
        self.heads = self.size = 0
        with cy.nogil:
            if board.head_rows:
                self.place(board.head_rows - 1, 0, stones, 0)
            else:
                self.add(0)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def place(
        self, row: cy.Py_ssize_t, least: cy.Py_ssize_t, left: cy.Py_ssize_t, key: cy.longlong
    ) -> cy.void:
        """Share `left` stones among rows 0 to `row`, each of which takes `least` or more."""
        least = max(least, self.board.floor[row], left - row * self.board.width)
        for stones in range(least, min(self.board.width, left // (row + 1)) + 1):
            longer: cy.longlong = key | cy.cast(cy.longlong, stones) << self.board.bits * row
            if row:
                self.place(row - 1, stones, left - stones, longer)
            else:
                self.add(longer)

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def add(self, key: cy.longlong) -> cy.void:
        rows = self.board.head_rows
        self.size += self.board.block_size[key >> self.board.bits * (rows - 1) if rows else self.board.width]
        if self.heads < len(self.keys):
            self.keys[self.heads], self.starts[self.heads + 1] = key, self.size
        self.heads += 1

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def find(self, key: cy.longlong) -> cy.Py_ssize_t:
        """The first head whose key is `key` or more."""
        low: cy.Py_ssize_t = 0
        high = self.heads
        while low < high:
            middle = (low + high) // 2
            if self.keys[middle] < key:
                low = middle + 1
            else:
                high = middle
        return low

    def block_of(self, head: list[int]) -> int:
        """Where the block of a head in this layer starts."""
        key: cy.longlong = 0
        for row in range(len(head)):
            key |= cy.cast(cy.longlong, head[row]) << self.board.bits * row
        return self.starts[self.find(key)]

    def stretches(self, positions: cy.Py_ssize_t) -> list[tuple[int, int]]:
        """Ranges of heads with about `positions` positions each."""
        found = []
        first: cy.Py_ssize_t = 0
        for last in range(LANES, self.heads, 8):
            if self.starts[last] - self.starts[first] >= positions:
                found.append((first, last))
                first = last
        return [*found, (first, self.heads)]

    def fill(self, later: Layer, first: cy.Py_ssize_t, last: cy.Py_ssize_t, tile: memoryview) -> None:
        """Value heads `first` to `last` from the next layer. `tile` holds LANES of the largest block."""
        if tile.itemsize == 4:
            narrow: cy.int[::1] = self.values
            narrow_later: cy.int[::1] = later.values
            narrow_tile: cy.int[::1] = tile
            with cy.nogil:
                fill_blocks(self, later, first, last, narrow, narrow_later, narrow_tile)
        else:
            wide: cy.longlong[::1] = self.values
            wide_later: cy.longlong[::1] = later.values
            wide_tile: cy.longlong[::1] = tile
            with cy.nogil:
                fill_blocks(self, later, first, last, wide, wide_later, wide_tile)


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def fill_blocks(
    layer: Layer,
    later: Layer,
    first: cy.Py_ssize_t,
    last: cy.Py_ssize_t,
    values: Score[::1],
    later_values: Score[::1],
    tile: Score[::1],
) -> cy.void:
    # A move in one row keeps heads in order, so one cursor a row finds them all in the next layer.
    cursors = cy.declare(cy.Py_ssize_t[64])
    sources = cy.declare(cy.Py_ssize_t[64])
    gains = cy.declare(cy.longlong[64])
    bits, width = layer.board.bits, layer.board.width
    one: cy.longlong = 1
    for row in range(layer.board.head_rows):
        cursors[row] = later.find(layer.keys[first])
    for head in range(first, last):
        key = layer.keys[head]
        above: cy.longlong = width
        count: cy.Py_ssize_t = 0
        for row in range(layer.board.head_rows):
            stones = key >> bits * row & (one << bits) - 1
            if stones < above:
                while later.keys[cursors[row]] < key + (one << bits * row):  # that head exists
                    cursors[row] += 1
                sources[count] = later.starts[cursors[row]]
                gains[count] = layer.board.gains[row * width + stones]
                count += 1
            above = stones
        start, stop = layer.starts[head], layer.starts[head + 1]
        if count:
            move_in_head(values, start, stop - start, later_values, sources, gains, count)
        else:
            for position in range(start, stop):
                values[position] = -layer.board.never
            values[stop - 1] = 0  # the board is full
        if (head + 1 - first) % LANES == 0 or head + 1 == last:
            move_in_tails(layer, head - (head - first) % LANES, head + 1, values, tile)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def move_in_head(
    values: Score[::1],
    start: cy.Py_ssize_t,
    size: cy.Py_ssize_t,
    later: Score[::1],
    sources: cy.pointer[cy.Py_ssize_t],
    gains: cy.pointer[cy.longlong],
    count: cy.Py_ssize_t,
) -> cy.void:
    """An element-wise maximum, three moves a pass. No source block is shorter than this one."""
    gain: Score
    second_gain: Score
    third_gain: Score
    for move in range(0, count, 3):
        middle, last = min(move + 1, count - 1), min(move + 2, count - 1)  # a move twice does no harm
        source, second, third = sources[move], sources[middle], sources[last]
        gain, second_gain, third_gain = gains[move], gains[middle], gains[last]
        for tail in range(size):
            best: Score = max(
                gain - later[source + tail],
                second_gain - later[second + tail],
                third_gain - later[third + tail],
            )
            values[start + tail] = max(best, values[start + tail]) if move else best


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def move_in_tails(
    layer: Layer, first: cy.Py_ssize_t, last: cy.Py_ssize_t, values: Score[::1], tile: Score[::1]
) -> cy.void:
    """Finish up to LANES blocks. They are laid side by side, so that one tail's move serves them all."""
    starts = cy.declare(cy.Py_ssize_t[8])
    sizes = cy.declare(cy.Py_ssize_t[8])
    lane: cy.Py_ssize_t
    for lane in range(LANES):  # spare lanes repeat the last block
        head = min(first + lane, last - 1)
        starts[lane], sizes[lane] = layer.starts[head], layer.starts[head + 1] - layer.starts[head]
    shortest, longest = sizes[0], sizes[LANES - 1]  # blocks grow with the key
    never: Score = layer.board.never  # no move to a tail that does not fit is ever best
    for tail in range(shortest):
        for lane in range(LANES):
            tile[tail * LANES + lane] = values[starts[lane] + tail]
    for tail in range(shortest, longest):
        for lane in range(LANES):
            tile[tail * LANES + lane] = values[starts[lane] + tail] if tail < sizes[lane] else never
    solve_tile(tile, longest, layer.board.first_move, layer.board.moves, layer.board.gains)
    for tail in range(shortest):
        for lane in range(LANES):
            values[starts[lane] + tail] = tile[tail * LANES + lane]
    for lane in range(last - first):
        for tail in range(shortest, sizes[lane]):
            values[starts[lane] + tail] = tile[tail * LANES + lane]


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def solve_tile(
    tile: Score[::1],
    size: cy.Py_ssize_t,
    first_move: cy.int[::1],
    moves: cy.int[::1],
    gains: cy.const[cy.longlong][::1],
) -> cy.void:
    narrow = cy.declare(cy.int[8])  # Cython has no arrays of a fused type
    wide = cy.declare(cy.longlong[8])
    best: cy.pointer[Score]
    if Score is cy.int:  # noqa: SIM108 (only a statement is resolved when compiling)
        best = narrow
    else:
        best = wide
    lane: cy.Py_ssize_t
    move: cy.Py_ssize_t
    for tail in range(size - 1, -1, -1):
        for lane in range(LANES):
            best[lane] = tile[tail * LANES + lane]
        for move in range(first_move[tail], first_move[tail + 1]):
            target: cy.Py_ssize_t = moves[2 * move]
            if target < size:
                gain: Score = gains[moves[2 * move + 1]]
                for lane in range(LANES):
                    best[lane] = max(best[lane], gain - tile[target * LANES + lane])
        for lane in range(LANES):
            tile[tail * LANES + lane] = best[lane]
