"""The staircase game by minimax with a memo.

Reads `n m` and the tables a and b. There are C(n + m, n)
positions, each with up to n moves. Fast enough for 10 x 10.
"""

import sys


def solve(a: list[list[int]], b: list[list[int]]) -> int:
    n, m = len(a), len(a[0])
    lengths = [0] * n  # how many cells of each row are taken
    # The key reads the lengths as a number in base m + 1.
    weight = [(m + 1) ** (n - 1 - row) for row in range(n)]
    memo = {m * sum(weight): 0}  # the full board

    def value(key: int, first: bool) -> int:
        # First's points less Second's, from here on.
        if key in memo:
            return memo[key]  # reached before, in another order
        outcomes = []
        above = m  # a row may not outgrow the one above
        for row, column in enumerate(lengths):
            if column < above:
                gain = a[row][column] if first else -b[row][column]
                lengths[row] += 1
                rest = value(key + weight[row], not first)
                lengths[row] -= 1
                outcomes.append(gain + rest)
            above = column
        best = max(outcomes) if first else min(outcomes)
        memo[key] = best
        return best

    return value(0, True)


if __name__ == "__main__":
    n, m, *scores = map(int, sys.stdin.read().split())
    rows = [scores[i * m : (i + 1) * m] for i in range(2 * n)]
    print(solve(rows[:n], rows[n:]))
