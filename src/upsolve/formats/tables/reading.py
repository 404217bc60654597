"""Chooses the reader for a table's file."""

from upsolve.errors import InputError
from upsolve.formats.source import Source
from upsolve.formats.suffixes import (
    OTHER_SPREADSHEETS,
    PARQUET_SIGNATURE,
    PARQUET_SUFFIXES,
    WORKBOOK_SUFFIXES,
    ZIP_SIGNATURE,
)
from upsolve.formats.tables.layout import IsHeader
from upsolve.formats.tables.table import Table
from upsolve.formats.tables.text import TextTable


def is_binary_table(source: Source) -> bool:
    """Whether `read_table` must have the bytes as they are stored. This reads nothing away."""
    if source.suffix in PARQUET_SUFFIXES + WORKBOOK_SUFFIXES + OTHER_SPREADSHEETS:
        return True
    return source.starts_with((PARQUET_SIGNATURE, ZIP_SIGNATURE))


def read_table(
    source: Source,
    is_header: IsHeader | None = None,
    comments: bool = True,
    data: bytes | None = None,
    worksheet: str | None = None,
) -> Table:
    """Text, Parquet or xlsx. `data` is the file's content, if that has been read already."""
    if source.suffix in OTHER_SPREADSHEETS:
        raise InputError(f"is a {source.suffix} spreadsheet, which upsolve does not read; save it as .xlsx")
    if data is None:
        data = source.read_bytes(text=not is_binary_table(source))
    if data.startswith(ZIP_SIGNATURE) or source.suffix in WORKBOOK_SUFFIXES:
        from upsolve.formats.tables.workbook import WorkbookTable

        return WorkbookTable(source, data, is_header, comments, worksheet)
    if worksheet is not None:
        raise InputError("--worksheet is for an xlsx workbook")
    if data.startswith(PARQUET_SIGNATURE) or source.suffix in PARQUET_SUFFIXES:
        from upsolve.formats.tables.parquet import ParquetTable

        return ParquetTable(source, data)
    return TextTable(source, data, is_header, comments)
