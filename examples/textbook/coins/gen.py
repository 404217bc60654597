import random
import sys
import time

random.seed(time.time() + len(sys.argv))
n = random.randint(1, 20)
print(n, random.randint(1, 2000))
print(1, *sorted(random.sample(range(2, 500), n - 1)))
