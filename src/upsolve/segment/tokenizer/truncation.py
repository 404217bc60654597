"""Which of each text's tokens go into which row, by the rules of `tokenizers`."""

from typing import NamedTuple

from upsolve.errors import InputError

Window = tuple[int, int]


class Truncation(NamedTuple):
    strategy: str
    """"longest_first", "only_first" or "only_second"."""
    room: int
    """The tokens in a row, less the special ones."""
    stride: int
    """The tokens that a window repeats from the one before."""
    from_left: bool
    overflows: bool

    def rows(self, first: Window, second: Window | None) -> list[tuple[int, int, int, int]]:
        """The rows of a text, or a pair, that is too long for one."""
        keep_first, keep_second = self._kept(first[1] - first[0], second[1] - second[0] if second else None)
        firsts, seconds = self._windows(first, keep_first), self._windows(second or (0, 0), keep_second)
        later = [(*one, *other) for one in firsts[1:] for other in seconds]
        return [(*firsts[0], *seconds[0]), *later, *[(*firsts[0], *other) for other in seconds[1:]]]

    def _kept(self, first: int, second: int | None) -> tuple[int, int]:
        if not self.room:
            return 0, 0
        if self.strategy == "longest_first":
            shorter = min(first, second or 0, self.room // 2)
            return (self.room - shorter, shorter) if first > (second or 0) else (shorter, self.room - shorter)
        if self.strategy == "only_first":
            return self._room_beside(second or 0, "second"), second or 0
        if second is None:
            raise InputError('truncation="only_second" needs a second text')
        return first, self._room_beside(first, "first")

    def _room_beside(self, length: int, which: str) -> int:
        if length >= self.room:
            raise InputError(
                f'truncation="{self.strategy}" leaves no room: '
                f"the {which} text alone fills the {self.room:,} tokens that max_length allows"
            )
        return self.room - length

    def _windows(self, tokens: Window, size: int) -> list[Window]:
        start, end = tokens
        if end - start <= size:
            return [tokens]
        if not size:
            return [(start, start), tokens] if self.overflows else [(start, start)]
        if self.stride >= size:
            raise InputError(
                f"stride must be less than the {size:,} tokens that a window holds, not {self.stride:,}"
            )
        shifts = range(0, end - start - self.stride if self.overflows else 1, size - self.stride)
        if self.from_left:
            return [(max(end - shift - size, start), end - shift) for shift in shifts]
        return [(start + shift, min(start + shift + size, end)) for shift in shifts]
