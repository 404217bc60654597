"""Checks a cut by looking for a cycle through a protected vertex in what remains."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable

from upsolve.errors import Rejected, quote

Edges = Iterable[tuple[Hashable, Hashable]]


def verify(edges: Edges, protected: Collection[Hashable], removed: Edges) -> int:
    """Return the size of the cut if it leaves no protected vertex on a cycle; otherwise raise Rejected."""
    edges, removed = list(edges), list(removed)
    left = Counter(map(frozenset, edges))
    for one, other in removed:
        if not left[edge := frozenset((one, other))]:
            fault = "is removed too many times" if edge in left else "is not in the graph"
            raise Rejected(f"edge {quote(one)} {quote(other)} {fault}")
        left[edge] -= 1
    neighbours = defaultdict(list)
    for number, edge in enumerate(left.elements()):
        one, other = (*edge, *edge)[:2]
        neighbours[one].append((other, number))
        neighbours[other].append((one, number))
    if cycle := _protected_cycle(neighbours, protected):
        vertex = next(vertex for vertex in cycle if vertex in protected)
        shown = " ".join(map(quote, cycle[:20])) + (" ..." if len(cycle) > 20 else "")
        raise Rejected(f"protected vertex {quote(vertex)} is still on the cycle {shown}")
    return len(removed)


def _protected_cycle(
    neighbours: dict[Hashable, list[tuple[Hashable, int]]], protected: Collection[Hashable]
) -> list[Hashable] | None:
    """Depth-first search: a vertex is on a cycle exactly when it is on one that a back edge closes."""
    depth: dict[Hashable, int] = {}
    for start in neighbours:
        if start in depth:
            continue
        depth[start] = 0
        # Each step: a vertex, the edge to it, its edges to try, the deepest protected vertex so far.
        path = [(start, -1, iter(neighbours[start]), 0 if start in protected else -1)]
        while path:
            _, arrival, untried, deepest = path[-1]
            for vertex, edge in untried:
                if vertex not in depth:
                    depth[vertex] = len(path)
                    path.append(
                        (
                            vertex,
                            edge,
                            iter(neighbours[vertex]),
                            len(path) if vertex in protected else deepest,
                        )
                    )
                    break
                if edge != arrival and depth[vertex] <= deepest:
                    return [step[0] for step in path[depth[vertex] :]]
            else:
                path.pop()
    return None
