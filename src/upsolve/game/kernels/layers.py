"""Where each position's value lies, and where its moves lead.

A position is the number of stones in each row. The *cut* is a number for each row, which never falls from
one row to the next. The rows with more stones than their cut are the position's *head*, and the rest its
*tail*. Each head owns a *block* of values, one for each tail that fits under it. Tails are ranked with the
top row most significant, so those that fit are always the first so many. Hence:

- a move in the head maps a whole block onto the start of another;
- a move *across* the cut, which adds a row to the head, maps the end of a block onto the start of another;
- a move in the tail stays in the block, and is the same for all heads with as many rows.

A *layer* holds the heads with the same number of stones beyond the cut, so moves lead to the next layer.
Its heads are ordered by their rows, and then by their stones with the last row most significant. Those that
agree in the last row are a *group*. Heads are never listed: the heads of a group that follow a given one
are a sum of one count for each row, which turns a rank into a head and a move into a rank.
"""

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import check_signals
else:
    from upsolve.runtime.primitives import check_signals

LANES = cy.declare(cy.const[cy.int], 32)  # as in blocks.py


@cy.ccall
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def padded(size: cy.longlong) -> cy.longlong:
    """The room that a block takes."""
    return (size + LANES - 1) & -LANES


class Board:
    """The tables that all layers share. A head has from `fewest_rows` to `most_rows` rows, below 64."""

    def __init__(self, gains: memoryview, floor: memoryview, cut: object, ranks: object, never: int) -> None:
        """`gains` and `ranks` (see plan.py) go row after row. `never` is twice as large as any value."""
        self.gains, self.floor, self.cut, self.ranks, self.never = gains, floor, cut, ranks, never
        self.width = len(self.gains) // len(self.floor)
        self.fewest_rows = self.most_rows = 0
        while self.cut[self.most_rows] < self.width:
            self.fewest_rows += self.cut[self.most_rows] < self.floor[self.most_rows]
            self.most_rows += 1
        if not cy.compiled:
            self.first_tail = [0] * 65
            self.origin, self.stride, self.least_stones = [0] * 64, [0] * 64, [0] * 64
        # `ways(row, left, least)` is counts[origin[row] + left * stride[row] + least]. Row 0 has only zeros.
        self.counts_size = self.width + 3
        self.least_stones[0] = self.floor[0]
        for row in range(1, self.most_rows - 1):  # with room to look up a move that is not legal
            self.least_stones[row] = self.least_stones[row - 1] + self.floor[row]
            self.stride[row] = self.width + 3 - self.floor[row]
            self.origin[row] = self.counts_size - self.least_stones[row] * self.stride[row] - self.floor[row]
            self.counts_size += ((row + 1) * self.width + 2 - self.least_stones[row]) * self.stride[row]

    def count_heads(self, counts: object) -> None:
        """`counts` holds `counts_size` zeros."""
        self.counts = counts
        for row in range(1, self.most_rows - 1):
            for left in range(self.least_stones[row], (row + 1) * self.width + 1):
                line = self.origin[row] + left * self.stride[row]
                for stones in range(self.width, self.floor[row] - 1, -1):
                    exactly = self.ways(row - 1, left - stones, stones)
                    self.counts[line + stones] = self.counts[line + stones + 1] + exactly

    def ways(self, row: cy.Py_ssize_t, left: cy.Py_ssize_t, least: cy.Py_ssize_t) -> cy.longlong:
        """The ways to put `left` stones in rows 0 to `row`, with `least` or more in each."""
        if row < 0:
            return 1
        if not self.least_stones[row] <= left <= (row + 1) * self.width:
            return 0
        if row == 0:
            return least <= left
        return self.counts[self.origin[row] + left * self.stride[row] + max(least, self.floor[row])]

    def rank(self, row: cy.Py_ssize_t, stones: cy.Py_ssize_t) -> cy.longlong:
        return self.ranks[row * (self.width + 2) + stones]

    def block_size(self, rows: cy.Py_ssize_t, last: cy.Py_ssize_t) -> cy.longlong:
        """The tails under a head with so many rows, and `last` stones in the last of them."""
        return self.rank(rows, min(last, self.cut[rows]) + 1)

    def list_tail_moves(self, stones: cy.longlong[::1], first_move: object, moves: object) -> None:
        """Tail t under a head of r rows has the moves from `first_move[first_tail[r] + t]` to the next.

        Each is two items of `moves`: the tail that it leads to, and its cell. `stones` is scratch space.
        """
        self.first_move, self.moves = first_move, moves
        count: cy.Py_ssize_t = 0
        for top in range(self.fewest_rows, self.most_rows + 1):
            self.first_tail[top + 1] = self.first_tail[top] + self.block_size(top, self.width)
            lowest: cy.Py_ssize_t = top - 1
            for tail in range(self.block_size(top, self.width)):
                for row in range(lowest + 1, len(stones)):
                    stones[row] = self.floor[row]
                for row in range(top, len(stones)):
                    if stones[row] < (self.cut[top] if row == top else stones[row - 1]):
                        step = self.rank(row, stones[row] + 1) - self.rank(row, stones[row])
                        self.moves[2 * count] = tail + step
                        self.moves[2 * count + 1] = row * self.width + stones[row]
                        count += 1
                        lowest = row
                self.first_move[self.first_tail[top] + tail + 1] = count
                stones[max(lowest, top)] += 1  # count on, like an odometer
                if tail & 0xFFFFF == 0xFFFFF:
                    check_signals()


