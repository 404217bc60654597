"""Finds a first cut and bound at once, then shares the time among the blocks that are left in doubt."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator
from operator import call

import numpy as np

from upsolve.cycles.least_cost.block import Block
from upsolve.cycles.least_cost.reduce import Reduction, worth_reducing
from upsolve.cycles.least_cost.weighted import Array, WeightedGraph
from upsolve.runtime.threads import pipeline

MAX_BLOCK = 5 * 10**6  # edges; with more, steps would be too long for the time limit and for Ctrl-C
_ROUND = 50_000  # edges of the blocks that work at once; the same for any threads, so results are too


class Estimate:
    """In each block, the better of two greedy cuts, and a lower bound."""

    def __init__(self, graph: WeightedGraph) -> None:
        self.graph = graph
        self.cut, under = graph.greedy(graph.ranked(graph.guarded)), graph.underestimate()
        self.cost, self.lower_bound = graph.cost(self.cut), graph.cost(under)
        self.doubtful: Array = np.zeros(0, np.intp)  # the blocks where the two differ
        self.edges, self.sizes = self.doubtful, self.doubtful
        if self.cost == self.lower_bound:
            return
        self.edges, self.starts = graph.blocks()
        self.sizes = np.diff(self.starts, append=graph.size)
        other = graph.greedy(graph.dearest_first)
        costs, other_costs, self.bounds = map(self._by_block, (self.cut, other, under))
        better = self._edges_of(other_costs < costs)
        self.cut[better] = other[better]
        self.cost = graph.cost(self.cut)
        self.doubtful = self.bounds < np.minimum(costs, other_costs)

    def _by_block(self, cut: Array) -> Array:
        sums: Array = np.add.reduceat(np.where(cut, self.graph.costs, 0)[self.edges], self.starts)
        return sums

    def _edges_of(self, blocks: Array) -> Array:
        return self.edges.compress(np.repeat(blocks, self.sizes))

    def doubtful_edges(self) -> Array:
        return self._edges_of(self.doubtful)

    def blocks(self) -> Iterator[tuple[Array, Block]]:
        """Each doubtful block after its edges, smallest first."""
        blocks = np.flatnonzero(self.doubtful & (self.sizes <= MAX_BLOCK))
        for block in blocks[np.argsort(self.sizes[blocks], kind="stable")]:
            edges = self.edges[self.starts[block] :][: self.sizes[block]]
            yield edges, Block(self.graph.part(edges), self.cut[edges], int(self.bounds[block]))


class Planner:
    """`cut`, `cost` and `lower_bound` are valid wherever `steps` is stopped, by an exception too."""

    def __init__(self, graph: WeightedGraph, threads: int) -> None:
        self.graph, self._threads, self._first = graph, threads, Estimate(graph)
        self.cost, self.lower_bound = self._totals = self._first.cost, self._first.lower_bound
        self._reduced: tuple[Array, Reduction, Estimate] | None = None
        self._blocks: list[tuple[Array, Block]] = []

    def steps(self) -> Iterator[None]:
        yield
        rest, doubtful = self._first, self._first.doubtful_edges()
        if worth_reducing(self.graph, doubtful):
            rest = yield from self._reduce(doubtful)
            yield
        unfinished: deque[Block] = deque()
        for edges, block in rest.blocks():
            self._blocks.append((edges, block))
            yield
            yield from self._take_turn(block, unfinished)
        while unfinished:
            blocks, size = [], 0
            while unfinished and size < _ROUND:
                blocks.append(unfinished.popleft())
                size += blocks[-1].graph.size
            pipeline([task for block in blocks for task in block.tasks()], call, threads=self._threads)
            for block in blocks:
                yield from self._take_turn(block, unfinished)

    def _reduce(self, doubtful: Array) -> Generator[None, None, Estimate]:
        reduction = Reduction()
        yield from reduction.steps(self.graph, doubtful)
        settled = self._first.cut.copy()
        settled[doubtful], settled[reduction.cut] = False, True
        rest = Estimate(reduction.graph)
        self._reduced = settled, reduction, rest
        spent = self.graph.cost(settled)
        self._totals = spent + rest.cost, spent + rest.lower_bound
        self._account(0, 0)
        return rest

    def _take_turn(self, block: Block, unfinished: deque[Block]) -> Iterator[None]:
        cost, bound = block.cost, block.lower_bound
        for _ in block.turn():
            self._account(block.cost - cost, block.lower_bound - bound)
            cost, bound = block.cost, block.lower_bound
            yield
        if not block.finished:
            unfinished.append(block)

    def _account(self, cost_change: int, bound_change: int) -> None:
        self._totals = self._totals[0] + cost_change, self._totals[1] + bound_change
        self.cost, self.lower_bound = min(self.cost, self._totals[0]), max(self.lower_bound, self._totals[1])

    def cut(self) -> Array:
        """The best cut so far. None of its edges can be spared."""
        if self._reduced is None:
            return self._improved(self._first)
        settled, reduction, rest = self._reduced
        cut = settled.copy()
        bundles = np.flatnonzero(self._improved(rest)).tolist()
        cut[[member for bundle in bundles for member in reduction.members[bundle]]] = True
        return min(self.graph.greedy(self.graph.ranked(cut)), self._first.cut, key=self.graph.cost)

    def _improved(self, estimate: Estimate) -> Array:
        cut = estimate.cut.copy()
        for edges, block in self._blocks:
            cut[edges] = block.cut
        return cut
