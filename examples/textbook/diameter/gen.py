import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(2, 100)
label = list(range(1, n + 1))
random.shuffle(label)
edges = [(label[v], label[random.randrange(v)]) for v in range(1, n)]
random.shuffle(edges)
print(n)
for edge in edges:
    print(*edge)
