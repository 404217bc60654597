"""A sheet's cells as bytes, so that equal colours have equal bytes and no others do."""

from __future__ import annotations

import sys

from upsolve.errors import InputError
from upsolve.result import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable
    from typing import Any

MAX_LINES = 10**9


class Grid(Record):
    """Cell (row, column) is the `cell` bytes from `data[row * stride + column * cell]`."""

    height: int
    width: int
    data: memoryview
    stride: int
    cell: int = 1
    # How bytes become colours again: by one of these, or else as a byte's number.
    encoding: str | None = None
    palette: tuple[Hashable, ...] | None = None
    dtype: Any = None
    channels: tuple[int, ...] = ()  # with `dtype`: the array's shape after (n, m)

    def check(self) -> None:
        """The kernels rely on this, and a caller's thread may have resized a sheet while it was copied."""
        check_size(self.height, self.width)
        row = self.width * self.cell
        if not 0 < row <= self.stride or len(self.data) < (self.height - 1) * self.stride + row:
            raise changed()

    def colour(self, row: int, column: int) -> Hashable:
        """The cell as it was given: a character, a number, a tuple of channels, and so on."""
        start = row * self.stride + column * self.cell
        raw = self.data[start : start + self.cell]
        if self.encoding:
            return str(raw, self.encoding, "surrogatepass")
        if self.dtype is not None:
            import numpy

            channels = numpy.frombuffer(raw, self.dtype).tolist()
            return tuple(channels) if len(channels) > 1 else channels[0]
        number = int.from_bytes(raw, sys.byteorder)
        return self.palette[number] if self.palette else number

    def rows(self) -> list[list[Hashable]]:
        return [[self.colour(row, column) for column in range(self.width)] for row in range(self.height)]

    def crop(self, top: int, left: int, height: int, width: int) -> Any:
        """A copy of a rectangle that is in the grid: strings, an array or lists, as the cells were given."""
        starts = range(top * self.stride + left * self.cell, (top + height) * self.stride, self.stride)
        rows = [self.data[start : start + width * self.cell] for start in starts]
        if self.encoding:
            return [str(row, self.encoding, "surrogatepass") for row in rows]
        if self.dtype is None and self.palette is None:
            return [row.tolist() for row in rows]
        if self.palette and self.cell > 1:
            return [[self.palette[number] for number in row.cast("i")] for row in rows]
        import numpy

        cells = numpy.frombuffer(bytearray().join(rows), numpy.uint8 if self.palette else self.dtype)
        cells = cells.reshape(height, width, *self.channels)
        return numpy.array(self.palette, numpy.uint8)[cells] if self.palette else cells  # an image's palette


def changed() -> InputError:
    return InputError("the sheet changed size while it was being read")


def check_size(height: int, width: int) -> None:
    if min(height, width) < 1:
        raise InputError(f"a sheet needs at least one row and one column, not {height} x {width}")
    if max(height, width) > MAX_LINES:
        raise InputError(f"a sheet can have {MAX_LINES:,} rows and columns at most, not {height} x {width}")
