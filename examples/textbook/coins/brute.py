"""n different coins, the first of them 1, and an amount. Print the fewest coins that make it."""

import sys

n, amount, *coins = map(int, sys.stdin.read().split())
fewest = [0]
for total in range(1, amount + 1):
    fewest.append(1 + min(fewest[total - coin] for coin in coins if coin <= total))
print(fewest[amount])
