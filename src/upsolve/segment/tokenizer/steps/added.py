"""Added tokens, such as <mask>: found in the text before the model sees the rest."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from upsolve.result import lazy
from upsolve.segment.tokenizer.steps.spec import WHITESPACE, unicode_pattern

ORDINARY = -1  # in place of an id, for text between added tokens
_SPACES = re.compile(f"[{WHITESPACE}]*")


class AddedToken(NamedTuple):
    id: int
    content: str
    special: bool
    single_word: bool
    lstrip: bool
    rstrip: bool
    normalized: bool


class Finder:
    """Finds the leftmost token, the longest there, and so on."""

    def __init__(self, tokens: dict[str, AddedToken], passes_special: bool = False) -> None:
        """The keys are the tokens as a text has them. With `passes_special`, special ones stay text."""
        self.tokens, self.passes_special = tokens, passes_special
        self.initials = "".join(sorted({text[0] for text in tokens}))
        whole_words = any(token.single_word for token in tokens.values())
        self.word_character = unicode_pattern(r"\w") if whole_words else None

    @lazy
    def pattern(self) -> re.Pattern[str]:
        """Grouped by first character, so that a search tries only the tokens that could start at a place."""
        groups = [
            re.escape(initial) + f"(?:{'|'.join(re.escape(text[1:]) for text in group)})"
            for initial, group in groupby(sorted(self.tokens, reverse=True), lambda text: text[0])
        ]
        return re.compile("|".join(groups))

    def split(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Each stretch's start and end, and its token's id or ORDINARY."""
        done = 0
        for match in self.pattern.finditer(text) if self.tokens else ():
            token, (start, end) = self.tokens[match[0]], match.span()
            if token.special and self.passes_special:
                continue
            if token.single_word and (self._is_word_at(text, start - 1) or self._is_word_at(text, end)):
                continue
            if token.lstrip:
                start = done + len(text[done:start].rstrip(WHITESPACE))
            if token.rstrip and (spaces := _SPACES.match(text, end)):
                end = spaces.end()
            if done < start:
                yield done, start, ORDINARY
            if start < end:
                yield start, end, token.id
            done = end
        if done < len(text):
            yield done, len(text), ORDINARY

    def _is_word_at(self, text: str, at: int) -> bool:
        return at >= 0 and bool(self.word_character and self.word_character.match(text, at))
