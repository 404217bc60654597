import random
import sys

rng = random.Random(int(sys.argv[1]))
n, q = rng.randint(1, 1000), rng.randint(1, 1000)
print(n, q)
print(*(rng.randint(1, 10**9) for _ in range(n)))
for _ in range(q):
    left = rng.randint(1, n)
    print(left, rng.randint(left, n))
