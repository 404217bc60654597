"""Splits text into records and cells. Quotes work as in the csv module, with no limit on a cell's length."""

import io
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from upsolve.errors import InputError, quote
from upsolve.formats.tables.formulas import restored
from upsolve.result import Record

Row = list[str]
Rows = list[Row]
TextRecord = tuple[int, Row, str]  # its first line's number, its cells, and its text

BLANKS = " "  # as a separator: any run of spaces and tabs
PADDING = " \t\xa0"
_SURELY_ROWS = 4  # so many lines with equally many tabs are rows, whatever their quotes say


def lines_of(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def records(
    lines: Iterator[str], separator: str, number: int = 1, keep_empty: bool = False
) -> Iterator[TextRecord]:
    """Each record that has something in it. With `keep_empty`, also those that are only separators."""
    unread: list[str] = []  # lines that were looked at and put back, the next one last
    while text := unread.pop() if unread else next(lines, ""):
        taken = 1
        if '"' in text and (record := _quoted_record(text, lines, unread, separator, number)):
            cells, text, taken = record
        elif separator == BLANKS:
            cells = list(filter(None, text.rstrip("\r\n").replace("\t", " ").split(" ")))
        else:
            cells = text.rstrip("\r\n").split(separator)
            if " " in text or "\xa0" in text or (separator != "\t" and "\t" in text):
                cells = list(map(trimmed, cells))
        if "'" in text and separator != BLANKS:
            cells = list(map(restored, cells))
        if any(cells) or (keep_empty and (len(cells) > 1 or '"' in text)):
            yield number, cells, text
        number += taken


def some_records(data: bytes, separator: str, most: int) -> list[TextRecord]:
    """The first records, as far as this separator makes sense of them."""
    found = []
    try:
        for record in islice(records(lines_of(data), separator), most):
            found.append(record)
    except InputError:
        pass
    return found


def is_comment(text: str, separator: str) -> bool:
    """Whether a line is one for certain. With a separator, `#1,A,B` and `#ff0000` may well be data."""
    return text.lstrip(" \t").startswith(("#", "%") if separator == BLANKS else ("# ", "% "))


def trimmed(cell: str) -> str:
    """A no-break space is padding too, unless it is all that the cell has."""
    return cell.strip(PADDING) or cell.strip(" \t")


def closes_its_quotes(line: str, separator: str) -> bool:
    return _grammar(separator).closed.fullmatch(line) is not None


class _Grammar(Record):
    needless: re.Pattern[str]  # a line that means the same without its quotes, and has no padding
    closed: re.Pattern[str]  # text that does not end inside quotes
    cell: re.Pattern[str]  # the opening quote, what it quotes, and what follows up to a separator


@cache
def _grammar(separator: str) -> _Grammar:
    marks = " \t" if separator == BLANKS else separator
    padding = "" if separator == BLANKS else f"[{PADDING.replace(separator, '')}]*+"
    inside, rest = '(?:[^"]++|"")*+', f"[^{marks}]*+"
    cell = f'(?:{padding}"{inside}"|(?!{padding}")){rest}'
    simple = f'(?:"[^"{marks}]*+"|[^"{marks}{PADDING}]*+)'
    return _Grammar(
        needless=re.compile(f"{simple}(?:{separator}{simple})*+[\r\n]*"),
        closed=re.compile(f"{cell}(?:[{marks}]{cell})*+"),
        cell=re.compile(f'(?:{padding}(")({inside})")?({rest})[{marks}]'),
    )


def _quoted_record(
    first: str, lines: Iterator[str], unread: list[str], separator: str, number: int
) -> tuple[Row, str, int] | None:
    """The cells, text and number of lines of the record that starts at `first`; None if quotes are text."""
    grammar, parts = _grammar(separator), [first]
    if separator != BLANKS and grammar.needless.fullmatch(first):
        return first.rstrip("\r\n").replace('"', "").split(separator), first, 1
    closed = bool(grammar.closed.fullmatch(first))
    if not closed and is_comment(first, separator):
        return None
    # Lines that were put back are not searched again, which keeps the time linear.
    while not closed and not unread and (line := next(lines, "")):
        parts.append(line)
        closed = '"' in line and bool(grammar.closed.fullmatch('"' + line))  # it starts inside quotes
    text = "".join(parts)
    found = grammar.cell.findall(text.rstrip("\r\n") + separator) if closed else []
    # A stray quote swallows rows up to the next quote, which seldom ends a cell.
    sound = closed and (len(parts) == 1 or not any(mark and rest.strip(PADDING) for mark, _, rest in found))
    if sound and separator == "\t" and len(parts) > 1 and (width := _common_width(parts)) > 1:
        sound = len(parts) < _SURELY_ROWS
        if sound and width == len(found):
            cause = f"the quote in {quote(first.strip())} may be text, or start a cell of {len(parts)} lines"
            raise InputError(f"{cause}; save the table as CSV, which tells them apart", line=number)
    if sound:
        return _cells(found, separator), text, len(parts)
    if separator != "\t":
        raise InputError(f"a quote is never closed in {quote(first.strip())}", line=number)
    unread.extend(reversed(parts[1:]))  # much TSV is written with no quoting at all
    return None


def _common_width(lines: list[str]) -> int:
    """The cells that each line would have as TSV without quoting; 0 if the lines differ in that."""
    widths = {line.count("\t") + 1 for line in lines if line.strip()}
    return widths.pop() if len(widths) == 1 else 0


def _cells(found: list[tuple[str, str, str]], separator: str) -> Row:
    if separator == BLANKS:
        return [inside.replace('""', '"') + rest for mark, inside, rest in found if mark or rest]
    return [
        inside.replace('""', '"') + rest.rstrip(PADDING) if mark else trimmed(rest)
        for mark, inside, rest in found
    ]
