"""A solution in the form that is printed."""

from __future__ import annotations

from upsolve.result import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from upsolve.show.story import Story

    Text = str | bytes | memoryview


class Solution(Record):
    """The callables run only if their part is asked for. The first two default to giving nothing."""

    answer: object
    witness: Callable[[], Iterable[Text]] = tuple  # the text after the answer's line
    # The JSON after "answer". A bytes value is JSON already, and an iterator gives JSON in parts.
    fields: Callable[[], dict[str, object]] = dict
    story: Callable[[], Story] | None = None  # None where too little was kept to tell it

    def output(self, witness: bool) -> bytes:
        """What a right program could print."""
        parts = [f"{self.answer}\n", *(self.witness() if witness else ())]
        return b"".join(part.encode() if isinstance(part, str) else part for part in parts)
