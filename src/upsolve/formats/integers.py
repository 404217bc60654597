"""Reads the contests' streams of integers, and writes them."""

from __future__ import annotations

from upsolve.errors import InputError, quote
from upsolve.formats.kernels import numbers
from upsolve.runtime.memory import zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from upsolve.formats.source import Source

_BLANKS = b"\n \r\t\v\f"
_LONGEST_TOKEN = 4096


class Block:
    """Whole tokens, parsed: `values` stops short of the first that is no 64-bit integer."""

    def __init__(self, data: bytes, room: memoryview | None = None) -> None:
        if room is None or len(room) <= len(data) // 2:
            room = zeros("q", len(data) // 2 + 1)
        count, self.stop, self.lines = numbers.parse(data, room)
        self.data, self.room, self.values = data, room, room[:count]

    def bad_token(self) -> bytes | None:
        return self.data[self.stop :].split(None, 1)[0] if self.stop < len(self.data) else None

    def lines_before(self, index: int) -> int:
        """The line breaks before the token at `index`."""
        after = self.data.split(None, index)[index]
        return self.data.count(b"\n", 0, len(self.data) - len(after))


def not_an_integer(token: str) -> str:
    digits = token[1:] if token[:1] in "+-" else token
    fault = "does not fit in 64 bits" if digits.isascii() and digits.isdigit() else "is not a whole number"
    return f"{quote(token)} {fault}"


class Integers:
    """A cursor over a source's integers. Blocks may be parsed elsewhere, and then `enter`ed in order."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.unparsed = _whole_tokens(source)
        self.block = Block(b"")
        self.line = 1  # where the block starts
        self.used = 0  # how many of its values have been taken
        self.last: tuple[Block, int, int] | None = None  # the latest block with values, its line and count

    def enter(self, block: Block) -> None:
        """Move on to the next block, unless this one stopped at a bad token."""
        self.check_token()
        if self.used:
            self.last = self.block, self.line, self.used
        self.line += self.block.lines
        self.block, self.used = block, 0

    def check_token(self) -> None:
        if token := self.block.bad_token():
            line = self.line + self.block.lines
            raise self.source.error(not_an_integer(self.source.decode(token, line)), line)

    def take(self, count: int) -> list[int]:
        """The next `count` integers, or as many as there are."""
        taken: list[int] = []
        while True:
            values = self.block.values[self.used : self.used + min(count - len(taken), 1 << 30)]
            taken += values.tolist()
            self.used += len(values)
            if len(taken) == count:
                return taken
            self.check_token()
            if (data := next(self.unparsed, None)) is None:
                return taken
            self.enter(Block(data))

    def header(self, names: str) -> list[int]:
        """One integer for each of the space-separated `names`."""
        values = self.take(len(names.split()))
        if len(values) < len(names.split()):
            state = "ends too soon" if values else "is empty"
            raise self.error(f"the input {state}: it should start with `{names}`")
        return values

    def expect_end(self, after: str) -> None:
        if extra := self.take(1):
            raise self.error(f"extra number {extra[0]} after {after}")

    def error(self, cause: str) -> InputError:
        """An error at the latest integer taken."""
        if not self.used and not self.last:
            return self.source.error(cause, 1)
        block, line, used = self.last if self.last and not self.used else (self.block, self.line, self.used)
        return self.source.error(cause, line + block.lines_before(used - 1))


def _whole_tokens(source: Source) -> Iterator[bytes]:
    """The source's chunks, cut again so that no token is split."""
    rest = b""
    for chunk in source.chunks():
        tail = max(0, len(chunk) - 64)
        cut = 1 + max(chunk.rfind(blank, tail) for blank in _BLANKS) or 1 + max(map(chunk.rfind, _BLANKS))
        if cut:
            yield b"".join((rest, memoryview(chunk)[:cut]))
            rest = b""
        rest += chunk[cut:]
        if len(rest) > _LONGEST_TOKEN:
            raise source.error(f"{quote(rest.decode(errors='replace'))} is too long to be a number")
    yield rest


def pairs_as_text(values: memoryview, within: bytes, after: bytes) -> Iterator[memoryview]:
    """Non-negative 32-bit `values` in decimal, with `within` inside each pair and `after` after it."""
    step = 1 << 16
    for start in range(0, len(values), step):
        part = values[start : start + step]
        room = memoryview(bytearray(len(part) * (10 + max(len(within), len(after)))))
        yield room[: numbers.write_pairs(part, within, after, room)]
