"""n closed intervals. Print the most that can be chosen with no point in common."""

spans = sorted(tuple(map(int, input().split())) for _ in range(int(input())))
most = []
for start, _ in spans:
    most.append(1 + max((most[i] for i in range(len(most)) if spans[i][1] < start), default=0))
print(max(most))
