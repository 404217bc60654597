"""The fewest cuts by union-find, in O(n + m log n) time.

Reads `n m k` and m edges; vertices 1 to k are protected.
Fast enough for 100,000 vertices and 200,000 edges.
"""

import sys

Edges = list[tuple[int, int]]


def find(parent: list[int], vertex: int) -> int:
    root = vertex
    while parent[root] != root:
        root = parent[root]
    while parent[vertex] != root:  # path compression
        above = parent[vertex]
        parent[vertex] = root
        vertex = above
    return root


def union(parent: list[int], u: int, v: int) -> bool:
    root_u, root_v = find(parent, u), find(parent, v)
    if root_u == root_v:
        return False  # the edge closes a cycle
    parent[root_u] = root_v
    return True


def join_free_edges(parent: list[int], k: int, edges: Edges) -> None:
    for u, v in edges:
        if u > k and v > k:
            union(parent, u, v)  # a cycle here does no harm


def count_cuts(parent: list[int], k: int, edges: Edges) -> int:
    cuts = 0
    for u, v in edges:
        if (u <= k or v <= k) and not union(parent, u, v):
            cuts += 1
    return cuts


def solve(n: int, k: int, edges: Edges) -> int:
    parent = list(range(n + 1))  # each vertex is its own root
    join_free_edges(parent, k, edges)
    return count_cuts(parent, k, edges)


if __name__ == "__main__":
    numbers = map(int, sys.stdin.buffer.read().split())
    n, m, k = next(numbers), next(numbers), next(numbers)
    edges = [(next(numbers), next(numbers)) for _ in range(m)]
    print(solve(n, k, edges))
