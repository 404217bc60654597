"""Count the pairs i < j with a[i] > a[j]."""

import sys

n, *a = map(int, sys.stdin.read().split())
print(sum(a[i] > a[j] for j in range(n) for i in range(j)))
