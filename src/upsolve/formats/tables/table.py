"""A table's rows and columns. `rows` says what a file means; PyArrow reads a large, regular one faster."""

from __future__ import annotations

import codecs
from collections.abc import Iterable, Iterator
from itertools import compress, islice

from upsolve.errors import InputError, counted, quote
from upsolve.formats.source import Source
from upsolve.formats.tables.layout import SAMPLE, IsHeader, Row, Rows, find_layout, plain
from upsolve.formats.tables.numerals import read_numbers
from upsolve.formats.tables.records import BLANKS, defused, is_comment, lines_of, records
from upsolve.result import lazy
from upsolve.runtime.memory import require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from decimal import Decimal
    from typing import Any

LARGE = 1 << 20  # bytes; a smaller table is read in less time than PyArrow takes to load


class Table:
    """Rows count from 0, below the titles and the header, and without empty rows and comments."""

    def __init__(
        self, source: Source, data: bytes, is_header: IsHeader | None = None, comments: bool = True
    ) -> None:
        """`data` is the source's text in UTF-8."""
        require(8 * len(data), "this table")
        if b"\0" in data:
            raise InputError("has a NUL character: it is no text, or is UTF-16, which needs --encoding")
        if not data.isascii():
            source.decode(data)
        layout = find_layout(data, source.suffix, is_header, comments)
        self.separator, self.header, self.width = layout.separator, layout.header, layout.width
        self.source, self.data, self.comments = source, data, comments
        self.first_line = layout.first_line
        self.size_by_arrow: int | None = None

    @lazy
    def sample(self) -> Rows:
        """The first rows."""
        return [cells for _, cells, _ in islice(self._records(), SAMPLE)]

    def take_header(self) -> None:
        """Make the first row the header."""
        line, self.header, text = next(self._records())
        self.first_line = line + len(text.encode().splitlines())
        del self.sample[0]

    def _head(self) -> bytes:
        return "".join(islice(lines_of(self.data), self.first_line - 1)).encode()

    def _records(self) -> Iterator[tuple[int, Row, str]]:
        lines = islice(lines_of(self.data), self.first_line - 1, None)
        for record in records(lines, self.separator, self.first_line):
            _, cells, text = record
            remark = self.comments and cells[0].startswith(("#", "%"))
            if not (remark and (is_comment(text, self.separator) or not any(cells[1:]))):
                yield record

    def rows(self, ragged: bool = False) -> Iterator[tuple[int, Row]]:
        """Each row's line and `width` cells, empty where missing. If `ragged`, there may be more."""
        width = self.width
        for line, cells, _ in self._records():
            if len(cells) != width:
                remark = self.separator.isspace() and "".join(cells[width:]).startswith(("#", ";"))
                if remark or not any(cells[width:]):
                    cells = (cells + [""] * width)[:width]
                elif not ragged:
                    hint = "; a cell with a comma in it needs quotes" * (self.separator == ",")
                    cause = f"this row has {counted(len(cells), 'cell')}, but the table has {width:,}"
                    raise InputError(f"{cause} column{'s' * (width != 1)}{hint}", line=line)
            yield line, cells

    def line_of(self, row: int) -> int:
        return next(islice(self._records(), row, None))[0]

    def column_called(self, name: str) -> int:
        """The column with this heading, or with this number from 1."""
        header = self.header or []
        found = [at for at, heading in enumerate(header) if heading == name.strip()] or [
            at for at, heading in enumerate(header) if plain(heading) == plain(name) != ""
        ]
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are called {quote(name)}: give its number instead")
        if found:
            return found[0]
        if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= self.width:
            return int(name) - 1
        choice = f"the columns are {self.headings()}" if header else f"give a number from 1 to {self.width}"
        raise InputError(f"has no column called {quote(name)}: {choice}")

    def headings(self) -> str:
        return ", ".join(map(quote, (self.header or [])[:20]))

    def columns(self, chosen: list[int], ragged: bool = False) -> list[Any]:
        """The chosen columns' text: all as lists, or all as Arrow arrays, in which no cell is empty."""
        if len(self.data) > LARGE:
            from upsolve.formats.tables.arrow import read_columns

            mark = "\t" if self.separator == BLANKS and self.data.find(b"\t", -200) >= 0 else self.separator
            body = self.data[len(self._head()) :]
            if arrays := read_columns(body, mark, self.width, chosen, self.separator == BLANKS):
                self.size_by_arrow = len(arrays[0])
                return arrays
        columns: list[list[str]] = [[] for _ in chosen]
        adders = [(column.append, at) for column, at in zip(columns, chosen, strict=True)]
        for _, cells in self.rows(ragged):
            for add, at in adders:
                add(cells[at])
        return columns

    def numbers(
        self, cells: list[str], noun: str, per_row: int = 1, whole: bool = False
    ) -> list[int | Decimal]:
        """The exact values of a column, or of `per_row` cells from each row. Most are `whole` if so told."""
        usual = "" if self.separator == ";" else ".," if whole and self.separator == "," else "."
        return read_numbers(cells, noun, lambda at: self.line_of(at // per_row), usual)

    def subset(self, wanted: Iterable[int]) -> bytes:
        """The file with only the rows whose flag is set, each as it was written, in the same encoding."""
        head = self._head()
        texts = []
        if self.size_by_arrow:
            texts = self.data[len(head) :].splitlines(keepends=True)
        if len(texts) != self.size_by_arrow:
            texts = [text.encode() for _, _, text in self._records()]
        titles = [text.encode() for _, _, text in records(lines_of(head), self.separator)]
        return self.encoded(defused([*titles, *compress(texts, wanted)], self.separator))

    def encoded(self, text: bytes) -> bytes:
        """UTF-8 `text` in the source's encoding, with a BOM if that had one."""
        if self.source.encoding != "utf-8":
            return text.decode().encode(self.source.encoding)
        return codecs.BOM_UTF8 + text if self.source.had_bom else text


def as_list(column: Any) -> list[Any]:
    return column if isinstance(column, list) else list(column.to_pylist())
