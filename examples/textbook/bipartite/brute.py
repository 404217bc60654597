"""Each of t cases is a graph. Print YES if two colours can colour it, and otherwise NO."""

for _ in range(int(input())):
    n, m = map(int, input().split())
    group = list(range(2 * n + 2))  # 2v and 2v + 1 stand for the two colours of v
    for _ in range(m):
        u, v = map(int, input().split())
        for colour in 0, 1:
            old, new = group[2 * u + colour], group[2 * v + 1 - colour]
            group = [new if name == old else name for name in group]
    print("NO" if any(group[2 * v] == group[2 * v + 1] for v in range(1, n + 1)) else "YES")
