"""Chooses the reader for whatever `solve` takes."""

from __future__ import annotations

import sys

from upsolve.errors import InputError, quote
from upsolve.fold.grid import Grid
from upsolve.fold.readers.cells import from_array, from_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def is_image(sheet: object) -> bool:
    return isinstance(sheet, getattr(sys.modules.get("PIL.Image"), "Image", ()))


def as_grid(sheet: Any) -> Grid:
    """A grid of its own for whatever `solve` takes, safe for the kernels to read."""
    grid = _read(sheet)
    grid.check()
    return grid


def _read(sheet: Any) -> Grid:
    if isinstance(sheet, Grid):
        return sheet
    if is_image(sheet):
        from upsolve.fold.readers.images import from_image

        return from_image(sheet)
    if hasattr(sheet, "__array__") or hasattr(sheet, "__array_interface__"):
        return from_array(sheet)
    if isinstance(sheet, str | bytes | dict | set | frozenset) or not hasattr(sheet, "__iter__"):
        raise InputError(f"a sheet is a list of rows or an array, not {quote(sheet)}")
    return from_rows(list(sheet))
