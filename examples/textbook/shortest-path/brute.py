"""n vertices and m weighted edges. Print the distance from 1 to n, or -1."""

n, m = map(int, input().split())
edges = [tuple(map(int, input().split())) for _ in range(m)]
far = 10**9
distance = [far, 0] + [far] * (n - 1)
for _ in range(n):
    for u, v, weight in edges:
        distance[u] = min(distance[u], distance[v] + weight)
        distance[v] = min(distance[v], distance[u] + weight)
print(distance[n] if distance[n] < far else -1)
