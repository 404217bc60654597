"""The API and its result."""

from __future__ import annotations

from upsolve.cycles.cutter import BATCH, Cutter
from upsolve.cycles.graph import Graph, as_graph
from upsolve.memory import zeros
from upsolve.result import Result, lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable, Iterable
    from typing import Any


class Cut(Result):
    """Edges whose removal takes every protected vertex off every cycle, and disconnects nothing."""

    count: int
    graph: Graph
    _positions: memoryview
    _printed = ("count", "removed")
    _compared = ("_positions",)

    @lazy
    def positions(self) -> tuple[int, ...]:
        """Where the removed edges are in the input, in rising order."""
        return tuple(self._positions.tolist())

    @lazy
    def removed(self) -> tuple[tuple[Hashable, ...], ...]:
        """The removed edges, as they were given."""
        return self.graph.pairs(self._positions)


def solve(edges: Any, protected: Iterable[Hashable] | None = None) -> Cut:
    """Remove the fewest edges so that no protected vertex lies on a cycle, in nearly linear time.

    `edges` are pairs of hashable vertices, or an (m, 2) array. Parallel edges and self-loops are cycles.
    `protected=None` protects every vertex. Raises InputError for an edge that is no pair, and for a
    protected name that no edge has.

    >>> solve([("A", "B"), ("B", "C"), ("C", "A")], protected={"A"})
    Cut(count=1, removed=(('C', 'A'),))
    """
    graph = as_graph(edges, protected)
    cutter = Cutter(graph.order, graph.size, graph.protected, keep="positions")
    scratch = zeros("i", min(2 * BATCH, len(graph.ends)))
    for start in range(0, len(graph.ends), 2 * BATCH):
        batch = graph.ends[start : start + 2 * BATCH]
        scratch[: len(batch)] = batch
        cutter.add(scratch[: len(batch)])
    return Cut(count=cutter.finish(), graph=graph, _positions=cutter.positions())
