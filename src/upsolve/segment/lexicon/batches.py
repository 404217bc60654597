"""Many texts on all cores."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from upsolve.errors import InputError, quote
from upsolve.runtime.memory import CollectorPaused
from upsolve.runtime.threads import pipeline
from upsolve.segment.kernels.splitter import Splitter

_LETTERS = 1 << 16  # in one task


def _parts(splitter: Splitter, texts: Iterable[str], form: str, threads: int) -> list[Any]:
    parts: list[Any] = []
    pipeline(_tasks(texts), lambda task: splitter.batch(task, form), parts.append, threads=threads)
    return parts


def as_lists(splitter: Splitter, texts: Iterable[str], form: str, threads: int) -> list[Any]:
    with CollectorPaused():
        return list(chain.from_iterable(_parts(splitter, texts, form, threads)))


def as_arrays(splitter: Splitter, texts: Iterable[str], threads: int) -> tuple[Any, Any]:
    import numpy

    ids, offsets = [numpy.zeros(0, numpy.int32)], [numpy.zeros(1, numpy.int64)]
    for found, ends in _parts(splitter, texts, "flat", threads):
        ids.append(numpy.asarray(found))
        offsets.append(numpy.asarray(ends) + offsets[-1][-1])
    return numpy.concatenate(ids), numpy.concatenate(offsets)


def _tasks(texts: Iterable[str]) -> Iterator[list[Any]]:
    if isinstance(texts, str | bytes) or not hasattr(texts, "__iter__"):
        raise InputError(f"a batch is a list of strings, not {quote(texts)}")
    remaining, count = iter(texts), 8
    while task := list(islice(remaining, count)):
        try:
            letters = sum(map(len, task))
        except TypeError:
            letters = 0  # the splitter names the one that is no string
        count = max(1, min(len(task) * _LETTERS // (letters + 1), 4 * count, 2048))
        yield task
