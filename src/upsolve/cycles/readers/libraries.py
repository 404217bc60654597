"""Graphs from NetworkX, igraph, SciPy and data frames. A library that is not loaded cannot have made one."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Iterable
from typing import Any

from upsolve.cycles.cutter import check_size
from upsolve.cycles.graph import Graph
from upsolve.cycles.readers.pairs import directed, from_array, from_pairs, marks_of, unknown_vertex
from upsolve.errors import InputError, quote
from upsolve.result import replace
from upsolve.runtime.memory import CollectorPaused, zeros

Protected = Iterable[Hashable] | None


def from_library(edges: Any, protected: Protected, cost: str | None) -> Graph | None:
    if type(edges).__module__.startswith("networkx") and type(edges).__name__.startswith(("In", "Out")):
        raise directed("these edges are directed", "to ignore directions, pass graph.to_undirected()")
    for module, kind, convert in (
        ("networkx", "Graph", _from_networkx),
        ("igraph", "GraphBase", _from_igraph),
        ("scipy.sparse", "sparray", _from_matrix),
        ("scipy.sparse", "spmatrix", _from_matrix),
        ("pandas", "DataFrame", _from_frame),
        ("polars", "DataFrame", _from_frame),
        ("pyarrow", "Table", _from_frame),
        ("pyarrow", "RecordBatch", _from_frame),
    ):
        if isinstance(edges, getattr(sys.modules.get(module), kind, ())):
            with CollectorPaused():
                return convert(edges, protected, cost)
    return None


def _from_networkx(network: Any, protected: Protected, cost: str | None) -> Graph:
    if network.is_directed():
        raise directed("this graph is directed", "to ignore directions, pass graph.to_undirected()")
    options = {"keys": True} if network.is_multigraph() else {}
    edges = [*iter(network.edges(data=cost or False, **options))]  # a view's length takes a pass of its own
    pairs = edges if not options and not cost else [edge[:2] for edge in edges]
    keys = [edge[2] for edge in edges] if options else None
    graph = replace(from_pairs(pairs, protected, list(network)), keys=keys)
    return graph if cost is None else _with_costs(graph, [edge[-1] if cost else None for edge in edges], cost)


def _with_costs(graph: Graph, costs: list[Any], name: str) -> Graph:
    for at, cost in enumerate(costs):
        if cost is None:
            raise InputError(f"edge {quote(graph.pairs([at])[0], 80)} has no {quote(name)}")
    return replace(graph, costs=costs)


def _from_igraph(network: Any, protected: Protected, cost: str | None) -> Graph:
    """Vertices are called by their `name` if they have one. As in igraph, an index will also do."""
    from upsolve.cycles.kernels.naming import copy_ends

    if network.is_directed():
        raise directed(
            "this graph is directed", "to ignore directions, pass graph.as_undirected(mode='each')"
        )
    order, size = network.vcount(), network.ecount()
    check_size(order, size)
    ends = zeros("i", 2 * size)
    copy_ends(network.get_edgelist(), ends)
    names = network.vs["name"] if "name" in network.vertex_attributes() else None
    graph = Graph(ends=ends, order=order, names=names, protected=order)
    if protected is not None:
        graph = replace(graph, protected=_marks(protected, order, names))
    if cost is None:
        return graph
    return _with_costs(graph, network.es[cost] if cost in network.edge_attributes() else [None] * size, cost)


def _marks(protected: Iterable[Any], order: int, names: list[Any] | None = None) -> memoryview:
    """For vertices that are known by `names` or else by their numbers, all of them."""
    numbers: dict[Any, int] = {}
    for number, name in enumerate(names or ()):
        if isinstance(name, Hashable):
            numbers[name] = -1 if name in numbers else number
    marks = zeros("B", order)
    for vertex in protected.tolist() if hasattr(protected, "tolist") else protected:
        if isinstance(vertex, bool):
            raise InputError("protected lists the vertices themselves, and is not a mask")
        if isinstance(vertex, Hashable) and vertex in numbers:
            if numbers[vertex] < 0:
                raise InputError(f"several vertices are called {quote(vertex)}: protect one by its index")
            marks[numbers[vertex]] = 1
        elif hasattr(vertex, "__index__") and 0 <= vertex.__index__() < order:
            marks[vertex.__index__()] = 1
        else:
            raise unknown_vertex(vertex, names or ())
    return marks


def _from_matrix(matrix: Any, protected: Protected, cost: str | None) -> Graph:
    """The edges are the entries on and above the diagonal that are not 0, row by row."""
    import numpy

    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"an adjacency matrix is square, and this one has shape {matrix.shape}")
    if cost not in (None, "weight"):
        raise InputError(f"a matrix has no attribute {quote(cost)}: for its entries, pass costs='weight'")
    order = matrix.shape[0]
    check_size(order, matrix.nnz)
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    if (rows.data != rows.data).any():
        raise InputError("this matrix has an entry that is NaN")
    mirror = rows.T.tocsr()
    if not all(
        numpy.array_equal(getattr(rows, part), getattr(mirror, part))
        for part in ("indptr", "indices", "data")
    ):
        raise directed(
            "this matrix is not symmetric, so its graph is directed", "to ignore directions, pass A + A.T"
        )
    entries = rows.tocoo(copy=False)
    upper = numpy.flatnonzero(entries.row <= entries.col)
    ends = zeros("i", 2 * len(upper))
    numpy.asarray(ends)[0::2], numpy.asarray(ends)[1::2] = entries.row[upper], entries.col[upper]
    marks = order if protected is None else _marks(protected, order)
    return Graph(ends=ends, order=order, protected=marks, costs=entries.data[upper] if cost else None)


def _from_frame(frame: Any, protected: Protected, cost: str | None) -> Graph:
    import numpy

    from upsolve.cycles.readers.headings import usual_ends

    by_arrow = hasattr(frame, "num_rows")
    labels = list(frame.schema.names if by_arrow else frame.columns)
    if cost is not None and labels.count(cost) != 1:
        raise InputError(f"no one column is called {quote(cost)}: the columns are {quote(labels, 200)}")
    others = tuple(at for at, label in enumerate(labels) if cost is None or label != cost)
    choices: list[tuple[int, ...]] = [*usual_ends(list(map(str, labels)))] or [others]
    if len(choices) != 1 or len(choices[0]) != 2:
        raise InputError(
            f"the columns are {quote(labels, 200)}: pass a frame of just the two that are the ends"
        )

    def column(at: int) -> Any:
        cells = (
            frame.column(at) if by_arrow else frame.iloc[:, at] if hasattr(frame, "iloc") else frame[:, at]
        )
        missing = numpy.asarray(cells.isna() if hasattr(cells, "isna") else cells.is_null())
        if missing.any():
            raise InputError(f"row {missing.argmax()} of column {quote(labels[at])} is missing")
        return cells

    graph = _from_series(column(choices[0][0]), column(choices[0][1]), protected)
    return graph if cost is None else replace(graph, costs=_as_costs(column(labels.index(cost))))


def _as_list(cells: Any) -> list[Any]:
    return list(cells.to_pylist() if hasattr(cells, "to_pylist") else cells.to_list())


def _as_costs(cells: Any) -> Any:
    import numpy

    kind = str(cells.type if hasattr(cells, "to_pylist") else cells.dtype).lower()
    return numpy.array(cells) if kind.startswith(("float", "double")) else _as_list(cells)


def _from_series(one: Any, other: Any, protected: Protected) -> Graph:
    import numpy

    from upsolve.cycles.readers.columns import from_columns, numbers_of

    kinds = {str(side.type if hasattr(side, "to_pylist") else side.dtype).lower() for side in (one, other)}
    if kinds <= {"int8", "int16", "int32", "int64", "uint8", "uint16", "uint32"}:
        return from_array(numpy.stack([numpy.asarray(one), numpy.asarray(other)], axis=1), protected)
    pyarrow = sys.modules.get("pyarrow")
    if not (len(one) and pyarrow and kinds <= {"str", "string", "large_string", "string_view"}):
        return from_pairs(list(zip(_as_list(one), _as_list(other), strict=True)), protected)
    sides = [side.to_arrow() if hasattr(side, "to_arrow") else side for side in (one, other)]
    sides = [side if hasattr(side, "to_pylist") else pyarrow.array(side) for side in sides]
    graph = from_columns(*(pyarrow.chunked_array(getattr(side, "chunks", [side])) for side in sides))
    if protected is None:
        return graph
    numbers = numbers_of(graph, protected := list(protected))
    for vertex in protected:
        if not isinstance(vertex, str) or vertex not in numbers:
            raise unknown_vertex(vertex, graph.names or ())
    return replace(graph, protected=marks_of(protected, numbers, graph.order))
