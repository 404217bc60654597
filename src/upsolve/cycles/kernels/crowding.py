"""Finds sets of vertices whose edges weigh more than a tree on them could: the pebble game, in fractions.

Each edge's weight is shared out between its two ends, and no vertex carries more than one whole. An edge
of weight w fits if its ends can be left 1 + w to spare, by passing load on to neighbours. If they cannot,
the vertices that the load could reach are full, and so are a crowded set. Darts are as in structure.py.
"""

from __future__ import annotations

import cython as cy

from upsolve.runtime.memory import zeros


@cy.final
@cy.cclass
class Loads:
    ends: cy.const[cy.int][::1]
    first: cy.const[cy.int][::1]
    darts: cy.const[cy.int][::1]
    whole: cy.int
    load: cy.int[::1]  # of each dart, on its own end
    carried: cy.int[::1]
    arrival: cy.int[::1]
    seen: cy.uchar[::1]
    reached: cy.int[::1]  # the `count` vertices that are seen, each once
    count: cy.int
    steps = cy.declare(cy.longlong, visibility="readonly")

    def __init__(self, ends: object, first: object, darts: object, whole: int, seen: object) -> None:
        """For a graph with no self-loop. `seen` starts as zeros, and will mark each crowded set in turn."""
        self.ends, self.first, self.darts, self.whole, self.seen = ends, first, darts, whole, seen
        order = len(self.seen)
        self.load = zeros("i", len(self.ends))
        self.carried, self.arrival, self.reached = zeros("i", order), zeros("i", order), zeros("i", order)
        self.count = self.steps = 0

    @cy.cfunc
    @cy.exceptval(check=False)
    def see(self, vertex: cy.int, dart: cy.int) -> cy.void:
        self.seen[vertex], self.arrival[vertex], self.reached[self.count] = 1, dart, vertex
        self.count += 1

    @cy.cfunc
    @cy.exceptval(check=False)
    def find_room(self, one: cy.int, other: cy.int) -> cy.int:
        """The nearest vertex that can take load from these two, or -1."""
        for at in range(self.count):
            self.seen[self.reached[at]] = 0
        self.steps += self.count
        self.count = 0
        self.see(one, -1)
        self.see(other, -1)
        done: cy.int = 0
        while done < self.count:
            vertex = self.reached[done]
            done += 1
            for at in range(self.first[vertex], self.first[vertex + 1]):
                dart = self.darts[at]
                neighbour = self.ends[dart ^ 1]
                if self.load[dart] and not self.seen[neighbour]:
                    self.see(neighbour, dart)
                    if self.carried[neighbour] < self.whole:
                        return neighbour
        return -1

    @cy.cfunc
    @cy.exceptval(check=False)
    def pass_load_to(self, taker: cy.int) -> cy.void:
        amount: cy.int = self.whole - self.carried[taker]
        vertex = taker
        while self.arrival[vertex] >= 0:
            amount = min(amount, self.load[self.arrival[vertex]])
            vertex = self.ends[self.arrival[vertex]]
        self.carried[vertex] -= amount
        self.carried[taker] += amount
        while self.arrival[taker] >= 0:
            self.load[self.arrival[taker]] -= amount
            self.load[self.arrival[taker] ^ 1] += amount
            taker = self.ends[self.arrival[taker]]

    def add(
        self,
        edges: cy.const[cy.Py_ssize_t][::1],
        weights: cy.const[cy.int][::1],
        slight: cy.int,
        most_steps: cy.longlong,
    ) -> int:
        """Add as much of each edge as fits. Returns the index of the first with over `slight` left, or -1."""
        for at in range(len(edges)):
            edge = edges[at]
            one, other = self.ends[2 * edge], self.ends[2 * edge + 1]
            while self.carried[one] + self.carried[other] + weights[edge] > self.whole:
                if self.steps > most_steps:
                    return -1
                taker = self.find_room(one, other)
                if taker < 0:
                    break
                self.pass_load_to(taker)
            fits: cy.int = max(0, min(weights[edge], self.whole - self.carried[one] - self.carried[other]))
            self.load[2 * edge] = fits
            self.carried[one] += fits
            if weights[edge] - fits > slight:
                return at
        return -1
