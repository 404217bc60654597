"""Names are compared exactly, so a slip of the keyboard makes two of one. This notices."""

from collections.abc import Collection, Hashable
from unicodedata import normalize

from upsolve.errors import quote

MAX_NAMES = 20_000  # more were not typed by hand
_UNSEEN = dict.fromkeys(map(ord, "\xad\u200b\u200e\u200f\u2060\ufeff"))


def lookalikes(names: Collection[Hashable], plural: str) -> str:
    """A notice about two names that differ only in case, blanks or encoding; empty if there are none."""
    if len(names) > MAX_NAMES:
        return ""
    seen: dict[str, str] = {}
    for name in map(str, names):
        look = name if name.isascii() else normalize("NFKC", name.translate(_UNSEEN))
        look = " ".join((look.casefold() if len(look) > 2 else look).split())  # `a` and `A` are on purpose
        if (twin := seen.setdefault(look, name)) != name:
            return f"{quote(twin)} and {quote(name)} look alike, but count as two {plural}"
    return ""
