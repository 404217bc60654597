"""The rules transcribed: try every set of edges, smallest first. For about a dozen edges."""

from collections.abc import Collection, Hashable, Sequence
from itertools import combinations

Edges = Sequence[tuple[Hashable, Hashable]]


def solve(edges: Edges, protected: Collection[Hashable]) -> int:
    return next(
        len(edges) - size
        for size in range(len(edges), -1, -1)
        if any(is_safe(kept, protected) for kept in combinations(edges, size))
    )


def is_safe(edges: Edges, protected: Collection[Hashable]) -> bool:
    """A vertex is on a cycle if the ends of one of its edges are still connected without that edge."""
    return not any(
        (one in protected or other in protected) and other in _reached(one, [*edges[:at], *edges[at + 1 :]])
        for at, (one, other) in enumerate(edges)
    )


def _reached(start: Hashable, edges: Edges) -> set[Hashable]:
    reached = {start}
    while fresh := {end for edge in edges if reached.intersection(edge) for end in edge} - reached:
        reached |= fresh
    return reached
