"""Checks a spelling by laying its words along the text."""

from collections.abc import Iterable

from upsolve.errors import Rejected, quote


def verify(dictionary: Iterable[tuple[str, float]], text: str, pieces: Iterable[str]) -> float:
    """Return the cost of `pieces` if they are words that spell the text; otherwise raise Rejected."""
    costs: dict[str, float] = {}
    for word, cost in dictionary:
        costs[word] = min(cost, costs.get(word, cost))
    total: float = 0
    at = 0
    for number, piece in enumerate(pieces, 1):
        if piece not in costs:
            raise Rejected(f"word {number}, {quote(piece)}, is not in the dictionary")
        if not text.startswith(piece, at):
            there = quote(text[at : at + len(piece)]) if at < len(text) else "ended"
            raise Rejected(f"word {number} is {quote(piece)}, but at index {at} the text has {there}")
        total += costs[piece]
        at += len(piece)
    if at < len(text):
        raise Rejected(f"the words spell only {at} of the text's {len(text)} letters")
    return total
