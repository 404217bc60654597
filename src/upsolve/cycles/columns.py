"""A graph from two columns of names. Names that come in Arrow arrays stay in one, and are not converted."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any

from upsolve.cycles.cutter import check_size
from upsolve.cycles.graph import Graph, from_pairs
from upsolve.memory import filled, zeros


class ArrowNames(Sequence[Any]):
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
        import pyarrow

        chosen = positions if isinstance(positions, memoryview) else numpy.fromiter(positions, numpy.intp)
        sides = numpy.asarray(ends).reshape(-1, 2)[numpy.asarray(chosen)].T.copy()
        buffers = [[None, pyarrow.py_buffer(side)] for side in sides]
        indices = [pyarrow.Array.from_buffers(pyarrow.int32(), sides.shape[1], pair) for pair in buffers]
        return [self.array.take(side).to_pylist() for side in indices]

    def numbers_of(self, names: Iterable[Hashable]) -> dict[Any, int]:
        import pyarrow
        from pyarrow import compute

        texts = [name.encode(errors="surrogatepass") for name in names if isinstance(name, str)]
        offsets = filled("q", list(accumulate(map(len, texts), initial=0)))
        buffers = [None, pyarrow.py_buffer(offsets), pyarrow.py_buffer(b"".join(texts))]
        wanted = pyarrow.Array.from_buffers(pyarrow.large_string(), len(texts), buffers).cast(self.array.type)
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

    check_size(0, len(one))
    encoded = pyarrow.chunked_array(one.chunks + other.chunks).dictionary_encode()
    indices = [chunk.indices for chunk in encoded.chunks if len(chunk)]
    numbers = numpy.concatenate(
        [numpy.frombuffer(part.buffers()[1], numpy.int32, len(part), 4 * part.offset) for part in indices]
    )
    ends = zeros("i", len(numbers))
    numpy.asarray(ends)[0::2], numpy.asarray(ends)[1::2] = numbers.reshape(2, -1)
    names = ArrowNames(encoded.chunks[-1].dictionary)
    return Graph(ends=ends, order=len(names), names=names, protected=len(names))
