"""Paths through a text's lattice other than the cheapest: the next cheapest in turn, or one at random.

The edges into position p are those from `bounds[p]` to `bounds[p + 1]`, and each starts at a position that
can be reached. A cost is a pair, a whole number and a float, of which one is always 0.

A *record* is a path from the start: `links[3 * r]` is its last edge, `links[3 * r + 1]` the record before
that edge, and `links[3 * r + 2]` the next cheapest path to the same position. Record 0 is the empty path.

The order comes from the recursive enumeration algorithm of Jiménez and Marzal. Each edge has a *head*: the
cheapest path to its start that it has not yet extended. A position's next path extends the best head.
"""

from __future__ import annotations

import cython as cy

from upsolve.runtime.memory import grown, require, zeros

if cy.compiled:
    from cython.cimports.libc.math import exp, log
    from cython.cimports.upsolve.runtime.primitives import check_signals
else:
    from math import exp, log

    from upsolve.runtime.primitives import check_signals

NONE = cy.declare(cy.const[cy.int], -1)  # there is no such record
NOT_YET = cy.declare(cy.const[cy.int], -2)  # it has not been looked for
INFINITY = cy.declare(cy.double, float("inf"))

# SplitMix64, so that a seed gives the same draws on every machine.
ALL_BITS = cy.declare(cy.ulonglong, int("F" * 16, 16))
GOLDEN = cy.declare(cy.ulonglong, int("9E3779B97F4A7C15", 16))
FIRST_MIXER = cy.declare(cy.ulonglong, int("BF58476D1CE4E5B9", 16))
SECOND_MIXER = cy.declare(cy.ulonglong, int("94D049BB133111EB", 16))


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
@cy.overflowcheck(False)
def mixed(bits: cy.ulonglong) -> cy.ulonglong:
    bits = (bits ^ bits >> 30) * FIRST_MIXER & ALL_BITS
    bits = (bits ^ bits >> 27) * SECOND_MIXER & ALL_BITS
    return bits ^ bits >> 31


@cy.cfunc
def enlarged(arrays: dict, name: str, count: cy.Py_ssize_t) -> object:
    arrays[name] = grown(arrays[name], count)
    return arrays[name]


