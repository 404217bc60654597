"""Reads the columns of a large table with PyArrow, and declines a table that needs more care.

Nothing here hands PyArrow a Python value to convert, because it would import pandas to do so.
"""

from typing import Any

from upsolve.formats.tables.records import PADDING


def read_columns(
    body: bytes, separator: str, width: int, chosen: list[int], blanks: bool
) -> list[Any] | None:
    """The chosen columns, just as `records` would give them. None if that is not certain.

    With `blanks`, any run of spaces and tabs separates cells.
    """
    try:
        import pyarrow
        from pyarrow import compute, csv
    except ImportError:
        return None
    quotes = body.count(b'"') if b'"' in body else 0
    if quotes % 2 or (blanks and (b" " if separator == "\t" else b"\t") in body):
        return None
    marks = [mark for mark in "#%'\"" if mark.encode() in body]  # may start a comment or a special cell
    needed = range(width) if quotes else range(max(chosen) + 1) if blanks else {*chosen, *[0] * bool(marks)}
    names = [str(at) for at in needed]
    try:
        table = csv.read_csv(
            pyarrow.BufferReader(body),
            csv.ReadOptions(column_names=list(map(str, range(width)))),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pyarrow.string()), include_columns=names
            ),
        )
    except pyarrow.ArrowInvalid:
        return None
    columns = dict(zip(needed, table.columns, strict=True))
    if not blanks and any(pad.encode()[-1:] in body for pad in PADDING if pad != separator):
        columns = {at: compute.utf8_trim(column, PADDING) for at, column in columns.items()}
        if quotes and not all(map(pyarrow.ChunkedArray.equals, columns.values(), table.columns)):
            return None  # padding counts if it is quoted
    if quotes and len(table) != body.rstrip().count(b"\n") + 1:
        return None
    for at, column in columns.items():
        if (blanks or at in chosen) and not compute.min(compute.binary_length(column)).as_py():
            return None
        for mark in marks:
            if (at == 0 or mark in "'\"") and compute.any(compute.starts_with(column, mark)).as_py():
                return None
    return [columns[at] for at in chosen]
