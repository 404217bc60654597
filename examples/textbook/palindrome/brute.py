"""Print the length of a string's longest palindromic substring."""

n, s = int(input()), input()
print(max(j - i for i in range(n) for j in range(i + 1, n + 1) if s[i:j] == s[i:j][::-1]))
