"""Places the nodes of a tree."""

from collections.abc import Callable, Iterable

from upsolve.show.graphics import Point
from upsolve.show.story import Thing


def tree_places(
    root: Thing, children: Callable[[Thing], Iterable[Thing]], centred: bool
) -> dict[Thing, Point]:
    """Each node's (slot, depth). Leaves take successive slots; a parent is centred, or at its first child."""
    places: dict[Thing, Point] = {}

    def place(node: Thing, first: int, depth: int) -> int:
        """Returns the next free slot."""
        free = first
        for child in children(node):
            free = place(child, free, depth + 1)
        free = max(free, first + 1)
        places[node] = (first + free - 1) / 2 if centred else first, depth
        return free

    place(root, 0, 0)
    return places
