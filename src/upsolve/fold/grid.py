"""A sheet's cells as bytes, so that equal colours have equal bytes and no others do."""

from __future__ import annotations

import sys

from upsolve.errors import InputError, counted, quote
from upsolve.memory import zeros
from upsolve.result import Frozen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable, Sequence
    from typing import Any

MOST_LINES = 10**9


class Grid(Frozen):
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


def check_size(height: int, width: int) -> None:
    if min(height, width) < 1:
        raise InputError(f"a sheet needs at least one row and one column, not {height} x {width}")
    if max(height, width) > MOST_LINES:
        raise InputError(f"a sheet can have {MOST_LINES:,} rows and columns at most, not {height} x {width}")


def is_image(sheet: object) -> bool:
    return isinstance(sheet, getattr(sys.modules.get("PIL.Image"), "Image", ()))


def as_grid(sheet: Any) -> Grid:
    """A grid of its own for whatever `solve` takes."""
    if isinstance(sheet, Grid):
        return sheet
    if is_image(sheet):
        from upsolve.fold.images import from_image

        return from_image(sheet)
    if hasattr(sheet, "__array__") or hasattr(sheet, "__array_interface__"):
        return _from_array(sheet)
    if isinstance(sheet, str | bytes | dict | set | frozenset) or not hasattr(sheet, "__iter__"):
        raise InputError(f"a sheet is a list of rows or an array, not {quote(sheet)}")
    return from_rows(list(sheet))


def from_rows(rows: Sequence[Any]) -> Grid:
    kinds = set(map(type, rows))
    if not kinds <= {str, bytes, list, tuple}:
        rows = [_as_row(row, number) for number, row in enumerate(rows)]
        kinds = set(map(type, rows))
    height, width = len(rows), len(rows[0]) if rows else 0
    if len(set(map(len, rows))) > 1:
        number, row = next((number, row) for number, row in enumerate(rows) if len(row) != width)
        raise InputError(f"row {number} has {counted(len(row), 'cell')}, but row 0 has {width:,}")
    check_size(height, width)
    if kinds == {str}:
        cell, encoding = (1, "ascii") if all(map(str.isascii, rows)) else (4, "utf-32-le")
        data, band = zeros("B", height * width * cell), max(1, (1 << 16) // width)
        for top in range(0, height, band):
            part = "".join(rows[top : top + band]).encode(encoding, "surrogatepass")
            data[top * width * cell : top * width * cell + len(part)] = part
        return Grid(height=height, width=width, data=data, stride=width * cell, cell=cell, encoding=encoding)
    try:
        return Grid(height=height, width=width, data=memoryview(b"".join(map(bytes, rows))), stride=width)
    except (TypeError, ValueError):
        return _from_colours(rows)


def _as_row(row: Any, number: int) -> Any:
    if isinstance(row, str):
        return str(row)
    row = row.tolist() if hasattr(row, "tolist") else row
    if isinstance(row, dict | set | frozenset) or not hasattr(row, "__iter__"):
        raise InputError(f"row {number} should be a string or a list of cells, not {quote(row)}")
    return list(row)


def _from_colours(rows: Sequence[Sequence[Any]]) -> Grid:
    from array import array

    numbers: dict[Hashable, int] = {}
    cells = array("i")
    for number, row in enumerate(rows):
        try:
            row = list(map(tuple, row)) if isinstance(row[0], list) else row
            fresh = [colour for colour in dict.fromkeys(row) if colour not in numbers]
        except TypeError as error:
            raise InputError(f"row {number} has a cell that cannot be a colour: {error}") from None
        for colour in fresh:
            if any(part != part for part in (colour if isinstance(colour, tuple) else [colour])):
                raise _not_a_number(number, row.index(colour))
            numbers[colour] = len(numbers)
        cells.extend(map(numbers.__getitem__, row))
    height, width, data = len(rows), len(rows[0]), memoryview(cells).cast("B")
    return Grid(height=height, width=width, data=data, stride=4 * width, cell=4, palette=tuple(numbers))


def _from_array(sheet: Any) -> Grid:
    import numpy

    cells = numpy.asarray(sheet)
    if cells.ndim == 1 and cells.dtype.kind in "USOT":
        return from_rows(cells.tolist())
    if cells.ndim not in (2, 3) or 0 in cells.shape[2:]:
        raise InputError(f"a sheet's array has shape (n, m) or (n, m, channels), not {cells.shape}")
    height, width = cells.shape[:2]
    check_size(height, width)
    inexact = cells.dtype.kind == "f" and cells.itemsize <= 8
    if cells.dtype.kind not in "biuUS" and not inexact:
        return from_rows(cells.tolist())
    data = zeros("B", cells.nbytes)
    copy = numpy.frombuffer(data, cells.dtype).reshape(cells.shape)
    copy[...] = cells
    if inexact:
        if numpy.isnan(copy.max()):
            raise _not_a_number(*numpy.argwhere(numpy.isnan(copy))[0][:2])
        copy += 0  # -0.0 becomes 0.0
    stride = len(data) // height
    return Grid(
        height=height,
        width=width,
        data=data,
        stride=stride,
        cell=stride // width,
        dtype=cells.dtype,
        channels=cells.shape[2:],
    )


def _not_a_number(row: int, column: int) -> InputError:
    return InputError(f"row {row}, column {column} is NaN, which matches no colour, not even itself")
