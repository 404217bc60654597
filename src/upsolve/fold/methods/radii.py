"""Sheet folding by Manacher's algorithm, in O(nm) time.

Reads `n m` and n rows. Fast enough for 2,000 x 2,000.
"""

import sys


def mirror_radii(lines: list[str]) -> list[int]:
    # Crease c lies just before lines[c]. Its radius is
    # how many lines mirror each other on its two sides.
    n = len(lines)
    radius = [0] * (n + 1)
    centre = right = 0  # of the mirror that ends furthest
    for crease in range(1, n):
        r, room = 0, min(crease, n - crease)
        if crease < right:
            r = min(radius[2 * centre - crease], right - crease)
        while r < room and lines[crease - r - 1] == lines[crease + r]:
            r += 1
        radius[crease] = r
        if crease + r > right:
            centre, right = crease, crease + r
    return radius


def sweep(radius: list[int]) -> list[bool]:
    # The creases to which folds can bring the first edge.
    reached = [False] * len(radius)
    reached[0] = True
    last = 0  # the nearest edge needs the smallest flap
    for crease in range(1, len(radius)):
        if radius[crease] >= crease - last:
            reached[crease] = True
            last = crease
    return reached


def count_intervals(lines: list[str]) -> int:
    radius = mirror_radii(lines)
    can_start = sweep(radius)
    can_end = sweep(radius[::-1])[::-1]
    count = starts = 0
    for crease in range(len(radius)):
        if can_end[crease]:
            count += starts  # any earlier start will do
        if can_start[crease]:
            starts += 1
    return count


def solve(rows: list[str]) -> int:
    # Folding rows never changes which columns are equal.
    columns = ["".join(cells) for cells in zip(*rows)]
    return count_intervals(rows) * count_intervals(columns)


if __name__ == "__main__":
    print(solve(sys.stdin.read().split()[2:]))
