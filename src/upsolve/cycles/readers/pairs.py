"""Graphs from pairs of vertices, in a list or an array."""

from __future__ import annotations

from upsolve.cycles.cutter import check_size
from upsolve.cycles.graph import Graph
from upsolve.errors import InputError, quote
from upsolve.result import replace
from upsolve.runtime.memory import zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable, Iterable, Mapping
    from typing import Any


def from_pairs(edges: list[Any], protected: Iterable[Hashable] | None, vertices: Any = None) -> Graph:
    """`vertices`, if given, are all that there are, the isolated ones too."""
    from upsolve.cycles.kernels.naming import number_ends

    check_size(0, len(edges))
    numbers: dict[Any, int] = {vertex: number for number, vertex in enumerate(vertices or ())}
    ends = zeros("i", 2 * len(edges))
    if (stop := number_ends(edges, numbers, ends)) < len(edges):
        raise InputError(f"edge {stop} is {quote(edges[stop])}, not a pair of hashable vertices without NaN")
    graph = Graph(ends=ends, order=len(numbers), names=list(numbers), protected=len(numbers))
    if protected is None:
        return graph
    # A list of edges cannot show an isolated vertex, so among numbered vertices any number will do.
    any_number = vertices is None and (not numbers or any(hasattr(name, "__index__") for name in numbers))
    return replace(graph, protected=marks_of(protected, numbers, graph.order, any_number))


def marks_of(
    protected: Iterable[Hashable], numbers: Mapping[Any, int], order: int, any_number: bool = False
) -> memoryview:
    marks = zeros("B", order)
    for vertex in protected:
        try:
            marks[numbers[vertex]] = 1
        except (KeyError, TypeError):
            if not (any_number and hasattr(vertex, "__index__")):
                raise unknown_vertex(vertex, numbers) from None
    return marks


def directed(what: str, remedy: str) -> InputError:
    return InputError(f"{what}, and cutting directed cycles is another problem, which is NP-hard; {remedy}")


def unknown_vertex(vertex: object, names: Iterable[Hashable]) -> InputError:
    from difflib import get_close_matches
    from itertools import islice

    spelled = {str(name).casefold(): name for name in islice(names, 100_000)}
    near = " or ".join(quote(spelled[name]) for name in get_close_matches(str(vertex).casefold(), spelled))
    hint = f"; did you mean {near}?" if near else ""
    return InputError(f"protected vertex {quote(vertex)} is not in the graph{hint}")


def from_array(edges: Any, protected: Iterable[Hashable] | None) -> Graph:
    import numpy

    array = numpy.asarray(edges)
    if array.shape != (0,) and (array.ndim != 2 or array.shape[1] != 2):
        raise InputError(f"an array of edges has shape (m, 2), not {array.shape}")
    check_size(0, len(array))
    if array.dtype.kind not in "iu" or not array.size:
        return from_pairs(array.tolist(), protected)
    if protected is not None and not isinstance(protected, numpy.ndarray):
        protected = list(protected)
        if not all(hasattr(kind, "__index__") for kind in set(map(type, protected))):
            return from_pairs(array.tolist(), protected)
    chosen = numpy.asarray(() if protected is None else protected)
    if chosen.dtype.kind == "b":
        raise InputError("protected lists the vertices themselves; for a mask, pass numpy.flatnonzero(mask)")
    if chosen.size and (chosen.dtype.kind not in "iu" or chosen.ndim != 1):
        return from_pairs(array.tolist(), protected)
    ends = zeros("i", array.size)
    numbered = numpy.frombuffer(ends, numpy.int32).reshape(array.shape)
    order, names = int(array.max()) + 1, None
    if array.min() >= 0 and order <= min(4 * array.size + 1024, 2**31 - 1):
        numbered[...] = array
        chosen = chosen[(chosen >= 0) & (chosen < order)].astype(numpy.intp)
    else:  # too sparse to index by
        unique, inverse = numpy.unique(array, return_inverse=True)
        numbered[...] = inverse.reshape(array.shape)
        order, names = len(unique), unique.tolist()
        wanted = set(chosen.tolist())
        chosen = numpy.array([name in wanted for name in names])
    if protected is None:
        return Graph(ends=ends, order=order, names=names, protected=order)
    marks = zeros("B", order)
    numpy.frombuffer(marks, numpy.uint8)[chosen] = 1
    return Graph(ends=ends, order=order, names=names, protected=marks)
