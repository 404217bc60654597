"""Spells out control characters, so that users' text cannot steer a terminal or break XML."""

_JOINERS = "\u200c\u200d"  # some scripts need them


def visible(text: str, keep: str = "") -> str:
    """`text` with every unprintable character, other than those in `keep`, written as Python would."""
    if text.isprintable():
        return text
    keep += _JOINERS
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)