class Paths:
    """Call `begin`; then for each position from 1, `add_edge` for each edge into it, and `close`."""

    def __init__(self) -> None:
        self.arrays = {name: zeros("i", 0) for name in ("starts", "words")}
        self.arrays |= {name: zeros("q", 0) for name in ("whole", "heads", "links", "whole_totals")}
        self.arrays |= {name: zeros("d", 0) for name in ("floats", "float_totals")}
        self.bounds, self.starts, self.whole_totals = zeros("q", 0), zeros("i", 0), zeros("q", 0)
        self.size = self.edges = self.records = self.state = 0

    def begin(self, size: cy.Py_ssize_t) -> cy.int:
        if size + 2 > len(self.bounds):
            with cy.gil:
                require(48 * size, f"the lattice of {size:,} letters")
                self.bounds, self.lasts = zeros("q", 2 * size + 64), zeros("q", 2 * size + 64)
                self.weights = zeros("d", 2 * size + 64)
        self.size, self.edges, self.records = size, 0, 0
        self.lasts[0] = self.add_record(NONE, NONE)
        self.links[2] = NONE
        return 0

    def add_edge(self, start: cy.Py_ssize_t, word: cy.int, whole: cy.longlong, cost: cy.double) -> cy.int:
        edge = self.edges
        if edge == len(self.starts):
            with cy.gil:
                require(64 * edge, f"a lattice of over {edge:,} edges")
                self.starts = enlarged(self.arrays, "starts", 2 * edge + 256)
                self.words = enlarged(self.arrays, "words", 2 * edge + 256)
                self.whole = enlarged(self.arrays, "whole", 2 * edge + 256)
                self.floats = enlarged(self.arrays, "floats", 2 * edge + 256)
                self.heads = enlarged(self.arrays, "heads", 2 * edge + 256)
        self.starts[edge], self.words[edge], self.whole[edge], self.floats[edge] = start, word, whole, cost
        self.heads[edge] = self.lasts[start]
        self.edges += 1
        return 0

    def close(self, end: cy.Py_ssize_t, winner: cy.Py_ssize_t) -> cy.int:
        """Record the cheapest path to `end`. If an edge starts at `winner`, that one wins the tie."""
        self.bounds[end + 1] = self.edges
        chosen: cy.Py_ssize_t = NONE
        for edge in range(self.bounds[end], self.edges):
            chosen = edge if self.starts[edge] == winner else chosen
        if chosen == NONE:
            chosen = self.cheapest_edge(end)
        self.lasts[end] = NONE if chosen == NONE else self.add_record(chosen, self.heads[chosen])
        if end & 0xFFFF == 0:
            check_signals()
        return 0

    def add_record(self, edge: cy.Py_ssize_t, before: cy.Py_ssize_t) -> cy.int:
        record = self.records
        if record == len(self.whole_totals):
            with cy.gil:
                if record >= 1 << 29:
                    raise MemoryError("too many paths")
                require(80 * record, f"over {record:,} paths")
                self.links = enlarged(self.arrays, "links", 3 * (2 * record + 256))
                self.whole_totals = enlarged(self.arrays, "whole_totals", 2 * record + 256)
                self.float_totals = enlarged(self.arrays, "float_totals", 2 * record + 256)
        self.links[3 * record], self.links[3 * record + 1], self.links[3 * record + 2] = edge, before, NOT_YET
        self.whole_totals[record] = self.whole_totals[before] + self.whole[edge] if record else 0
        self.float_totals[record] = self.float_totals[before] + self.floats[edge] if record else 0
        self.records += 1
        return record

    def cheapest_edge(self, end: cy.Py_ssize_t) -> cy.Py_ssize_t:
        """The edge into `end` that extends its head most cheaply; NONE if no edge has a head left."""
        chosen: cy.Py_ssize_t = NONE
        least_whole: cy.longlong = 0
        least: cy.double = INFINITY
        for edge in range(self.bounds[end], self.bounds[end + 1]):
            head = self.heads[edge]
            if head != NONE:
                whole, cost = (
                    self.whole_totals[head] + self.whole[edge],
                    self.float_totals[head] + self.floats[edge],
                )
                if cost < least or whole < least_whole:
                    chosen, least_whole, least = edge, whole, cost
        return chosen

    def following(self, record: cy.Py_ssize_t, stack: cy.int[::1]) -> cy.Py_ssize_t:
        """The path to the end that comes after this one, the latest; or NONE. `stack` has `size` items."""
        depth: cy.Py_ssize_t = 0
        end, earlier = self.size, record
        while self.links[3 * earlier + 2] == NOT_YET:  # so it is the last one found to its position
            stack[depth] = end
            end, earlier, depth = self.starts[self.links[3 * earlier]], self.links[3 * earlier + 1], depth + 1
        while depth:
            depth -= 1
            end = stack[depth]
            last = self.lasts[end]
            used = self.links[3 * last]
            self.heads[used] = self.links[3 * self.heads[used] + 2]
            edge = self.cheapest_edge(end)
            self.lasts[end] = NONE if edge == NONE else self.add_record(edge, self.heads[edge])
            self.links[3 * last + 2] = self.lasts[end]
        return self.links[3 * record + 2]

    def trace(self, record: cy.Py_ssize_t, trail: cy.int[::1]) -> cy.Py_ssize_t:
        """Fill a trail (see pieces.py) with a path to the end, and return its steps."""
        steps: cy.Py_ssize_t = 0
        trail[0] = self.size
        while record:
            edge = self.links[3 * record]
            trail[2 * steps + 1], trail[2 * steps + 2] = self.words[edge], self.starts[edge]
            record, steps = self.links[3 * record + 1], steps + 1
        return steps

    @cy.overflowcheck(False)
    def seed(self, seed: cy.ulonglong, stream: cy.Py_ssize_t) -> cy.void:
        """Each text of a batch has a stream of its own, so that the draws do not depend on the threads."""
        self.state = mixed(mixed(seed) + cy.cast(cy.ulonglong, stream) & ALL_BITS)

    @cy.overflowcheck(False)
    def uniform(self) -> cy.double:
        self.state = self.state + GOLDEN & ALL_BITS
        return (mixed(self.state) >> 11) / 9007199254740992.0

    def log_weight(self, edge: cy.Py_ssize_t, end: cy.Py_ssize_t, alpha: cy.double) -> cy.double:
        """Of all the paths that end with an edge, where the cheapest path to `end` weighs 1."""
        before, cheapest = self.heads[edge], self.lasts[end]
        whole: cy.longlong = self.whole_totals[before] + self.whole[edge] - self.whole_totals[cheapest]
        extra: cy.double = self.float_totals[before] + self.floats[edge] - self.float_totals[cheapest] + whole
        return self.weights[self.starts[edge]] - alpha * max(extra, 0.0)

    def draw(self, alpha: cy.double, stack: cy.int[::1]) -> cy.Py_ssize_t:
        """A record of a path to the end, which can be reached, drawn in proportion to exp(-alpha * cost).

        `weights[p]` is the logarithm of the weight of all the paths to p. `stack` has `size` items.
        """
        self.weights[0] = 0
        for end in range(1, self.size + 1):
            first, last = self.bounds[end], self.bounds[end + 1]
            most: cy.double = 0
            total: cy.double = 0
            for edge in range(first, last):
                most = max(most, self.log_weight(edge, end, alpha))
            for edge in range(first, last if last > first + 1 else first):
                total += exp(self.log_weight(edge, end, alpha) - most)
            self.weights[end] = most + log(total) if total else most
        depth: cy.Py_ssize_t = 0
        end = self.size
        while end:
            edge = self.bounds[end]
            left: cy.double = self.uniform()
            while edge + 1 < self.bounds[end + 1]:
                left -= exp(self.log_weight(edge, end, alpha) - self.weights[end])
                if left < 0:
                    break
                edge += 1
            stack[depth], self.lasts[end] = end, edge  # its cheapest path is needed no more
            end, depth = self.starts[edge], depth + 1
        record: cy.Py_ssize_t = 0
        while depth:
            depth -= 1
            record = self.add_record(self.lasts[stack[depth]], record)
        return record
