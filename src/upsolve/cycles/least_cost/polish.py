"""Improves the cut of a large block by solving small regions of it again, with the rest held still."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from itertools import count, islice

import numpy as np

from upsolve.cycles.least_cost.search import Search
from upsolve.cycles.least_cost.weighted import Array, WeightedGraph

REGION = 400  # edges: few enough to solve in a few rounds
_HEAD_START = 100_000  # steps times edges of the search between two sweeps

Solver = Callable[[WeightedGraph], Generator[None, None, Array]]


def polished_steps(search: Search, solve: Solver) -> Iterator[None]:
    """The search's steps, with sweeps between them that grow rare once they stop paying."""
    steps, pause = search.steps(), 1 + _HEAD_START // search.graph.size
    for sweep in count():
        yield from islice(steps, pause)
        before = search.best[0]
        for region in _regions(search.graph, np.random.default_rng(sweep)):
            if search.lower_bound == search.best[0]:
                return
            yield from _redo(search, region, solve)
        if (before - search.best[0]) * 10 < search.best[0] - search.lower_bound:
            pause *= 4


def _regions(graph: WeightedGraph, random: np.random.Generator) -> Iterator[Array]:
    """Sets of edges, each around a vertex, until every guarded edge has been in one."""
    (paths, distance, _), covered = graph.paths(), ~graph.guarded
    lengths = 1 + random.random(graph.size)
    for edge in random.permutation(graph.size).tolist():
        if covered[edge]:
            continue
        radius, near = 8, np.zeros(0, np.intp)
        while len(near) < REGION:  # a block is connected, so this ends
            radius *= 2
            paths.spread(graph.ends[edge], lengths, radius, -1)
            reach = np.maximum(distance[graph.ends[:, 0]], distance[graph.ends[:, 1]])
            near = np.flatnonzero(reach < radius)
        region = near[np.argsort(reach[near], kind="stable")[:REGION]]
        covered[region] = True
        yield region


def _redo(search: Search, region: Array, solve: Solver) -> Iterator[None]:
    graph, cut = search.graph, search.best[1].copy()
    held = ~cut
    held[region] = False
    edges = np.concatenate((region, np.flatnonzero(held & graph.guarded)))
    costs = graph.costs[edges].astype(object)
    costs[len(region) :] = costs[: len(region)].sum() + 1  # so that they are never cut
    clusters = graph.components(held & ~graph.guarded)
    small = WeightedGraph(clusters[graph.ends[edges]], graph.guarded[edges], costs)
    cut[edges] = yield from solve(small.part(np.arange(len(edges))))
    search.offer(cut)
    yield
