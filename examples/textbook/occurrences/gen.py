import random
import sys

random.seed(int(sys.argv[1]))
print("".join(random.choice("abc") for _ in range(random.randint(1, 500))))
print("".join(random.choices("abc", k=random.randint(1, 5))))
