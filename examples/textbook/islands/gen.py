import random
import sys

random.seed(int(sys.argv[1]))
n, m = random.randint(1, 30), random.randint(1, 30)
print(n, m)
for _ in range(n):
    print("".join(random.choice(".#") for _ in range(m)))
