"""Graphs from NetworkX, igraph and SciPy. Every vertex is protected."""

from __future__ import annotations

from upsolve.cycles.graph import Graph, check_size
from upsolve.cycles.kernels.naming import copy_ends
from upsolve.cycles.kernels.symmetry import upper_triangle
from upsolve.cycles.readers.pairs import from_pairs
from upsolve.errors import InputError, quote
from upsolve.result import replace
from upsolve.runtime.memory import CollectorPaused, zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def from_networkx(network: Any, cost: str | None) -> Graph:
    options = {"keys": True} if network.is_multigraph() else {}
    with CollectorPaused():
        edges = [*iter(network.edges(data=cost or False, **options))]  # a view's length takes a pass
        pairs = edges if not options and not cost else [edge[:2] for edge in edges]
    graph = replace(
        from_pairs(pairs, list(network)),
        keys=[edge[2] for edge in edges] if options else None,
        direction="directed" if network.is_directed() else "undirected",
    )
    return graph if cost is None else _with_costs(graph, [edge[-1] if cost else None for edge in edges], cost)


def from_igraph(network: Any, cost: str | None) -> Graph:
    """Vertices are called by their `name` if they have one."""
    order = network.vcount()
    check_size(order, network.ecount())
    with CollectorPaused():
        edges = network.get_edgelist()
        ends = zeros("i", 2 * len(edges))
        valid = copy_ends(edges, order, ends)
        del edges  # before the collector can look at them
    names = network.vs["name"] if "name" in network.vertex_attributes() else None
    if not valid or (names is not None and len(names) != order):
        raise InputError("this graph changed while it was being read")
    direction: Any = "directed" if network.is_directed() else "undirected"
    graph = Graph(ends=ends, order=order, names=names, protected=order, direction=direction)
    if cost is None:
        return graph
    costs = network.es[cost] if cost in network.edge_attributes() else [None] * graph.size
    return _with_costs(graph, costs, cost)


def _with_costs(graph: Graph, costs: list[Any], name: str) -> Graph:
    for at, cost in enumerate(costs):
        if cost is None:
            raise InputError(f"edge {quote(graph.pairs([at])[0], 80)} has no {quote(name)}")
    return replace(graph, costs=costs)


def from_matrix(matrix: Any, cost: str | None) -> Graph:
    """The edges are the entries that are not 0, row by row; if it is symmetric, from the diagonal on."""
    shape = matrix.shape
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(f"an adjacency matrix is square, and this one has shape {shape}")
    if cost not in (None, "weight"):
        raise InputError(f"a matrix has no attribute {quote(cost)}: for its entries, pass costs='weight'")
    if matrix.format in ("csr", "csc") and (graph := _if_symmetric(matrix, shape[0], cost)):
        return graph
    check_size(shape[0], matrix.nnz)
    rows = matrix.copy()
    try:
        if rows.format in ("csr", "csc", "bsr"):
            rows.check_format()  # SciPy's own conversions trust the indices
    except ValueError as error:
        raise InputError(f"this matrix is damaged: {error}") from None
    rows = rows.tocsr()
    rows.sum_duplicates()
    rows.eliminate_zeros()
    if (rows.data != rows.data).any():
        raise InputError("this matrix has an entry that is NaN")
    return _if_symmetric(rows, shape[0], cost) or _as_directed(rows.tocoo(), cost)


def _if_symmetric(rows: Any, order: int, cost: str | None) -> Graph | None:
    """None unless the matrix is symmetric, and stored in order and without zeros."""
    import numpy

    values = rows.data
    size = len(values)
    check_size(order, size)
    starts, columns = rows.indptr.astype(numpy.int32), rows.indices.astype(numpy.int32)  # copies
    if len(starts) != order + 1 or len(columns) != size or numpy.count_nonzero(values) != size:
        return None
    ends, entries, mirrors = zeros("i", 2 * size), zeros("i", size), zeros("i", size)
    count = upper_triangle(starts, columns, zeros("i", order), ends, entries, mirrors)
    if count < 0:
        return None
    costs = values.take(entries[:count])
    if numpy.count_nonzero(costs != values.take(mirrors[:count])):
        return None
    return Graph(ends=ends[: 2 * count], order=order, protected=order, costs=costs if cost else None)


def _as_directed(entries: Any, cost: str | None) -> Graph:
    import numpy

    order, ends = entries.shape[0], zeros("i", 2 * entries.nnz)
    numpy.asarray(ends)[0::2], numpy.asarray(ends)[1::2] = entries.row, entries.col
    costs = entries.data if cost else None
    return Graph(ends=ends, order=order, protected=order, costs=costs, direction="directed")
