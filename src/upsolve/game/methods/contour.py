"""The staircase game by DP over contours as bitmasks.

Reads `n m` and the tables a and b. There are C(n + m, n)
contours, of n + m bits each. Fast enough for 10 x 10.
"""

import sys


def solve(a: list[list[int]], b: list[list[int]]) -> int:
    # Walk the staircase's outline from the bottom left to
    # the top right, and write 1 for up and 0 for right.
    n, m = len(a), len(a[0])
    full = (1 << n) - 1  # m times right, then n times up
    empty = full << m  # n times up, then m times right
    memo = {full: 0}

    def lead(contour: int, player: int) -> int:
        # How far the player to move gets ahead from here.
        scores = b if player else a
        outcomes = []
        corners = (contour >> 1) & ~contour  # the 0 of each 10
        while corners:
            bit = corners & -corners  # the lowest of them
            corners -= bit
            row = bin(contour % bit).count("1")  # the ups after it
            column = m + row - bit.bit_length()
            after = contour ^ (0b11 * bit)  # 10 becomes 01
            if after not in memo:
                memo[after] = lead(after, 1 - player)
            outcomes.append(scores[row][column] - memo[after])
        return max(outcomes)

    return lead(empty, 0)


if __name__ == "__main__":
    n, m, *scores = map(int, sys.stdin.read().split())
    rows = [scores[i * m : (i + 1) * m] for i in range(2 * n)]
    print(solve(rows[:n], rows[n:]))
