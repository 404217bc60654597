"""The rules transcribed: the cheapest spelling is a cheapest spelling and then one word. For short texts."""

from collections.abc import Iterable

Spelling = tuple[float, tuple[str, ...]]


def solve(dictionary: Iterable[tuple[str, float]], text: str) -> float:
    best = spell(dictionary, text)
    return best[0] if best else -1


def spell(dictionary: Iterable[tuple[str, float]], text: str) -> Spelling | None:
    """The cost and the words; of equally cheap spellings, the one with the longest last word."""
    longest_first = sorted(dictionary, key=lambda entry: -len(entry[0]))
    best: dict[str, Spelling | None] = {"": (0, ())}
    for prefix in (text[:end] for end in range(1, len(text) + 1)):
        spellings = [
            (before[0] + cost, (*before[1], word))
            for word, cost in longest_first
            if prefix.endswith(word) and (before := best[prefix.removesuffix(word)])
        ]
        best[prefix] = min(spellings, key=lambda spelling: spelling[0], default=None)
    return best[text]
