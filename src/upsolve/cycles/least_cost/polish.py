"""Improves the cut of a large block by solving small regions of it again, with the rest held still."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from itertools import count, islice

import numpy as np

from upsolve.cycles.least_cost.network import Array, Network
from upsolve.cycles.least_cost.search import Search

REGION = 400  # edges: few enough to solve in a few rounds
_HEAD_START = 100_000  # steps times edges of the search between two sweeps

Solver = Callable[[Network], Generator[None, None, Array]]


def polished_steps(search: Search, solve: Solver) -> Iterator[None]:
    """The search's steps, with sweeps between them that grow rare once they stop paying."""
    steps, pause = search.steps(), 1 + _HEAD_START // search.network.size
    for sweep in count():
        yield from islice(steps, pause)
        before = search.best[0]
        for region in _regions(search.network, np.random.default_rng(sweep)):
            if search.lower_bound == search.best[0]:
                return
            yield from _redo(search, region, solve)
        if (before - search.best[0]) * 10 < search.best[0] - search.lower_bound:
            pause *= 4


def _regions(network: Network, random: np.random.Generator) -> Iterator[Array]:
    """Sets of edges, each around a vertex, until every guarded edge has been in one."""
    (paths, distance, _), covered = network.paths(), ~network.guarded
    lengths = 1 + random.random(network.size)
    for edge in random.permutation(network.size).tolist():
        if covered[edge]:
            continue
        radius, near = 8, np.zeros(0, np.intp)
        while len(near) < REGION:  # a block is connected, so this ends
            radius *= 2
            paths.spread(network.ends[edge], lengths, radius, -1)
            reach = np.maximum(distance[network.ends[:, 0]], distance[network.ends[:, 1]])
            near = np.flatnonzero(reach < radius)
        region = near[np.argsort(reach[near], kind="stable")[:REGION]]
        covered[region] = True
        yield region


def _redo(search: Search, region: Array, solve: Solver) -> Iterator[None]:
    network, cut = search.network, search.best[1].copy()
    held = ~cut
    held[region] = False
    edges = np.concatenate((region, np.flatnonzero(held & network.guarded)))
    costs = network.costs[edges].astype(object)
    costs[len(region) :] = costs[: len(region)].sum() + 1  # so that they are never cut
    clusters = network.components(held & ~network.guarded)
    small = Network(clusters[network.ends[edges]], network.guarded[edges], costs)
    cut[edges] = yield from solve(small.part(np.arange(len(edges))))
    search.offer(cut)
    yield
