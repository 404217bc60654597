"""The API and its result. Rows and columns fold independently, so each is solved as an `_Axis`."""

from __future__ import annotations

from collections import namedtuple
from operator import index

from upsolve.errors import InputError, quote
from upsolve.fold.grid import Grid
from upsolve.fold.kernels import creases
from upsolve.fold.readers.objects import as_grid
from upsolve.problem.drawable import Drawable
from upsolve.result import Record, lazy
from upsolve.runtime.memory import require, zeros
from upsolve.runtime.threads import pipeline, thread_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

Rectangle = namedtuple("Rectangle", "top left height width")
Rectangle.__doc__ = "Part of a sheet, in the unfolded sheet's coordinates."


class Fold(namedtuple("Fold", "side crease")):
    """`side` is the part that moves; crease c lies between lines c-1 and c of the unfolded sheet."""

    # The first fold of the bottom also remembers the sheet's height, and that of the right its width.
    # Creases alone do not tell `unfold` how much those two folds moved.
    lines: int | None = None
    __setattr__ = __delattr__ = Record.__setattr__


class _Axis(Record):
    radius: memoryview
    reach: memoryview
    count: int
    shortest: tuple[int, int]

    @classmethod
    def swept(cls, radius: memoryview) -> _Axis:
        reach = zeros("B", len(radius))
        count, low, high = creases.sweep(radius, reach)
        return cls(radius=radius, reach=reach, count=count, shortest=(low, high - low))

    def has(self, low: int, size: int) -> bool:
        return 0 <= low < low + size < len(self.reach) and creases.reachable(self.reach, low, low + size)

    def reached(self, start: int, near: bool) -> Iterator[int]:
        while (start := creases.next_reached(self.reach, start, near)) < len(self.reach):
            yield start
            start += 1

    def intervals(self) -> Iterator[tuple[int, int]]:
        """Each (start, size), in order. The far edges found once are remembered, to stay linear."""
        fars = list(self.reached(1, near=False))
        first = 0
        for low in self.reached(0, near=True):
            while fars[first] <= low:
                first += 1
            yield from ((low, fars[later] - low) for later in range(first, len(fars)))

    def folds(self, low: int, size: int, near: str, far: str) -> list[Fold]:
        lines = len(self.radius) - 1
        from_far = [Fold(far, crease) for crease in creases.route(self.radius, lines, low + size, low)]
        for first in from_far[:1]:
            vars(first)["lines"] = lines
        return [Fold(near, crease) for crease in creases.route(self.radius, 0, low, lines)] + from_far


class Sheet(Drawable):
    """The rectangles that a sheet can be folded into: `rectangle in sheet` tests one; iterating gives all."""

    count: int
    """How many there are, the whole sheet included."""
    smallest: Rectangle
    """The one with the least area, then the least `top`, then the least `left`."""
    grid: Grid
    _rows: _Axis
    _columns: _Axis
    _printed = ("count", "smallest")
    _compared = ("shape", "_reach")

    @property
    def shape(self) -> tuple[int, int]:
        return self.grid.height, self.grid.width

    @property
    def _reach(self) -> tuple[memoryview, memoryview]:
        return self._rows.reach, self._columns.reach

    @lazy
    def folds(self) -> tuple[Fold, ...]:
        """The folds that lead to `smallest`."""
        return self.folds_to(self.smallest)

    @property
    def core(self) -> Any:
        """A fresh copy of the cells in `smallest`: strings, lists or an array, as the sheet was given."""
        return self.grid.crop(*self.smallest)

    def crop(self, rectangle: Sequence[int]) -> Any:
        """Like `core`, for any (top, left, height, width) that folds lead to."""
        return self.grid.crop(*self._reached(rectangle))

    def _reached(self, rectangle: Sequence[int]) -> Rectangle:
        if rectangle not in self:
            raise InputError(f"no folds lead to {quote(rectangle, 80)}, read as (top, left, height, width)")
        return Rectangle(*map(index, rectangle))

    def folds_to(self, rectangle: Sequence[int]) -> tuple[Fold, ...]:
        """Folds that leave (top, left, height, width): the top's, the bottom's, the left's, the right's.

        Each side takes the fewest folds that it can at its turn. Time is linear in rows plus columns.
        Raises InputError for a rectangle that cannot be reached.
        """
        top, left, height, width = self._reached(rectangle)
        return (
            *self._rows.folds(top, height, "top", "bottom"),
            *self._columns.folds(left, width, "left", "right"),
        )

    def __contains__(self, rectangle: Any) -> bool:
        try:
            top, left, height, width = map(index, rectangle)
        except (TypeError, ValueError):
            return False
        return self._rows.has(top, height) and self._columns.has(left, width)

    def __iter__(self) -> Iterator[Rectangle]:
        """Every rectangle, lazily, by top, height, left and width."""
        for top, height in self._rows.intervals():
            for left, width in self._columns.intervals():
                yield Rectangle(top, left, height, width)


def solve(sheet: Any, *, threads: int | None = None) -> Sheet:
    """Find every rectangle that folding can leave, in time linear in the sheet.

    `sheet` is a list of strings, a list of lists of colours, an array of shape (n, m) or
    (n, m, channels), or a Pillow image. Raises InputError if it is empty or ragged, or holds NaN.

    >>> sheet = solve(["0110", "1001"])
    >>> sheet
    Sheet(count=3, smallest=Rectangle(top=0, left=0, height=2, width=2))
    >>> sheet.folds_to((0, 2, 2, 2))
    (Fold(side='left', crease=2),)
    """
    grid = as_grid(sheet)
    require(5 * (grid.height + grid.width), f"a {grid.height:,} x {grid.width:,} sheet")
    rows, columns = map(_Axis.swept, _radii(grid, thread_count(threads)))
    (top, height), (left, width) = rows.shortest, columns.shortest
    smallest = Rectangle(top, left, height, width)
    return Sheet(count=rows.count * columns.count, smallest=smallest, grid=grid, _rows=rows, _columns=columns)


def _radii(grid: Grid, threads: int) -> tuple[memoryview, memoryview]:
    """For the rows and for the columns. Columns mirror each other if they do in every band of rows."""
    rows = zeros("i", grid.height + 1)
    creases.measure_rows(grid.data, grid.stride, grid.width * grid.cell, rows)
    bands = max(1, min(threads, grid.height // 64, len(grid.data) >> 20))
    step = -(-grid.height // bands)
    found: list[memoryview] = []

    def measure(top: int) -> None:
        found.append(radius := zeros("i", grid.width + 1))
        band = rows[top : min(top + step, grid.height)]
        creases.measure_columns(grid.data[top * grid.stride :], grid.stride, grid.cell, band, radius)

    pipeline(range(0, grid.height, step), measure, threads=bands)
    for other in found[1:]:
        creases.keep_least(found[0], other)
    return rows, found[0]
