import sys
from random import randint, seed

seed(sys.argv[1])
t = randint(1, 10)
print(t)
for _ in range(t):
    n = randint(1, 50)
    print(n)
    print(" ".join(str(randint(-(10**6), 10**6)) for _ in range(n)))
