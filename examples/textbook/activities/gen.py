import random
import sys

random.seed(int(sys.argv[1]))


def between(low, high):
    return random.randint(low, high)


n = between(1, 200)
print(n)
for _ in range(n):
    print(*sorted((between(1, 10**9), between(1, 10**9))))
