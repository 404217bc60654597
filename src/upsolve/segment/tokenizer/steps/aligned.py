"""Text that remembers where each of its characters came from."""

from collections.abc import Iterable
from typing import NamedTuple

Span = tuple[int, int]


class Aligned(NamedTuple):
    text: str
    spans: list[Span]
    """For each character, its place in the text that the caller gave."""

    @classmethod
    def of(cls, text: str) -> "Aligned":
        return cls(text, list(zip(range(len(text)), range(1, len(text) + 1), strict=True)))

    def cut(self, start: int, end: int) -> "Aligned":
        return Aligned(self.text[start:end], self.spans[start:end])

    def span(self, start: int, end: int) -> Span:
        return self.spans[start][0], self.spans[end - 1][1]

    def prefixed(self, prefix: str) -> "Aligned":
        return Aligned(prefix + self.text, self.spans[:1] * len(prefix) + self.spans)

    def mapped(self, images: list[str]) -> "Aligned":
        """With each character replaced by its image, which may be empty."""
        spans = [span for span, image in zip(self.spans, images, strict=True) for _ in image]
        return Aligned("".join(images), spans)

    def rewritten(self, letters: Iterable[str], used: Iterable[int]) -> "Aligned":
        """New letters, each of which uses up some old ones.

        A letter takes the span of the first that it uses; one that uses none, that of the last one used.
        """
        spans, at = [], 0
        for count in used:
            spans.append(self.spans[at if count else max(at - 1, 0)])
            at += count
        return Aligned("".join(letters), spans)
