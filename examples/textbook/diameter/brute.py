"""A tree of n vertices. Print the most edges on a path."""

n = int(input())
edges = [tuple(map(int, input().split())) for _ in range(n - 1)]
near = {v: [a + b - v for a, b in edges if v in (a, b)] for v in range(1, n + 1)}


def depth(v, parent):
    return max((1 + depth(u, v) for u in near[v] if u != parent), default=0)


print(max(depth(v, 0) for v in near))
