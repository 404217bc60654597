"""Chooses the reader for whatever `solve` takes."""

from __future__ import annotations

from upsolve.cycles.graph import Graph
from upsolve.cycles.readers.pairs import from_array, from_pairs
from upsolve.errors import InputError, quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable, Iterable
    from typing import Any


def as_graph(edges: Any, protected: Iterable[Hashable] | None, cost: str | None = None) -> Graph:
    """`cost` names the edge attribute or the column that fills `costs`."""
    if isinstance(edges, Graph):
        return edges
    if isinstance(protected, str | bytes) or not (protected is None or hasattr(protected, "__iter__")):
        raise InputError(f"protected is a collection of vertices: for one, write {{{quote(protected)}}}")
    if not isinstance(edges, list | tuple):
        from upsolve.cycles.readers.libraries import from_library

        if graph := from_library(edges, protected, cost):
            return graph
    if cost is not None:
        raise InputError(f"these edges have no attribute {quote(cost)}: give one cost for each edge instead")
    if hasattr(edges, "__array__"):
        return from_array(edges, protected)
    if isinstance(edges, str | bytes) or not hasattr(edges, "__iter__"):
        raise InputError(f"edges should be pairs of vertices, an array or a graph, not {quote(edges)}")
    return from_pairs(list(edges), protected)
