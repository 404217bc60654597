"""Spells out control characters, so that users' text cannot steer a terminal or break XML."""

from unicodedata import bidirectional

ISOLATES = "\u2068\u2069"  # first strong isolate, and pop directional isolate
_JOINERS = "\u200c\u200d"  # some scripts need them


def visible(text: str, keep: str = "") -> str:
    """`text` with every unprintable character, other than those in `keep`, written as Python would."""
    if text.isprintable():
        return text
    keep += _JOINERS
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def isolated(text: str) -> str:
    """`text`, marked if it runs from right to left, so that it cannot reorder the words around it."""
    if any(bidirectional(character) in ("R", "AL", "AN") for character in text):
        return ISOLATES[0] + text + ISOLATES[1]
    return text


def visible_unmarked(text: str) -> str:
    """`visible(text)` without the marks of `isolated`, which terminals do not obey."""
    return visible(text.replace(ISOLATES[0], "").replace(ISOLATES[1], ""))