class Layer:
    """The heads with `beyond` stones beyond the cut. `base` values come before theirs in the sweep.

    Heads of r rows hold `stones[r]` stones. They make the groups from `first_group[r]` on, the first of
    which has `lowest[r]` stones in its last row. A group may be empty.
    """

    def __init__(self, board: Board, beyond: cy.Py_ssize_t, base: cy.longlong) -> None:
        self.board, self.base = board, base
        if not cy.compiled:
            self.stones, self.lowest, self.first_group = [0] * 64, [0] * 65, [0] * 66
        stones = beyond
        for rows in range(board.most_rows + 1):
            if rows:
                above = (rows - 1) * board.width
                lowest = max(board.floor[rows - 1], board.cut[rows - 1] + 1, stones - above)
                groups = max(min(board.width, stones // rows) + 1 - lowest, 0)
            else:  # the empty head counts as a full row
                lowest, groups = board.width, beyond == 0
            self.stones[rows], self.lowest[rows] = stones, lowest
            self.first_group[rows + 1] = self.first_group[rows] + (groups if rows >= board.fewest_rows else 0)
            stones += board.cut[rows]
        self.first_group[board.most_rows + 2] = total = self.first_group[board.most_rows + 1]
        self.heads_before = memoryview(bytearray(8 * total + 8)).cast("q")
        self.values_before = memoryview(bytearray(8 * total + 8)).cast("q")
        self.heads = self.size = 0
        for rows in range(board.most_rows + 1):
            for group in range(self.first_group[rows], self.first_group[rows + 1]):
                last = self.lowest[rows] + group - self.first_group[rows]
                heads = board.ways(rows - 2, self.stones[rows] - last, last)
                self.heads += heads
                self.size += heads * padded(board.block_size(rows, last))
                self.heads_before[group + 1], self.values_before[group + 1] = self.heads, self.size

    def start(self, rows: cy.Py_ssize_t, last: cy.Py_ssize_t) -> cy.longlong:
        """The values before a group, which need not be in this layer."""
        group = self.first_group[rows] + max(last - self.lowest[rows], 0)
        return self.base + self.values_before[min(group, self.first_group[rows + 1])]

    def block_of(self, head: list[int]) -> int:
        """The values before the block of a head in this layer."""
        rows: cy.Py_ssize_t = len(head)
        last: cy.Py_ssize_t = head[rows - 1] if rows else self.board.width
        following = sum(
            [self.board.ways(row, sum(head[: row + 1]), head[row] + 1) for row in range(rows - 1)]
        )
        return self.start(rows, last + 1) - (following + 1) * padded(self.board.block_size(rows, last))

    def reach(self, later: Layer) -> int:
        """How far back from its own end a block may look for its moves."""
        farthest: cy.longlong = 0
        for rows in range(self.board.most_rows + 1):
            for group in range(self.first_group[rows + 1] - self.first_group[rows]):
                last = self.lowest[rows] + group
                farthest = max(farthest, self.start(rows, last + 1) - later.start(rows, last))
        return farthest

    def stretches(self, later: Layer, values: cy.longlong) -> list[tuple[int, ...]]:
        """Cut the layer into runs of whole bundles (see blocks.py), each the first to reach `values` values.

        For each, gives the range of its heads, of its values, and of the values that it reads.
        """
        found: list[tuple[int, ...]] = []
        head: Head = Head(self, later)
        stop: cy.longlong = 0
        while stop < self.heads:
            head.go_to(stop)
            first, start, read_start = stop, head.start, later.start(head.rows, head.last)
            while True:
                stop = min(stop + LANES, head.rows_end)
                head.go_to(stop - 1)
                if stop == self.heads or head.start + head.room - start >= values:
                    break
                head.go_to(stop)
            read_stop = later.start(head.rows + 1, self.board.cut[head.rows] + 2)
            found.append((first, stop, start, head.start + head.room, read_start, read_stop))
        return found


class Head:
    """Walks forwards through a layer. A place is the number of values before it in the sweep.

    The block has `size` values from `start`. The heads with as many rows end at rank `rows_end`.
    """

    def __init__(self, layer: Layer, later: Layer) -> None:
        self.board, self.layer, self.later = layer.board, layer, later
        self.group = self.rows = self.cross_source = self.cross_gain = 0
        self.resume = False  # whether `stones` holds an earlier head of this group
        if not cy.compiled:
            self.stones, self.sources, self.gains = [0] * 64, [0] * 64, [0] * 64

    def go_to(self, rank: cy.longlong) -> cy.void:
        while self.layer.heads_before[self.group + 1] <= rank:
            self.group += 1
            self.resume = False
        while self.layer.first_group[self.rows + 1] <= self.group:
            self.rows += 1
        self.rank, self.rows_end = rank, self.layer.heads_before[self.layer.first_group[self.rows + 1]]
        self.last = self.layer.lowest[self.rows] + self.group - self.layer.first_group[self.rows]
        self.size = self.board.block_size(self.rows, self.last)
        self.room = padded(self.size)
        earlier = rank - self.layer.heads_before[self.group]
        self.start = self.layer.base + self.layer.values_before[self.group] + earlier * self.room

    def room_at(self, rank: cy.longlong) -> cy.Py_ssize_t:
        """The room of a head that is still to come, and has as many rows as this one."""
        ahead: cy.Py_ssize_t = 0
        while self.layer.heads_before[self.group + ahead + 1] <= rank:
            ahead += 1
        return padded(self.board.block_size(self.rows, self.last + ahead))

    def find_moves(self, capacity: cy.longlong) -> cy.void:
        """The head has `count` moves, each with a source and a gain. Tails from `cross_tail` on cross.

        Sources are places in a ring of `capacity` values, which holds the later layer in less than two laps.
        """
        rows, cut = self.rows, self.board.cut[self.rows]
        self.count, self.cross_tail = 0, self.size
        if self.last > cut:  # the heads that can cross are the last ones, and lead to one group, in order
            room = padded(self.board.block_size(rows + 1, cut + 1))
            self.cross_source = (
                self.later.start(rows + 1, cut + 2) - (self.rows_end - self.rank) * room
            ) % capacity
            self.cross_tail = self.board.rank(rows, cut)
            self.cross_gain = self.board.gains[rows * self.board.width + cut]
        if rows:
            self.find_head_moves()
        lap = self.later.base - self.later.base % capacity
        for move in range(self.count):
            source = self.sources[move] - lap
            self.sources[move] = source - capacity if source >= capacity else source

    def find_head_moves(self) -> cy.void:
        """From the last row up. A move is written down first, and counted if the row above allows it."""
        rows, below, width = self.rows, self.last, self.board.width
        following = self.layer.heads_before[self.group + 1] - 1 - self.rank
        room = padded(self.board.block_size(rows, below + 1))
        self.sources[0] = self.later.start(rows, below + 2) - (following + 1) * room
        self.gains[0] = self.board.gains[(rows - 1) * width + below]
        end = self.later.start(rows, below + 1)
        left, resume = self.layer.stones[rows] - below, self.resume
        passed: cy.longlong = 0  # what the rows below add to `following` after a move above them
        count: cy.Py_ssize_t = 0
        for row in range(rows - 2, -1, -1):
            # Until a row differs from the head before, the search goes on from there.
            here = self.stones[row] if resume else max(below, self.board.floor[row], left - row * width)
            line = self.board.origin[row] + left * self.board.stride[row] + 1
            while self.board.counts[line + here] > following:
                here, resume = here + 1, False
            following -= self.board.counts[line + here]
            count += here > below
            line += self.board.stride[row]
            after_move = passed + self.board.counts[line + here + 1] + following
            self.sources[count] = end - (after_move + 1) * self.room
            self.gains[count] = self.board.gains[row * width + here]
            passed += self.board.counts[line + here]
            self.stones[row] = below = here
            left -= here
        self.count, self.resume = count + (width > below), True
