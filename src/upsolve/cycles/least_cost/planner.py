"""Finds a first cut and bound at once, then shares the time among the blocks that are left in doubt."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator
from itertools import islice

import numpy as np

from upsolve.cycles.least_cost.polish import REGION, polished_steps
from upsolve.cycles.least_cost.reduce import Reduction
from upsolve.cycles.least_cost.search import Search
from upsolve.cycles.least_cost.weighted import Array, WeightedGraph

# Past these sizes, steps would be too long for the time limit and for Ctrl-C.
MAX_REDUCED = 10**6  # edges of the blocks in doubt
LARGEST_BLOCK = 10**5  # edges, after the reductions
_TURN = 100  # steps on one block before the next has its turn
_REGION_STEPS = 100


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

    def searches(self) -> Iterator[tuple[Array, Search]]:
        """The edges of each doubtful block and a search on them, smallest first."""
        blocks = np.flatnonzero(self.doubtful & (self.sizes <= LARGEST_BLOCK))
        for block in blocks[np.argsort(self.sizes[blocks], kind="stable")]:
            edges = self.edges[self.starts[block] :][: self.sizes[block]]
            yield edges, Search(self.graph.part(edges), self.cut[edges], int(self.bounds[block]))


class Planner:
    """`cut`, `cost` and `lower_bound` are valid wherever `steps` is stopped, by an exception too."""

    def __init__(self, graph: WeightedGraph, polish: bool = True) -> None:
        self.graph, self._polish, self._first = graph, polish, Estimate(graph)
        self.cost, self.lower_bound = self._first.cost, self._first.lower_bound
        self._reduced: tuple[Array, Reduction, Estimate] | None = None
        self.searches: list[tuple[Array, Search]] = []

    def steps(self) -> Iterator[None]:
        yield
        doubtful, reduction = self._first.doubtful_edges(), Reduction()
        if not 0 < len(doubtful) <= MAX_REDUCED:
            return
        yield from reduction.steps(self.graph, doubtful)
        settled = self._first.cut.copy()
        settled[doubtful], settled[reduction.cut] = False, True
        rest = Estimate(reduction.graph)
        self._reduced = settled, reduction, rest
        spent = self.graph.cost(settled)
        self._totals = spent + rest.cost, spent + rest.lower_bound
        self._account(0, 0)
        yield
        unfinished: deque[tuple[Search, Iterator[None]]] = deque()
        for edges, search in rest.searches():
            self.searches.append((edges, search))
            polish = self._polish and len(edges) > 2 * REGION
            unfinished.appendleft((search, polished_steps(search, _quick_cut) if polish else search.steps()))
            yield from self._take_turn(unfinished)
        while unfinished:
            yield from self._take_turn(unfinished)

    def _take_turn(self, unfinished: deque[tuple[Search, Iterator[None]]]) -> Iterator[None]:
        search, steps = unfinished.popleft()
        for _ in range(_TURN):
            cost, bound = search.best[0], search.lower_bound
            finished = next(steps, True)
            self._account(search.best[0] - cost, search.lower_bound - bound)
            yield
            if finished:
                return
        unfinished.append((search, steps))

    def _account(self, cost_change: int, bound_change: int) -> None:
        self._totals = self._totals[0] + cost_change, self._totals[1] + bound_change
        self.cost, self.lower_bound = min(self.cost, self._totals[0]), max(self.lower_bound, self._totals[1])

    def cut(self) -> Array:
        """The best cut so far. None of its edges can be spared."""
        if self._reduced is None:
            return self._first.cut
        settled, reduction, rest = self._reduced
        cut, small_cut = settled.copy(), rest.cut.copy()
        for edges, search in self.searches:
            small_cut[edges] = search.best[1]
        cut[[member for edge in np.flatnonzero(small_cut).tolist() for member in reduction.members[edge]]] = (
            True
        )
        return min(self.graph.greedy(self.graph.ranked(cut)), self._first.cut, key=self.graph.cost)


def _quick_cut(graph: WeightedGraph) -> Generator[None, None, Array]:
    planner = Planner(graph, polish=False)
    yield from islice(planner.steps(), _REGION_STEPS)
    return planner.cut()
