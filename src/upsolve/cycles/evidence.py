"""What an explanation of a cut needs: the cycle that an edge would close, and the count behind the bound."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy

from upsolve.cycles.kernels import forest
from upsolve.cycles.solver import Cut
from upsolve.runtime.memory import require, zeros

MAX_LOOKS = 3_000_000  # at edges, in all the searches together


class Cycle(NamedTuple):
    vertices: list[int]  # from one end of the removed edge to the other
    edges: list[int]  # the positions of those between them


class Census(NamedTuple):
    """The graph in which each connected group of unprotected vertices is merged into one."""

    edges: int
    protected: int
    groups: int
    components: int


class Remainder:
    """The graph without its cut."""

    def __init__(self, cut: Cut) -> None:
        self.graph = graph = cut.graph
        require(48 * graph.size + 16 * graph.order, f"explaining a cut of {graph.size:,} edges")
        self.ends = numpy.asarray(graph.ends, numpy.int32).reshape(-1, 2)
        self.kept = numpy.ones(graph.size, bool)
        self.kept[numpy.asarray(cut._positions)] = False
        # Every end of a kept edge, as its index in `graph.ends`, sorted by vertex.
        at = numpy.flatnonzero(self.kept.repeat(2))
        vertices = self.ends.ravel()[at].astype(numpy.int64)
        self._sorted = (numpy.sort(vertices << 32 | at) & 0xFFFFFFFF).data
        self._first = numpy.append(0, numpy.bincount(vertices, minlength=graph.order).cumsum()).data
        self.looks = MAX_LOOKS

    def neighbours(self, vertex: int) -> Iterator[int]:
        return (self.graph.ends[at ^ 1] for at in self._sorted[self._first[vertex] : self._first[vertex + 1]])

    def cycle(self, position: int) -> Cycle | None:
        """A shortest cycle that a removed edge would close; None once the searches have taken too long."""
        ends, first, by_vertex = self.graph.ends, self._first, self._sorted
        one, other = ends[2 * position], ends[2 * position + 1]
        if one == other:
            return Cycle([one], [])
        # A search from each end. A vertex maps to the index of the end that it was reached from.
        reached, fronts = ({one: -1}, {other: -1}), [[one], [other]]
        while self.looks > 0 and all(fronts):
            side = len(fronts[1]) < len(fronts[0])
            mine, theirs, fresh = reached[side], reached[not side], []
            for vertex in fronts[side]:
                self.looks -= first[vertex + 1] - first[vertex]
                for at in by_vertex[first[vertex] : first[vertex + 1]]:
                    if (neighbour := ends[at ^ 1]) not in mine:
                        mine[neighbour] = at
                        if neighbour in theirs:
                            return self._joined(neighbour, reached)
                        fresh.append(neighbour)
            fronts[side] = fresh
        return None

    def _joined(self, middle: int, reached: tuple[dict[int, int], ...]) -> Cycle:
        cycle = Cycle([middle], [])
        for came_from in reversed(reached):
            while (at := came_from[cycle.vertices[-1]]) >= 0:
                cycle.vertices.append(self.graph.ends[at])
                cycle.edges.append(at // 2)
            if came_from is reached[1]:
                cycle.vertices.reverse()
                cycle.edges.reverse()
        return Cycle(cycle.vertices[::-1], cycle.edges[::-1])

    def census(self) -> Census:
        """Vertices without an edge are not counted."""
        graph = self.graph
        if isinstance(graph.protected, int):
            protected = numpy.arange(graph.order) <= graph.protected
        else:
            protected = numpy.asarray(graph.protected, bool)
        present = numpy.zeros(graph.order, bool)
        present[self.ends] = True
        guarded = protected[self.ends[:, 0]] | protected[self.ends[:, 1]]
        drop = zeros("i", graph.order)
        inner, outer = (
            len(edges) - forest.join(drop, edges.ravel().data, zeros("i", 0)) if len(edges) else 0
            for edges in (self.ends[~guarded], self.ends[guarded])
        )
        vertices, guards = int(present.sum()), int((present & protected).sum())
        return Census(int(guarded.sum()), guards, vertices - guards - inner, vertices - inner - outer)
