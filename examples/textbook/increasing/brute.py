"""Print the length of the longest increasing subsequence of a permutation."""

import sys

n, *p = map(int, sys.stdin.read().split())
longest = []
for j in range(n):
    longest.append(1 + max((longest[i] for i in range(j) if p[i] < p[j]), default=0))
print(max(longest))
