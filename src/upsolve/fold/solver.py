"""The API and its result. Rows and columns fold independently, so each is solved as an `_Axis`."""

from __future__ import annotations

from collections import namedtuple
from operator import index

from upsolve.errors import InputError, quote
from upsolve.fold.grid import Grid
from upsolve.fold.kernels import creases, edges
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

_NO_MIDDLES = memoryview(b"").cast("i")


class Fold(namedtuple("Fold", "side crease")):
    """`side` is the part that moves. Crease c lies between lines c-1 and c of the unfolded sheet.

    Crease c + 0.5 runs through the cells of line c, which stays.
    """

    # The first fold of the bottom also remembers the sheet's height, and that of the right its width.
    # Creases alone do not tell `unfold` how much those two folds moved.
    lines: int | None = None
    __setattr__ = __delattr__ = Record.__setattr__


class _Axis(Record):
    """The rows, or the columns. The arrays are described in kernels/."""

    radius: memoryview
    middle: memoryview = _NO_MIDDLES
    reach: memoryview
    count: int
    shortest: tuple[int, int]

    @classmethod
    def swept(cls, radius: memoryview, middle: memoryview = _NO_MIDDLES) -> _Axis:
        reach = zeros("B", len(radius))
        count, low, high = (
            edges.sweep_through(radius, middle, reach) if middle else edges.sweep(radius, reach)
        )
        return cls(radius=radius, middle=middle, reach=reach, count=count, shortest=(low, high - low))

    def has(self, low: int, size: int) -> bool:
        return 0 <= low < low + size < len(self.reach) and edges.reachable(self.reach, low, low + size)

    def reached(self, start: int, near: bool) -> Iterator[int]:
        while (start := edges.next_reached(self.reach, start, near)) < len(self.reach):
            yield start
            start += 1

    def creases_to(self, edge: int, near: bool) -> list[float]:
        """The creases at which a fold can bring the near, or far, edge to a place that it reaches."""
        line = edge if near else edge - 1
        radii = {edge: self.radius[edge], line + 0.5: self.middle[line] if self.middle else 0}
        if near:
            return [at for at, radius in radii.items() if next(self.reached(edge - radius, near)) < edge]
        before = next(self.reached(edge + 1, near))
        return [at for at, radius in radii.items() if before <= edge + radius]

    def intervals(self) -> Iterator[tuple[int, int]]:
        """Each (start, size), in order. The far edges found once are remembered, to stay linear."""
        fars = list(self.reached(1, near=False))
        first = 0
        for low in self.reached(0, near=True):
            while first < len(fars) and not self.has(low, fars[first] - low):
                first += 1
            yield from ((low, fars[later] - low) for later in range(first, len(fars)))

    def folds(self, low: int, size: int, near: str, far: str) -> list[Fold]:
        lines, high = len(self.radius) - 1, low + size

        def moves(side: str, start: int, target: int, other: int) -> list[Fold]:
            route = [
                Fold(side, crease) for crease in edges.route(self.radius, self.middle, start, target, other)
            ]
            if route and side == far:
                vars(route[0])["lines"] = lines
            return route

        # The edge that moves last can leave one line only by folding an equal line onto it.
        if size == 1 and high < lines and not (self.radius[high] and self.has(low, 2)):
            return moves(far, lines, high, 0) + moves(near, 0, low, high)
        return moves(near, 0, low, lines) + moves(far, lines, high, low)


class Sheet(Drawable):
    """The rectangles that a sheet can be folded into: `rectangle in sheet` tests one; iterating gives all."""

    count: int
    """How many there are, the whole sheet included."""
    smallest: Rectangle
    """The one with the least area, then the least `top`, then the least `left`."""
    grid: Grid
    through_cells: bool = False
    """Whether folds along the middle of a row or column were allowed."""
    _rows: _Axis
    _columns: _Axis
    _printed = ("count", "smallest")
    _compared = ("shape", "_reach")

    @property
    def shape(self) -> tuple[int, int]:
        return self.grid.height, self.grid.width

    @property
    def _axes(self) -> tuple[_Axis, _Axis]:
        return self._rows, self._columns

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
        Through cells, a single row or column may need the bottom or the right to go first.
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


def solve(sheet: Any, *, through_cells: bool = False, threads: int | None = None) -> Sheet:
    """Find every rectangle that folding can leave, in time linear in the sheet.

    `sheet` is a list of strings, a list of lists of colours, an array of shape (n, m) or
    (n, m, channels), or a Pillow image. With `through_cells`, a fold may also run along the middle of a row
    or column, which stays. Raises InputError if the sheet is empty or ragged, or holds NaN or masked cells,
    and for an image whose colours are not exact.

    >>> sheet = solve(["0110", "1001"])
    >>> sheet
    Sheet(count=3, smallest=Rectangle(top=0, left=0, height=2, width=2))
    >>> sheet.folds_to((0, 2, 2, 2))
    (Fold(side='left', crease=2),)
    >>> solve(["abcba"], through_cells=True).folds
    (Fold(side='right', crease=2.5),)
    """
    grid, threads = as_grid(sheet), thread_count(threads)
    gaps = (0, 1) if through_cells else (0,)
    require((1 + 4 * len(gaps)) * (grid.height + grid.width), f"a {grid.height:,} x {grid.width:,} sheet")
    threads = min(threads, max(1, len(grid.data) >> 20))
    row_radii = _row_radii(grid, gaps, threads)
    rows, columns = _Axis.swept(*row_radii), _Axis.swept(*_column_radii(grid, row_radii, threads))
    (top, height), (left, width) = rows.shortest, columns.shortest
    return Sheet(
        count=rows.count * columns.count,
        smallest=Rectangle(top, left, height, width),
        grid=grid,
        through_cells=bool(through_cells),
        _rows=rows,
        _columns=columns,
    )


def _row_radii(grid: Grid, gaps: tuple[int, ...], threads: int) -> list[memoryview]:
    """For each gap between a mirror's halves: 0 gives `radius`, and 1 gives `middle`."""
    radii = [zeros("i", grid.height + 1) for _ in gaps]

    def measure(gap: int) -> None:
        creases.measure_rows(grid.data, grid.stride, grid.width * grid.cell, radii[gap], gap)

    pipeline(gaps, measure, threads=min(threads, len(gaps)))
    return radii


def _column_radii(grid: Grid, row_radii: list[memoryview], threads: int) -> list[memoryview]:
    """Like `_row_radii`. Columns mirror each other if they do in every band of rows."""
    bands = max(1, min(threads, grid.height // 64))
    step = -(-grid.height // bands)
    row_radius, row_middle = (*row_radii, _NO_MIDDLES)[:2]
    radii: list[memoryview] = []

    def measure(task: tuple[int, int]) -> tuple[int, memoryview]:
        top, gap = task
        band, radius = slice(top, min(top + step, grid.height)), zeros("i", grid.width + 1)
        cells = grid.data[top * grid.stride :]
        creases.measure_columns(
            cells, grid.stride, grid.cell, row_radius[band], row_middle[band], radius, gap
        )
        return gap, radius

    def combine(done: tuple[int, memoryview]) -> None:
        gap, radius = done
        if gap < len(radii):
            creases.keep_least(radii[gap], radius)
        else:
            radii.append(radius)

    tasks = [(top, gap) for top in range(0, grid.height, step) for gap in range(len(row_radii))]
    pipeline(tasks, measure, combine, threads=min(threads, len(tasks)))
    return radii
