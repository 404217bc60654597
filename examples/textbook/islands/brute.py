"""A grid of land (#) and water. Count the islands, whose cells join by their sides."""

n, m = map(int, input().split())
land = {(i, j) for i in range(n) for j, cell in enumerate(input()) if cell == "#"}
islands = 0
while land:
    islands += 1
    frontier = [land.pop()]
    for i, j in frontier:
        found = land & {(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)}
        land -= found
        frontier += found
print(islands)
