import random
import string
import sys

random.seed(int(sys.argv[1]))
n = random.randrange(1, 150)
print(n)
print("".join(random.choice(string.ascii_lowercase) for _ in range(n)))
