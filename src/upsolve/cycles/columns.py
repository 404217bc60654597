"""A graph from two columns of names. Names that come in Arrow arrays stay in one, and are not converted."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate

from upsolve.cycles.cutter import check_size
from upsolve.cycles.graph import Graph, from_pairs
from upsolve.errors import InputError
from upsolve.memory import amount, filled, require, zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_WORDS = 1 << 29  # of 8 bytes: keeps every size and place within the kernel's 32 bits


class ArrowNames(Sequence[str]):
    """Distinct strings. Arrays are made from buffers: to convert anything else, PyArrow imports pandas."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, vertex: Any) -> Any:
        return self.array[vertex].as_py()

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self.array), 1 << 14):
            yield from self.array.slice(start, 1 << 14).to_pylist()

    def at_ends(self, ends: memoryview, positions: Iterable[int]) -> list[list[str]]:
        """The first ends of the edges at `positions`, and the second ends."""
        import numpy

        chosen = positions if isinstance(positions, memoryview) else numpy.fromiter(positions, numpy.intp)
        sides = numpy.asarray(ends).reshape(-1, 2)[numpy.asarray(chosen)].T.copy()
        return [self.array.take(_as_indices(side)).to_pylist() for side in sides]

    def numbers_of(self, names: Iterable[Hashable]) -> dict[Any, int]:
        import pyarrow
        from pyarrow import compute

        texts = [name.encode(errors="surrogatepass") for name in names if isinstance(name, str)]
        offsets = filled("q", list(accumulate(map(len, texts), initial=0)))
        buffers = [None, pyarrow.py_buffer(offsets), pyarrow.py_buffer(b"".join(texts))]
        wanted = pyarrow.Array.from_buffers(pyarrow.large_string(), len(texts), buffers)
        found = compute.indices_nonzero(compute.is_in(self.array, wanted))
        return dict(zip(self.array.take(found).to_pylist(), found.to_pylist(), strict=True))


def numbers_of(graph: Graph, names: Iterable[Hashable]) -> dict[Any, int]:
    """The number of each of `names` that is a vertex's, and perhaps of others."""
    if isinstance(graph.names, ArrowNames):
        return graph.names.numbers_of(names)
    return {name: number for number, name in enumerate(graph.names or ())}


def from_columns(one: Any, other: Any) -> Graph:
    """Every vertex is protected. The columns are lists, or chunked arrays of strings without nulls."""
    if isinstance(one, list):
        return from_pairs(list(zip(one, other, strict=True)), None)
    import numpy
    import pyarrow

    from upsolve.cycles.kernels.interning import number_strings

    check_size(0, len(one))
    strings = pyarrow.concat_arrays([chunk.cast("large_string") for chunk in one.chunks + other.chunks])
    count, (_, offsets, text) = len(strings), strings.buffers()
    room = 2 * count + text.size // 8 + 1
    if room >= _MOST_WORDS:
        raise InputError(
            f"{len(one):,} edges with {amount(text.size)} of names are too many; number the vertices"
        )
    require(8 * room + 24 * count, f"the names of {len(one):,} edges")
    numbers, firsts, ends = zeros("i", count), zeros("i", count), zeros("i", count)
    order = number_strings(
        memoryview(text).cast("B"),
        memoryview(offsets).cast("B").cast("q")[strings.offset : strings.offset + count + 1],
        int.from_bytes(os.urandom(4)),  # so that no file can make every name collide
        zeros("Q", count + count // 4 + 1),
        zeros("Q", room),
        numbers,
        firsts,
    )
    numpy.asarray(ends)[0::2], numpy.asarray(ends)[1::2] = numpy.asarray(numbers).reshape(2, -1)
    names = ArrowNames(strings.take(_as_indices(firsts[:order])))
    return Graph(ends=ends, order=order, names=names, protected=order)


def _as_indices(numbers: Any) -> Any:
    import pyarrow

    return pyarrow.Array.from_buffers(pyarrow.int32(), len(numbers), [None, pyarrow.py_buffer(numbers)])
