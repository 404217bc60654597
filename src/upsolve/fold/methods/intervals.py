"""Sheet folding by interval DP, in O(n^3 + m^3) time.

Reads `n m` and n rows. Fast enough for 250 x 250.
"""

import sys


def mirror_radii(lines: list[str]) -> list[int]:
    # Crease c lies just before lines[c]. Its radius is
    # how many lines mirror each other on its two sides.
    n = len(lines)
    radius = [0] * (n + 1)
    for crease in range(1, n):
        r, room = 0, min(crease, n - crease)
        while r < room and lines[crease - r - 1] == lines[crease + r]:
            r += 1
        radius[crease] = r
    return radius


def count_intervals(lines: list[str]) -> int:
    n = len(lines)
    radius = mirror_radii(lines)
    # reachable[length][start]: can folds leave just that?
    reachable = [[False] * n for _ in range(n + 1)]
    reachable[n][0] = True
    count = 0
    for length in range(n, 0, -1):  # a fold only shortens
        for start in range(n - length + 1):
            if not reachable[length][start]:
                continue
            count += 1
            for flap in range(1, length // 2 + 1):
                if radius[start + flap] >= flap:
                    reachable[length - flap][start + flap] = True
                if radius[start + length - flap] >= flap:
                    reachable[length - flap][start] = True
    return count


def solve(rows: list[str]) -> int:
    # Folding rows never changes which columns are equal.
    columns = ["".join(cells) for cells in zip(*rows)]
    return count_intervals(rows) * count_intervals(columns)


if __name__ == "__main__":
    print(solve(sys.stdin.read().split()[2:]))
