"""Backward induction on the blocks of a layer. layers.py says where they lie.

A value is the best that the player to move can make of their gains minus the other's. Moves in the head
are element-wise along a block. For the moves in the tail, a *bundle* of up to LANES blocks is turned into a
*tile*, in which they lie side by side. The layers follow each other round one ring of values, and ring.py
sees that none is overwritten too soon. A block at the ring's end runs on past its capacity.
"""

# vector levels: v3 v4

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.game.kernels.layers import Head
    from cython.cimports.upsolve.runtime.primitives import (
        copy_items,
        finish_streaming,
        prefetch,
        prefetch_far,
        transpose,
    )
else:
    from upsolve.game.kernels.layers import Head
    from upsolve.runtime.primitives import copy_items, finish_streaming, prefetch, prefetch_far, transpose

Score = cy.fused_type(cy.int, cy.longlong)

LANES = cy.declare(cy.const[cy.int], 32)  # values worked on at once; blocks are padded to a multiple
SIDE = cy.declare(cy.const[cy.int], 8)  # of the square that `transpose` turns
AHEAD = cy.declare(cy.const[cy.int], 192)  # how many values ahead a source block is prefetched
FAR_MOVES = cy.declare(cy.const[cy.int], 4)  # the moves in the lowest rows of a head, which miss the cache
CACHED = cy.declare(cy.const[cy.int], 2_000_000)  # the values of a ring that is likely to stay in the cache
BUNDLE = LANES


def scratch_size(room: int, bundled: bool) -> int:
    """For blocks of up to `room` values: SIDE rows, some spare values and a tile; or else one row."""
    return (SIDE + LANES if bundled else 1) * room + LANES


def margin(room: int, bundled: bool) -> int:
    """The values that a ring has past its capacity: for its last block, and to keep prefetches in range."""
    return (1 + LANES if bundled else 1) * room + AHEAD + LANES


