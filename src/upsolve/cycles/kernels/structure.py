"""The greedy cut in any order, blocks and shortest paths, for the least-cost search.

Edge e joins ends[2 * e] and ends[2 * e + 1]. An index into `ends` is a dart: an edge seen from one end,
whose twin is `dart ^ 1`. The darts at vertex v are darts[first[v] : first[v + 1]].
"""

from __future__ import annotations

import cython as cy

from upsolve.runtime.memory import zeros

if cy.compiled:
    from cython.cimports.upsolve.cycles.kernels.union_find import find, unite
else:
    from upsolve.cycles.kernels.union_find import find, unite


def adjacency(ends: cy.const[cy.int][::1], order: cy.int) -> tuple[memoryview, memoryview]:
    """`first` and `darts`, with each vertex's darts in rising order. Every end is below `order`."""
    arrays = zeros("i", order + 1), zeros("i", len(ends))
    first: cy.int[::1] = arrays[0]
    darts: cy.int[::1] = arrays[1]
    with cy.nogil:
        for dart in range(len(ends)):
            first[ends[dart]] += 1
        for vertex in range(order):
            first[vertex + 1] += first[vertex]
        for dart in range(len(ends) - 1, -1, -1):
            first[ends[dart]] -= 1
            darts[first[ends[dart]]] = dart
    return arrays


def keep_in_order(
    ends: cy.const[cy.int][::1],
    guarded: cy.const[cy.uchar][::1],
    order: cy.const[cy.Py_ssize_t][::1],
    components: cy.int[::1],
    clusters: cy.int[::1],
    cut: cy.uchar[::1],
) -> None:
    """Keep each edge of `order` unless that puts a guarded edge on a cycle, and mark it in `cut` if so.

    `components` and `clusters` are union-find forests that start as zeros. A cluster is joined by kept edges
    that are not guarded.
    """
    with cy.nogil:
        for at in range(len(order)):
            edge = order[at]
            one, other = ends[2 * edge], ends[2 * edge + 1]
            if not unite(components, one, other):
                cut[edge] = guarded[edge] or find(clusters, one) != find(clusters, other)
            elif not guarded[edge]:
                unite(clusters, one, other)


def label_blocks(
    ends: cy.const[cy.int][::1],
    first: cy.const[cy.int][::1],
    darts: cy.const[cy.int][::1],
    labels: cy.int[::1],
) -> None:
    """Give two edges the same label exactly when a cycle has both. `labels` start as 0, 1, 2..."""
    order: cy.int = len(first) - 1
    depth: cy.int[::1] = zeros("i", order)  # from 1
    low: cy.int[::1] = zeros("i", order)
    tried: cy.int[::1] = zeros("i", order)
    arrival: cy.int[::1] = zeros("i", order)  # the dart at the parent
    pending: cy.int[::1] = zeros("i", len(labels))  # an edge waits here once, until its block is complete
    waiting: cy.int = 0
    vertex: cy.int
    for root in range(order):
        if depth[root]:
            continue
        vertex, depth[root], arrival[root] = root, 1, -1
        while vertex != root or first[root] + tried[root] < first[root + 1]:
            if first[vertex] + tried[vertex] < first[vertex + 1]:
                dart = darts[first[vertex] + tried[vertex]]
                tried[vertex] += 1
                other = ends[dart ^ 1]
                if depth[other] >= depth[vertex] or dart ^ 1 == arrival[vertex]:
                    continue
                pending[waiting] = dart >> 1
                waiting += 1
                if depth[other]:
                    low[vertex] = min(low[vertex], depth[other])
                else:
                    depth[other] = low[other] = depth[vertex] + 1
                    arrival[other], vertex = dart, other
                continue
            parent, edge = ends[arrival[vertex]], arrival[vertex] >> 1
            if low[vertex] >= depth[parent]:
                waiting -= 1
                while pending[waiting] != edge:
                    labels[pending[waiting]] = edge
                    waiting -= 1
            low[parent] = min(low[parent], low[vertex])
            vertex = parent


@cy.final
@cy.cclass
class ShortestPaths:
    """Dijkstra's search. It leaves each vertex's `distance`, and in `arrival` the dart that led there."""

    ends: cy.const[cy.int][::1]
    first: cy.const[cy.int][::1]
    darts: cy.const[cy.int][::1]
    distance: cy.double[::1]
    arrival: cy.int[::1]
    keys: cy.double[::1]  # a binary heap from index 1; each source and each dart adds at most one entry
    queued: cy.int[::1]
    size: cy.int

    def __init__(self, ends: object, first: object, darts: object, distance: object, arrival: object) -> None:
        self.ends, self.first, self.darts, self.distance, self.arrival = ends, first, darts, distance, arrival
        room = len(self.ends) + len(self.first)
        self.keys, self.queued = zeros("d", room), zeros("i", room)

    @cy.cfunc
    @cy.exceptval(check=False)
    def reach(self, vertex: cy.int, distance: cy.double, dart: cy.int) -> cy.void:
        self.distance[vertex], self.arrival[vertex] = distance, dart
        self.size += 1
        at = self.size
        while at > 1 and self.keys[at >> 1] > distance:
            self.keys[at], self.queued[at] = self.keys[at >> 1], self.queued[at >> 1]
            at >>= 1
        self.keys[at], self.queued[at] = distance, vertex

    @cy.cfunc
    @cy.exceptval(check=False)
    def drop_nearest(self) -> cy.void:
        key, vertex = self.keys[self.size], self.queued[self.size]
        self.size -= 1
        at: cy.int = 1
        while 2 * at <= self.size:
            child: cy.int = 2 * at + (2 * at < self.size and self.keys[2 * at + 1] < self.keys[2 * at])
            if self.keys[child] >= key:
                break
            self.keys[at], self.queued[at] = self.keys[child], self.queued[child]
            at = child
        self.keys[at], self.queued[at] = key, vertex

    def spread(
        self,
        sources: cy.const[cy.int][::1],
        lengths: cy.const[cy.double][::1],
        limit: cy.double,
        goal: cy.int,
    ) -> None:
        """Search from distinct `sources`, until `goal` or as far as `limit`. No length is negative."""
        for at in range(len(self.distance)):
            self.distance[at], self.arrival[at] = limit, -1
        self.size = 0
        for at in range(len(sources)):
            self.reach(sources[at], 0, -1)
        while self.size and self.queued[1] != goal:
            distance, vertex = self.keys[1], self.queued[1]
            self.drop_nearest()
            if distance > self.distance[vertex]:
                continue
            for at in range(self.first[vertex], self.first[vertex + 1]):
                dart = self.darts[at]
                if distance + lengths[dart >> 1] < self.distance[self.ends[dart ^ 1]]:
                    self.reach(self.ends[dart ^ 1], distance + lengths[dart >> 1], dart)

    def way_back(self, vertex: cy.int) -> list[int]:
        """The darts that led to `vertex`, last first."""
        way = []
        while self.arrival[vertex] >= 0:
            way.append(self.arrival[vertex])
            vertex = self.ends[self.arrival[vertex]]
        return way
