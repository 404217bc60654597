"""The cheapest spelling by DP on an Aho-Corasick automaton.

Reads the number of words, each with its cost, and the text.
Time is linear in the letters and the matches. Fast enough
for any 10,000 letters of words and of text.
"""

import sys
from math import inf


class Node:
    def __init__(self, depth: int) -> None:
        self.depth = depth  # the length of its prefix
        self.children: dict[str, Node] = {}
        self.cost = inf  # finite if it is a whole word
        self.fail = self  # its longest suffix in the trie
        self.output: Node | None = None  # ... that is a word


def build_trie(words: list[tuple[str, int]]) -> Node:
    root = Node(0)
    for word, cost in words:
        node = root
        for letter in word:
            if letter not in node.children:
                node.children[letter] = Node(node.depth + 1)
            node = node.children[letter]
        node.cost = min(node.cost, cost)
    return root


def advance(node: Node, letter: str) -> Node:
    while node.depth > 0 and letter not in node.children:
        node = node.fail
    return node.children.get(letter, node)


def add_links(root: Node) -> None:
    queue = [root]  # breadth first: suffixes are shorter
    for parent in queue:
        for letter, node in parent.children.items():
            fail = root if parent is root else advance(parent.fail, letter)
            node.fail = fail
            node.output = fail if fail.cost < inf else fail.output
            queue.append(node)


def cheapest(root: Node, text: str) -> float:
    best = [0] + [inf] * len(text)  # for each prefix
    node = root
    for end, letter in enumerate(text, 1):
        node = advance(node, letter)
        word = node if node.cost < inf else node.output
        while word:  # each word that ends here
            total = best[end - word.depth] + word.cost
            best[end] = min(best[end], total)
            word = word.output
    return best[-1]


def solve(words: list[tuple[str, int]], text: str) -> int:
    root = build_trie(words)
    add_links(root)
    cost = cheapest(root, text)
    return int(cost) if cost < inf else -1


if __name__ == "__main__":
    _, *tokens, text = sys.stdin.read().split()
    words = [(tokens[i], int(tokens[i + 1])) for i in range(0, len(tokens), 2)]
    print(solve(words, text))
