"""A graph from two columns of names."""

import os
from typing import Any

from upsolve.cycles.columns import ArrowNames, as_indices
from upsolve.cycles.graph import Graph, check_size
from upsolve.cycles.readers.pairs import from_pairs
from upsolve.errors import InputError
from upsolve.runtime.memory import amount, require, zeros

_MAX_WORDS = 1 << 29  # of 8 bytes: keeps every size and place within the kernel's 32 bits


def from_columns(one: Any, other: Any) -> Graph:
    """Every vertex is protected. The columns are lists, or chunked arrays of strings without nulls."""
    if isinstance(one, list):
        return from_pairs(list(zip(one, other, strict=True)))
    if not len(one):
        return from_pairs([])
    import numpy
    import pyarrow

    from upsolve.cycles.kernels.interning import number_strings

    check_size(0, len(one))
    strings = pyarrow.concat_arrays([chunk.cast("large_string") for chunk in one.chunks + other.chunks])
    count, (_, offsets, text) = len(strings), strings.buffers()
    room = 2 * count + text.size // 8 + 1
    if room >= _MAX_WORDS:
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
    names = ArrowNames(strings.take(as_indices(firsts[:order])))
    return Graph(ends=ends, order=order, names=names, protected=order)
