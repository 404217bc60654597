"""Writes rows as CSV, TSV, xlsx or Parquet, so that they read back the same and no cell can run."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain

from upsolve.errors import InputError, need, quote
from upsolve.formats.suffixes import PARQUET_SUFFIXES, WORKBOOK_SUFFIXES
from upsolve.formats.tables.formulas import defused
from upsolve.formats.tables.records import PADDING, Row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_ROWS, _MAX_COLUMNS, _MAX_CELL = 1 << 20, 1 << 14, 32_767  # Excel's


def write_table(rows: Iterable[Sequence[str]], suffix: str, header: Row | None = None) -> bytes:
    """The file in the format that `suffix` names, or else as CSV."""
    if suffix in PARQUET_SUFFIXES:
        return _text_as_parquet(list(rows), header)
    rows = chain([header], rows) if header else rows
    if suffix in WORKBOOK_SUFFIXES:
        return as_workbook(list(rows), suffix)
    return joined(rows, "\t" if suffix == ".tsv" else ",").encode()


def joined(rows: Iterable[Iterable[str]], separator: str = ",", ending: str = "\n") -> str:
    """CSV that `records` reads back as `rows`."""
    # Another separator needs quotes too, since the reader is not told which one was used.
    needs_quotes = re.compile(rf'[,;\t"\r\n]|\A[{PADDING}]|[{PADDING}]\Z|\A[#%] ').search

    def written(cell: str) -> str:
        cell = defused(cell)
        return '"' + cell.replace('"', '""') + '"' if needs_quotes(cell) else cell

    return "".join((separator.join(map(written, row)) or '""') + ending for row in rows)


def as_workbook(rows: Sequence[Sequence[Any]], suffix: str, title: str | None = None) -> bytes:
    """One worksheet of values. Text is stored as text, so it needs no apostrophe."""
    if suffix != ".xlsx":
        raise InputError(f"a workbook is written as .xlsx, not as {suffix}")
    if len(rows) > _MAX_ROWS or max(map(len, rows), default=0) > _MAX_COLUMNS:
        raise InputError(f"a worksheet holds {_MAX_ROWS:,} rows of {_MAX_COLUMNS:,} cells at most; write CSV")
    openpyxl = need("openpyxl", "excel")
    illegal = openpyxl.cell.cell.ILLEGAL_CHARACTERS_RE.search
    for value in chain.from_iterable(rows):
        if isinstance(value, str) and (len(value) > _MAX_CELL or illegal(value)):
            raise InputError(f"a worksheet cannot hold the cell {quote(value)}; write CSV")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(title)

    def stored(value: Any) -> Any:
        if not (isinstance(value, str) and value.startswith(("=", "#"))):
            return None if value == "" else value
        cell = openpyxl.cell.WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # openpyxl took it for a formula or an error
        return cell

    for row in rows:
        sheet.append(list(map(stored, row)))
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_parquet(table: Any) -> bytes:
    """The file for an Arrow table."""
    need("pyarrow.parquet", "tables").write_table(table, file := io.BytesIO())
    return file.getvalue()


def _text_as_parquet(rows: list[Sequence[str]], header: Row | None) -> bytes:
    pyarrow = need("pyarrow", "tables")
    names = list(header or ())
    names += map(str, range(len(names), max(map(len, rows), default=0)))
    columns = [
        pyarrow.array([row[at] if at < len(row) else None for row in rows], pyarrow.string())
        for at in range(len(names))
    ]
    return as_parquet(pyarrow.table(columns, names=names))
