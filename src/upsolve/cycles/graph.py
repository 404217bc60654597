"""A graph with numbered vertices, made from whatever `solve` takes."""

from __future__ import annotations

from upsolve.result import Record
from upsolve.runtime.memory import filled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable, Iterable, Sequence
    from typing import Any


class Graph(Record):
    """Edge i joins vertices ends[2 * i] and ends[2 * i + 1], which are below `order`."""

    ends: memoryview
    order: int
    names: Sequence[Hashable] | None = None  # None where each vertex is called by its number
    protected: memoryview | int  # a mark of 0 or 1 for each vertex, or the last protected number
    costs: Sequence[Any] | None = None  # a list or an array, unchecked, where `as_graph` was given their name
    keys: Sequence[Hashable] | None = None  # what tells a multigraph's parallel edges apart

    @property
    def size(self) -> int:
        return len(self.ends) // 2

    def name(self, vertex: int) -> Hashable:
        return vertex if self.names is None else self.names[vertex]

    def is_protected(self, vertex: int) -> bool:
        return vertex <= self.protected if isinstance(self.protected, int) else bool(self.protected[vertex])

    def pairs(self, positions: Iterable[int]) -> tuple[tuple[Hashable, ...], ...]:
        """The edges at `positions`, as they were given: a multigraph's have their keys as well."""
        ends, names, keys = self.ends, self.names, self.keys
        if names is None:
            from upsolve.cycles.kernels.naming import numbered_pairs

            return numbered_pairs(
                ends, positions if isinstance(positions, memoryview) else filled("i", [*positions])
            )
        if hasattr(names, "at_ends"):
            return tuple(zip(*names.at_ends(ends, positions), strict=True))
        if keys is not None:
            return tuple([(names[ends[2 * at]], names[ends[2 * at + 1]], keys[at]) for at in positions])
        return tuple([(names[ends[2 * at]], names[ends[2 * at + 1]]) for at in positions])
