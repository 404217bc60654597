"""Splits text into records and cells, and joins them again so that no cell is a spreadsheet's formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from upsolve.errors import InputError, quote

BLANKS = " "  # as a separator: any run of spaces and tabs
PADDING = " \t\xa0"
_FORMULA = re.compile(r"(?!-?[\d.,]*(?:[eE][-+]?\d+)?$)'*[-=+@]")  # a number may keep its minus
_SUSPECT = re.compile(rb'[-=+@](?<![^\s,;"\xa0].)')  # a sign that may start a cell
_DEFUSED = re.compile(r"'+[-=+@]")


def lines_of(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def records(lines: Iterator[str], separator: str, number: int = 1) -> Iterator[tuple[int, list[str], str]]:
    """The line number, the cells and the text of each record that has something in it."""
    for text in lines:
        taken = 1
        if '"' in text and _has_quoted_cells(text, separator):
            cells, parts = _quoted(text, lines, separator, number)
            text, taken = "".join(parts), len(parts)
        elif separator == BLANKS:
            cells = list(filter(None, text.rstrip("\r\n").replace("\t", " ").split(" ")))
        else:
            cells = text.rstrip("\r\n").split(separator)
            if " " in text or "\xa0" in text or (separator != "\t" and "\t" in text):
                cells = list(map(_trimmed, cells))
        if "'" in text and separator != BLANKS:
            cells = [cell[1:] if _DEFUSED.match(cell) else cell for cell in cells]
        if any(cells):
            yield number, cells, text
        number += taken


def is_comment(text: str, separator: str) -> bool:
    """Whether a line is one for certain. With a separator, `#1,A,B` and `#ff0000` may well be data."""
    return text.lstrip(" \t").startswith(("#", "%") if separator == BLANKS else ("# ", "% "))


def _trimmed(cell: str) -> str:
    return cell.strip(PADDING) or cell.strip(" \t")


def _has_quoted_cells(text: str, separator: str) -> bool:
    if separator == "\t" and text.count('"') % 2 and '"' not in text.rpartition("\t")[2]:
        return False  # much TSV is written with no quoting at all
    return not (is_comment(text, separator) and text.count('"') % 2)


def _quoted(first: str, lines: Iterator[str], separator: str, number: int) -> tuple[list[str], list[str]]:
    """The cells of the record that starts with `first`, and its lines."""
    parts: list[str] = []

    def feed() -> Iterator[str]:
        for line in chain([first], () if separator == BLANKS else lines, ["\n"]):
            parts.append(line)
            yield line.replace("\t", " ").strip(" \r\n") if separator == BLANKS else line

    try:
        cells = next(csv.reader(feed(), delimiter=separator, skipinitialspace=True))
        if len(parts) > 1:  # a line break in a cell, or else a stray quote that swallows rows
            next(csv.reader(parts, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError(f"a quote is never closed in {quote(first.strip())}", line=number) from None
    return [cell if f'"{cell}"' in first else _trimmed(cell) for cell in cells], parts


def some_records(data: bytes, separator: str, most: int) -> list[tuple[int, list[str], str]]:
    """The first records, as far as this separator makes sense of them."""
    found = []
    try:
        for record in islice(records(lines_of(data), separator), most):
            found.append(record)
    except InputError:
        pass
    return found


def joined(rows: Iterable[Iterable[str]], separator: str = ",", ending: str = "\n") -> str:
    """CSV that `records` reads back as `rows`."""

    def written(cell: str) -> str:
        cell = "'" + cell if _FORMULA.match(cell) else cell
        bare = cell == cell.strip(PADDING) and not any(mark in cell for mark in (separator, *'"\r\n'))
        return cell if bare else '"' + cell.replace('"', '""') + '"'

    return "".join(separator.join(map(written, row)) + ending for row in rows)


def defused(texts: list[bytes], separator: str) -> bytes:
    """The records as they are, except that an apostrophe keeps a spreadsheet from computing any cell."""
    whole = b"".join(texts)
    if separator == BLANKS or not _SUSPECT.search(whole):
        return whole

    def rewritten(text: bytes) -> bytes:
        rows = [cells for _, cells, _ in records(lines_of(text), separator)]
        if not any(_FORMULA.match(cell) for row in rows for cell in row):
            return text
        return joined(rows, separator, "\r\n" if text.endswith(b"\r\n") else "\n").encode()

    return b"".join([rewritten(text) if _SUSPECT.search(text) else text for text in texts])
