"""Draws a trie with its links, and above it the text with the costs of its prefixes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import dist, inf
from typing import NamedTuple

from upsolve.show.graphics import NARROW, Graphic, Point, arrow, badge, box, focused, label, path, text_width
from upsolve.show.story import short
from upsolve.show.trees import tree_places

_ACROSS, _DOWN = 38, 56


class Copy(NamedTuple):
    """A node at one step. Nodes are named by their prefixes."""

    cost: float
    fail: str | None  # None until it is linked
    output: str | None


class View(NamedTuple):
    nodes: dict[str, Copy]
    held: Sequence[str]  # the nodes that the step is about, the main one first
    link: tuple[str, str] | None  # and the link, as its field's name and the node that has it


def reading(text: str, view: View, costs: dict[int, float], end: int, room: int) -> Iterator[Graphic]:
    """The text with its costs, above the trie. A phone has room only for the step's paths."""
    if room <= NARROW and view.held:
        paths = {
            prefix: node
            for prefix, node in view.nodes.items()
            if any(one.startswith(prefix) for one in view.held)
        }
        view = view._replace(nodes=paths)
    yield from trie(view, view.nodes, 92, room)
    pitch = max(28, *(text_width(written(cost), 12) + 8 for cost in costs.values()))
    count, matched = max(2, int(min(room, 460) / pitch)), len(view.held[0]) if view.held else 0
    first = max(0, min(end + 2, len(text) + 1) - count)
    for along, at in enumerate(range(first, min(first + count, len(text) + 1))):
        x = along * pitch - 14
        yield label("soft", x + pitch / 2, -10, str(at) if at < 1000 or at == end else "", 12)
        if at:
            yield label("strong", x + pitch / 2, 11, short(text[at - 1]), 15)
        if end - matched < at <= end:
            yield box("orange-tile", x, 0, pitch, 23)
        tile = box("blue-tile" if at == end else "tile", x, 23, pitch, 23)
        yield from focused(tile, Graphic("frame", (x, -16, x, 0))) if at == end else [tile]
        if at in costs:
            yield label("ink", x + pitch / 2, 35, written(costs[at]), 12)


def trie(view: View, paths: Iterable[str], top: float, room: int) -> Iterator[Graphic]:
    """The nodes of `view`, each where it will be once all the `paths` are in the trie."""
    across = max(
        _ACROSS if room <= NARROW else 1.6 * _ACROSS,
        *(text_width(written(node.cost), 12) + 14 for node in view.nodes.values()),
    )
    slots = _slots(tuple(paths))
    places = {prefix: (depth * across, top + slot * _DOWN) for prefix, (slot, depth) in slots.items()}
    right, bottom = (max(place[axis] for place in places.values()) for axis in (0, 1))
    yield Graphic("frame", (-18, top - 30, right + 18, bottom + 30))
    for number, prefix in enumerate(view.held):
        x, y = places[prefix]
        ring = box("ring", x - 16, y - 16, 32, 32, 6 if view.nodes[prefix].cost < inf else 16)
        yield from focused(ring if number == 0 else Graphic("frame", ring.bounds))
    for prefix, node in view.nodes.items():
        x, y = places[prefix]
        if prefix:
            parent_x, parent_y = places[prefix[:-1]]
            yield path("line", "M{}L{} {}", (parent_x, parent_y), (parent_x, y), (x, y))
        if node.cost < inf:
            yield from badge("blue-node", "inverse", x, y, short(prefix[-1]), 12, 3)
            cost = label("blue", x, y - 24, written(node.cost), 12)
            yield from (cost, box("blank", cost.bounds[0], y - 30, cost.bounds[2] - cost.bounds[0], 12))
        else:
            yield from badge("node", "ink", x, y, short(prefix[-1:]) or "ε", 12)
        yield from _links(view, prefix, places)


def _links(view: View, prefix: str, places: dict[str, Point]) -> Iterator[Graphic]:
    """Links to the root are left out, and so are output links that the step is not about."""
    node = view.nodes[prefix]
    for kind, target in ("fail", node.fail), ("output", node.output):
        if target is None or target not in view.nodes:
            continue
        if view.link == (kind, prefix):
            styles = "orange-link", "orange-head"
        elif kind == "fail" and target:
            styles = "faint-link", "soft-head"
        elif kind == "output" and (prefix in view.held or not view.held):
            styles = "blue-link", "blue-head"
        else:
            continue
        bow = min(16, 8 + dist(places[prefix], places[target]) / 12)
        yield from arrow(*styles, places[prefix], places[target], bow if kind == "fail" else 1.8 * bow)


def _slots(paths: Sequence[str]) -> dict[str, Point]:
    children: dict[str, dict[str, None]] = defaultdict(dict)
    for word in paths:
        for depth in range(len(word)):
            children[word[:depth]][word[: depth + 1]] = None
    return tree_places("", children.__getitem__, centred=False)


def written(cost: float) -> str:
    return str(cost) if cost < inf else "∞"
