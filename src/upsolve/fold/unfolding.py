"""Rebuilds a sheet from its core and its folds."""

from __future__ import annotations

from operator import index

from upsolve.errors import InputError, quote
from upsolve.fold.grid import check_size
from upsolve.fold.readers.objects import as_grid, is_image
from upsolve.runtime.memory import require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    Folds = list[tuple[str, float]]

_SIDES = ("top", "bottom", "left", "right")


def unfold(core: Any, folds: Iterable[Sequence[Any]], shape: Sequence[int] | None = None) -> Any:
    """The sheet that `folds` turn into `core`: strings, lists, an array or an image, as `core` is.

    Folds from a Sheet know its shape. With plain (side, crease) pairs that fold the bottom or the right,
    give the unfolded (height, width) as `shape`. Raises InputError if the folds do not fit the core.

    >>> from upsolve import fold
    >>> sheet = fold.solve(["01100", "10011"])
    >>> sheet.core, sheet.folds
    (['01', '10'], (Fold(side='right', crease=4), Fold(side='right', crease=2)))
    >>> unfold(sheet.core, sheet.folds)
    ['01100', '10011']
    """
    import numpy

    grid = as_grid(core)
    creases, sizes = _sorted_by_axis(folds, shape)
    cores = grid.height, grid.width
    height, width = (_length(*axis) for axis in zip(creases, sizes, cores, strict=True))
    check_size(height, width)
    cell = 8 if grid.cell == 4 else grid.cell  # perhaps a list's item
    require(2 * cell * height * width + 16 * (height + width), f"a {height:,} x {width:,} sheet")
    rows, columns = (_sources(*axis) for axis in zip(creases, (height, width), cores, strict=True))
    cells = numpy.asarray(core) if is_image(core) else grid.crop(0, 0, *cores)
    if isinstance(cells, list):
        picks = columns.tolist()
        wide = [[row[at] for at in picks] for row in cells]
        wide = list(map("".join, wide)) if grid.encoding else wide  # type: ignore[arg-type]
        return [wide[at][:] for at in rows.tolist()]
    cells = cells.take(columns, axis=1).take(rows, axis=0)
    if not is_image(core):
        return cells
    image = core.crop((0, 0, 1, 1)).resize((width, height), 0)  # keeps the mode, palette and transparency
    image.frombytes((numpy.packbits(cells, axis=1) if core.mode == "1" else cells).tobytes())
    return image


def _sorted_by_axis(folds: Any, shape: Any) -> tuple[list[Folds], list[int | None]]:
    """The folds of the rows and of the columns, and how many of each there were, if that is known."""
    creases: list[Folds] = [[], []]
    sizes: list[int | None] = [None, None]
    try:
        if shape is not None:
            sizes[0], sizes[1] = map(index, shape[:2])
    except (TypeError, ValueError):
        raise InputError(f"shape is (height, width), not {quote(shape)}") from None
    fold = folds
    try:
        for fold in folds:
            side, crease = fold
            axis = _SIDES.index(side) // 2
            creases[axis].append((side, _crease(crease)))
            if sizes[axis] is None:
                sizes[axis] = getattr(fold, "lines", None)
    except (TypeError, ValueError):
        raise InputError(f"a fold is top, bottom, left or right and a crease, not {quote(fold)}") from None
    return creases, sizes


def _crease(number: Any) -> float:
    if hasattr(number, "__index__"):
        return index(number)
    if isinstance(number, str) or number % 0.5:
        raise ValueError
    return float(number)


def _length(folds: Folds, given: int | None, core: int) -> int:
    if given is not None:
        return given
    if any(side in ("bottom", "right") for side, _ in folds):
        raise InputError(
            "a crease does not tell how much of the bottom or right moved: pass shape=(height, width)"
        )
    return core + max([0, *(int(crease) for _, crease in folds)])


def _sources(folds: Folds, lines: int, core: int) -> Any:
    """For each line of the sheet, the core's line on which it lands."""
    import numpy

    low, high, moved = 0, lines, []
    for side, crease in folds:
        near = side in ("top", "left")
        before, after = int(crease // 1), int(-(-crease // 1))  # they differ if it runs through a line
        start, stop = (low, before) if near else (after, high)
        if not 0 < stop - start <= (high - after if near else before - low):
            raise InputError(
                f"{side} {quote(crease)} does not fold the smaller part of lines {low} to {high}"
            )
        moved.append((start, stop, before + after - stop))
        low, high = (before, high) if near else (low, after)
    if high - low != core:
        raise InputError(f"the folds leave {high - low:,} of {lines:,} lines, but the core has {core:,}")
    sources = numpy.empty(lines, numpy.intp)
    sources[low:high] = numpy.arange(core)
    for start, stop, under in reversed(moved):
        sources[start:stop] = sources[under : under + stop - start][::-1]
    return sources
