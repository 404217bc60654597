"""The API and its result."""

from __future__ import annotations

from upsolve.cycles.cutter import BATCH, Cutter
from upsolve.cycles.graph import Graph
from upsolve.cycles.readers.objects import as_graph
from upsolve.problem.drawable import Drawable
from upsolve.result import lazy
from upsolve.runtime.memory import CollectorPaused, zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Iterable
    from typing import Any


class Cut(Drawable):
    """Edges whose removal takes every protected vertex off every cycle, and disconnects nothing.

    No cut costs less than `lower_bound`, and `optimal` says that this one is proven cheapest. `costs` has
    each edge's cost as it was given; without them it is None, and every edge costs 1.
    """

    count: int
    cost: Any  # an int, a float or a Decimal, as the costs were
    lower_bound: Any
    optimal: bool = True
    interrupted: bool = False
    costs: tuple[Any, ...] | None = None
    graph: Graph
    _positions: memoryview
    _compared = ("_positions",)

    @lazy
    def _printed(self) -> tuple[str, ...]:  # type: ignore[override]
        if self.costs is None:
            return "count", "removed"
        return "count", "cost", "lower_bound", "optimal", "removed"

    @lazy
    def positions(self) -> tuple[int, ...]:
        """Where the removed edges are in the input, in rising order."""
        return tuple(self._positions.tolist())

    @lazy
    def removed(self) -> tuple[tuple[Hashable, ...], ...]:
        """The removed edges, as they were given."""
        with CollectorPaused():
            return self.graph.pairs(self._positions)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped the search for a cheapest cut. `cut` is the best that it had found."""

    def __init__(self, cut: Cut) -> None:
        super().__init__(cut)
        self.cut = cut


def solve(
    edges: Any,
    protected: Iterable[Hashable] | None = None,
    *,
    costs: Any = None,
    time_limit: float | None = 60,
    progress: Callable[[Any, Any], object] | None = None,
) -> Cut:
    """Remove the fewest edges so that no protected vertex lies on a cycle, in nearly linear time.

    `edges` are pairs of hashable vertices, an (m, 2) array, a NetworkX or igraph graph, a SciPy sparse
    matrix or a data frame. Parallel edges and self-loops are cycles.
    `protected=None` protects every vertex. Raises InputError for an edge that is no pair, and for a
    protected name that no edge has.

    With `costs`, a number for each edge or the name of an attribute or column, the cut of least total cost
    is sought instead, which is NP-hard. A cost of inf means never cut. `progress(lower_bound, cost)` is
    called as the gap closes. After `time_limit` seconds the best cut so far is returned, with `optimal`
    false; on Ctrl-C it is raised in an Interrupted.

    >>> solve([("A", "B"), ("B", "C"), ("C", "A")], protected={"A"})
    Cut(count=1, removed=(('C', 'A'),))
    >>> solve([("A", "B"), ("B", "C"), ("C", "A")], protected={"A"}, costs=[5, 2, 7])
    Cut(count=1, cost=2, lower_bound=2, optimal=True, removed=(('B', 'C'),))
    """
    named = isinstance(costs, str)
    graph = as_graph(edges, protected, cost=costs if named else None)
    if costs is None:
        return _fewest_edges(graph)
    from upsolve.cycles.least_cost.solve import cheapest_cut

    fields = cheapest_cut(graph, graph.costs if named else costs, time_limit, progress)
    cut = Cut(graph=graph, **fields)
    if cut.interrupted:
        raise Interrupted(cut)
    return cut


def _fewest_edges(graph: Graph) -> Cut:
    cutter = Cutter(graph.order, graph.size, graph.protected, keep="positions")
    scratch = zeros("i", min(2 * BATCH, len(graph.ends)))
    for start in range(0, len(graph.ends), 2 * BATCH):
        batch = graph.ends[start : start + 2 * BATCH]
        scratch[: len(batch)] = batch
        cutter.add(scratch[: len(batch)])
    count = cutter.finish()
    return Cut(count=count, cost=count, lower_bound=count, graph=graph, _positions=cutter.positions())
