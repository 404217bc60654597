"""A text and a pattern. Count the places where the pattern starts."""

text, pattern = input(), input()
print(sum(text.startswith(pattern, at) for at in range(len(text))))
