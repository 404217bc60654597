"""Places the vertices of a small network. NetworkX lays out each component, and they are packed in rows."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import numpy

from upsolve.errors import need
from upsolve.show.graphics import Point

_GAP = 28  # pixels between two vertices' boxes, so that the shortest edge can still be seen
_APART = 56  # between two components


def placed(
    sizes: dict[Any, Point], edges: Iterable[tuple[Hashable, Hashable]], spare: float = 0
) -> dict[Any, Point]:
    """The centre of each vertex, given the width and height of its box. Edges are `spare` longer."""
    parts = sorted(_components(sizes, edges, spare), key=lambda part: -len(part[0]))
    boxes = [numpy.max([sizes[vertex] for vertex in vertices], axis=0) for vertices, _ in parts]
    extents = [points.max(axis=0) + box + _APART for (_, points), box in zip(parts, boxes, strict=True)]
    area = sum(width * height for width, height in extents)
    room = max(420, 1.2 * area**0.5, *(width for width, _ in extents))
    centres: dict[Any, Point] = {}
    x = y = bottom = 0.0
    for (vertices, points), box, (width, height) in zip(parts, boxes, extents, strict=True):
        if x + width > room:
            x, y = 0, bottom
        centres.update(zip(vertices, map(tuple, (points + box / 2 + (x, y)).tolist()), strict=True))
        x, bottom = x + width, max(bottom, y + height)
    return centres


def _components(
    sizes: dict[Any, Point], edges: Iterable[Any], spare: float
) -> Iterator[tuple[list[Any], Any]]:
    networkx = need("networkx", "networks")
    need("scipy.optimize", "networks")  # for NetworkX's layout
    graph = networkx.Graph()
    graph.add_nodes_from(sizes)
    graph.add_edges_from(edge for edge in edges if edge[0] != edge[1])
    for component in networkx.connected_components(graph):
        vertices = [vertex for vertex in sizes if vertex in component]
        points = numpy.zeros((1, 2))
        if len(vertices) > 1:
            numbers = {vertex: number for number, vertex in enumerate(vertices)}
            links = numpy.array([(numbers[one], numbers[other]) for one, other in graph.edges(vertices)])
            part = networkx.empty_graph(len(vertices))
            part.add_edges_from(links.tolist())
            points = numpy.array(list(networkx.kamada_kawai_layout(part).values()))
            points = _spread(points, links, numpy.array([sizes[vertex] for vertex in vertices]), spare)
        yield vertices, points - points.min(axis=0)


def _spread(points: Any, links: Any, sizes: Any, spare: float) -> Any:
    """Lay the long axis level, scale to pixels, and push apart the boxes that overlap."""
    points = points - points.mean(axis=0)
    points = points @ numpy.linalg.svd(points)[2].T
    points *= numpy.where(points[0] > 0, -1, 1)  # the first vertex goes towards the top left
    usual = numpy.median(numpy.linalg.norm(points[links[:, 0]] - points[links[:, 1]], axis=1))
    crowding = max(1, (len(links) / len(points)) ** 0.7)
    points *= (sizes[:, 0].mean() + 44 + spare) * crowding / max(usual, 1e-3)
    points[:, 0] += numpy.arange(len(points)) * 1e-3  # so that no two coincide
    needed = (sizes + sizes[:, None]) / 2 + _GAP
    for _ in range(100):
        apart = points[:, None] - points
        room = numpy.abs(apart / needed).max(axis=2, keepdims=True)
        points += (apart / (room + 1e-9) * numpy.maximum(1 - room, 0)).sum(axis=1) / 3
    return points
