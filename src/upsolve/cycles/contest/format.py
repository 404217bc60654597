"""The contest's input and output."""

from __future__ import annotations

from upsolve.cycles.cutter import Cutter, check_size
from upsolve.cycles.graph import Graph
from upsolve.cycles.kernels import forest
from upsolve.errors import InputError, counted
from upsolve.formats.integers import Block, Integers, pairs_as_text
from upsolve.problem.solution import Solution
from upsolve.runtime.memory import zeros
from upsolve.runtime.threads import pipeline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from upsolve.cycles.solver import Cut
    from upsolve.formats.source import Source

    Parsed = tuple[Block, memoryview, int]  # and its vertices from index 1, and how many are in range


class _Reader:
    """Parses blocks on several threads, and hands their edges on in order."""

    def __init__(self, source: Source) -> None:
        self.integers = integers = Integers(source)
        self.vertices, self.edges, self.protected = integers.header("n m k")
        try:
            if min(self.vertices, self.edges) < 0:
                raise InputError(f"n and m cannot be negative, and here are {self.vertices} and {self.edges}")
            if not 0 <= self.protected <= self.vertices:
                raise InputError(f"k is {self.protected}, but must be from 0 to n = {self.vertices}")
            check_size(self.vertices, self.edges)
        except InputError as error:
            raise integers.error(error.cause) from None
        self.ends_seen = self.odd_end = 0
        self.spare: list[tuple[memoryview, memoryview]] = []

    def feed(self, take: Callable[[memoryview], object], threads: int) -> None:
        integers, self.take = self.integers, take
        self._pass_on(*self._narrowed(integers.block.values[integers.used :], zeros("i", 0)))
        pipeline(integers.unparsed, self._parse, self._finish, threads=threads)
        integers.check_token()
        if self.ends_seen < 2 * self.edges:
            seen = counted(self.ends_seen // 2, "edge")
            raise integers.error(f"the input ends after {seen}, but the header promises {self.edges:,}")

    def _parse(self, data: bytes) -> Parsed:
        try:
            values, ends = self.spare.pop()
        except IndexError:
            values, ends = zeros("q", 0), zeros("i", 0)
        block = Block(data, values)
        return block, *self._narrowed(block.values, ends)

    def _narrowed(self, values: memoryview, ends: memoryview) -> tuple[memoryview, int]:
        if len(ends) <= len(values):
            ends = zeros("i", len(values) + len(values) // 4 + 1)
        return ends, forest.narrow(values, 1, self.vertices, ends[1:])

    def _finish(self, parsed: Parsed) -> None:
        block, ends, valid = parsed
        self.integers.enter(block)
        self._pass_on(ends, valid)
        self.spare.append((block.room, ends))

    def _pass_on(self, ends: memoryview, valid: int) -> None:
        integers = self.integers
        wanted = 2 * self.edges - self.ends_seen
        integers.used += min(valid, wanted)
        if integers.used < len(integers.block.values):
            if valid >= wanted:
                integers.expect_end(f"the header's {counted(self.edges, 'edge')}")
            raise integers.error(f"vertex {integers.take(1)[0]} is not from 1 to n = {self.vertices}")
        if valid:
            ends[0] = self.odd_end  # an edge may straddle two blocks
            start, self.odd_end = 1 - self.ends_seen % 2, ends[valid]
            self.ends_seen += valid
            self.take(ends[start : valid + 1 - self.ends_seen % 2])


def read(source: Source, threads: int = 1) -> Graph:
    """The whole graph. There is a vertex 0, which has no edges."""
    reader, ends = _Reader(source), bytearray()
    reader.feed(ends.extend, threads)
    return Graph(ends=memoryview(ends).cast("i"), order=reader.vertices + 1, protected=reader.protected)


def stream(source: Source, witness: bool, threads: int) -> Solution:
    """Solve while reading, holding only the edges at protected vertices."""
    reader = _Reader(source)
    cutter = Cutter(reader.vertices + 1, reader.edges, reader.protected, "ends" if witness else None, threads)
    reader.feed(cutter.add, threads)
    return _solution(cutter.finish(), cutter.ends, None)


def solution(cut: Cut) -> Solution:
    def ends() -> list[memoryview]:
        return [
            memoryview(bytearray().join(cut.graph.ends[2 * at : 2 * at + 2] for at in cut.positions)).cast(
                "i"
            )
        ]

    return _solution(cut.count, ends, cut)


def _solution(count: int, ends: Callable[[], list[memoryview]], cut: Cut | None) -> Solution:
    def text(within: bytes, after: bytes) -> Iterator[memoryview]:
        for part in ends():
            forest.put_smaller_first(part)
            yield from pairs_as_text(part, within, after)

    def fields() -> dict[str, object]:
        return {"removed": b"[[" + b"".join(text(b", ", b"], ["))[:-3] + b"]" if count else b"[]"}

    return Solution(
        answer=count, witness=lambda: text(b" ", b"\n"), fields=fields, story=cut._story if cut else None
    )