def fill(
    head: Head,
    first: cy.longlong,
    last: cy.longlong,
    ring: memoryview,
    capacity: cy.longlong,
    scratch: object,
) -> None:
    """Value the heads from rank `first` to `last` of the layer that `head` walks."""
    if ring.itemsize == 4:
        narrow: cy.int[::1] = ring
        narrow_scratch: cy.int[::1] = scratch
        with cy.nogil:
            while first < last:
                first += fill_bundle(head, first, last, narrow, capacity, narrow_scratch)
    else:
        wide: cy.longlong[::1] = ring
        wide_scratch: cy.longlong[::1] = scratch
        with cy.nogil:
            while first < last:
                first += fill_bundle(head, first, last, wide, capacity, wide_scratch)
    finish_streaming()


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def fill_bundle(
    head: Head,
    first: cy.longlong,
    last: cy.longlong,
    ring: Score[::1],
    capacity: cy.longlong,
    scratch: Score[::1],
) -> cy.Py_ssize_t:
    """Value a bundle of heads with equally many rows, from rank `first`, and return how many it had."""
    starts = cy.declare(cy.longlong[32])
    rooms = cy.declare(cy.Py_ssize_t[32])
    streaming: cy.bint = capacity > CACHED
    head.go_to(first)
    lanes: cy.Py_ssize_t = min(LANES, last - first, head.rows_end - first)
    if lanes < 3:  # too few to pay for a tile
        move_in_head(head, ring, capacity, scratch, 0, head.room)
        move_in_tails(head, ring, scratch, 0, 1)
        copy_items(scratch, 0, ring, head.start % capacity, head.room, streaming)
        return 1
    stride = head.room_at(first + lanes - 1)  # blocks grow with the rank
    tile = SIDE * stride + LANES
    lane: cy.Py_ssize_t
    for lane in range(lanes):
        head.go_to(first + lane)
        starts[lane], rooms[lane] = head.start % capacity, head.room
        move_in_head(head, ring, capacity, scratch, lane % SIDE * stride, stride)
        if lane % SIDE == SIDE - 1 or lane == lanes - 1:
            for square in range(stride // SIDE):
                tail = square * SIDE
                transpose(scratch, tail, stride, tile + tail * LANES + lane // SIDE * SIDE, LANES)
    # Spare lanes hold old values. They cannot overflow: no move lowers one, or raises it far past `never`.
    move_in_tails(head, ring, scratch, tile, LANES)
    for lane in range(lanes):
        if lane % SIDE == 0:
            for square in range(stride // SIDE):
                tail = square * SIDE
                transpose(scratch, tile + tail * LANES + lane, LANES, tail, stride)
        copy_items(scratch, lane % SIDE * stride, ring, starts[lane], rooms[lane], streaming)
    return lanes


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def move_in_head(
    head: Head,
    ring: Score[::1],
    capacity: cy.longlong,
    scratch: Score[::1],
    row: cy.Py_ssize_t,
    stride: cy.Py_ssize_t,
) -> cy.void:
    """Write the best move in the head or across the cut, for each tail, to a row of `stride` values."""
    narrow = cy.declare(cy.int[32])  # Cython has no arrays of a fused type
    wide = cy.declare(cy.longlong[32])
    best: cy.pointer[Score]
    if Score is cy.int:  # noqa: SIM108 (only a statement is resolved when compiling)
        best = narrow
    else:
        best = wide
    never: Score = head.board.never
    gain: Score
    lane: cy.Py_ssize_t
    head.find_moves(capacity)
    count, size, cross_tail = head.count, head.size, head.cross_tail
    # Where a whole part can cross, that is one more move. It may read a little too far, for the padding.
    head.sources[count], head.gains[count] = head.cross_source - cross_tail, head.cross_gain
    for part in range(head.room // LANES):  # no source block has less room than this one
        tail = part * LANES
        for lane in range(LANES):
            best[lane] = -never
        moves: cy.Py_ssize_t = count + (tail >= cross_tail)
        for move in range(moves):
            source, gain = head.sources[move] + tail, head.gains[move]
            for line in range(LANES // per_line(ring)):
                prefetch(cy.address(ring[source + AHEAD - line * per_line(ring)]))
            for lane in range(LANES):
                best[lane] = max(best[lane], gain - ring[source + lane])
        for lane in range(LANES):
            scratch[row + tail + lane] = best[lane]
    if cross_tail < size:  # the part before those; this may run on into the next row or the spare values
        source, gain = head.cross_source, head.cross_gain
        start = row + cross_tail
        for tail in range(LANES):
            scratch[start + tail] = max(scratch[start + tail], gain - ring[source + tail])
    elif not count:
        scratch[row + size - 1] = 0  # the board is full
    for tail in range(size, stride):
        scratch[row + tail] = never  # no move to a tail that does not fit is ever best


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def per_line(values: Score[::1]) -> cy.Py_ssize_t:
    """The values in a cache line."""
    return 16 if Score is cy.int else 8


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def move_in_tails(
    head: Head, ring: Score[::1], scratch: Score[::1], tile: cy.Py_ssize_t, lanes: cy.Py_ssize_t
) -> cy.void:
    """Finish blocks that lie side by side, so that one tail's move serves all. `head` has the longest."""
    narrow = cy.declare(cy.int[32])
    wide = cy.declare(cy.longlong[32])
    best: cy.pointer[Score]
    if Score is cy.int:  # noqa: SIM108
        best = narrow
    else:
        best = wide
    first, size = head.board.first_tail[head.rows], head.size
    lane: cy.Py_ssize_t
    move: cy.Py_ssize_t
    # The next bundle's far moves mostly lead to the blocks that follow this head's. Their prefetches
    # must stay in this loop: GCC drops a function that does nothing else.
    coming = cy.declare(cy.longlong[8])
    far: cy.Py_ssize_t = min(head.count, FAR_MOVES)
    for move in range(far):
        coming[move] = head.sources[move] + head.room + (size - 1) * LANES
    if head.cross_tail < size:
        coming[far] = head.cross_source + head.room + (size - 1) * LANES
        far += 1
    for tail in range(size - 1, -1, -1):
        if lanes > 1:  # this loop needs nothing from memory, so memory can work meanwhile
            for move in range(far):
                for line in range(LANES // per_line(ring)):
                    prefetch_far(cy.address(ring[coming[move] - tail * LANES + line * per_line(ring)]))
        for lane in range(lanes):
            best[lane] = scratch[tile + tail * lanes + lane]
        for move in range(head.board.first_move[first + tail], head.board.first_move[first + tail + 1]):
            target: cy.Py_ssize_t = head.board.moves[2 * move]
            if target < size:
                gain: Score = head.board.gains[head.board.moves[2 * move + 1]]
                for lane in range(lanes):
                    best[lane] = max(best[lane], gain - scratch[tile + target * lanes + lane])
        for lane in range(lanes):
            scratch[tile + tail * lanes + lane] = best[lane]
