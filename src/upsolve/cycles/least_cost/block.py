"""One block's best cut and bound, and the choice between the two methods that improve them."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from upsolve.cycles.least_cost.lagrangian import Lagrangian
from upsolve.cycles.least_cost.search import Search
from upsolve.cycles.least_cost.weighted import Array, WeightedGraph

# In edges. The search can finish a proof, but the Lagrangian closes most of a gap far sooner.
SMALL = 2500  # the search goes first, and then on beside the Lagrangian
MAX_SEARCHED = 10**5  # past this, its steps would be too long for the time limit and for Ctrl-C
_TURN = 100  # steps of the search before another block has its turn
_HEAD_START = 100_000  # steps times edges
_MIN_REVIEWS = 128  # before the Lagrangian is given up


class Block:
    """In each round call `tasks`, on any threads, and then run through `turn`."""

    def __init__(self, graph: WeightedGraph, cut: Array, lower_bound: int) -> None:
        self.graph, self.lower_bound = graph, lower_bound
        self.cut, self.cost = cut, graph.cost(cut)
        self._search = Search(graph, cut, lower_bound)
        self._search_steps = self._search.steps()
        self._lagrangian: Lagrangian | None = None
        self._stalled = False
        self._earlier_gap = self.cost - lower_bound

    @property
    def finished(self) -> bool:
        return self.lower_bound == self.cost or (self._stalled and self.graph.size > MAX_SEARCHED)

    def tasks(self) -> list[Callable[[], None]]:
        return [self._lagrangian.ascend, self._lagrangian.review] if self._lagrangian else []

    def turn(self) -> Iterator[None]:
        if self._lagrangian:
            self._exchange(self._lagrangian)
            yield
            if self.graph.size <= SMALL:
                yield from self._search_for(1)
        elif self._stalled:
            yield from self._search_for(_TURN)
        else:
            if self.graph.size <= SMALL:
                yield from self._search_for(min(_TURN, _HEAD_START // self.graph.size))
            if not self.finished:
                self._lagrangian = Lagrangian(self.graph, self.cut)
                yield

    def _exchange(self, lagrangian: Lagrangian) -> None:
        if not (review := lagrangian.exchange()):
            return
        self._search.offer(review.cut)
        self._improve(review.lower_bound)
        if lagrangian.reviews.bit_count() == 1:  # the work has doubled since the last look
            gap = self.cost - self.lower_bound
            if lagrangian.reviews >= _MIN_REVIEWS and 20 * gap > 19 * self._earlier_gap:
                self._lagrangian, self._stalled = None, True
            self._earlier_gap = gap

    def _search_for(self, steps: int) -> Iterator[None]:
        for _ in range(steps):
            if self.finished:
                return
            next(self._search_steps, None)
            self._improve(self._search.lower_bound)
            yield

    def _improve(self, lower_bound: int) -> None:
        self.cost, self.cut = self._search.best
        self.lower_bound = max(self.lower_bound, lower_bound)
        if self.lower_bound == self.cost:  # free their memory
            self._lagrangian, self._search_steps = None, iter(())
