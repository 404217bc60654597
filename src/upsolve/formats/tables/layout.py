"""Finds a table's separator, its title and its header, from its first records."""

import re
from collections import Counter
from collections.abc import Callable

from upsolve.formats.tables.numerals import is_number
from upsolve.formats.tables.records import BLANKS, is_comment, some_records
from upsolve.result import Record

Row = list[str]
Rows = list[Row]
IsHeader = Callable[[Row, Rows, bool], bool]  # a row, those below it, and whether it is the top of a CSV

SAMPLE = 200  # records
_MOST_TITLES = 20


class Layout(Record):
    separator: str
    header: Row | None
    width: int
    first_line: int  # of what follows the titles and the header


def plain(heading: str) -> str:
    """A heading without its letter case, blanks and punctuation."""
    return re.sub(r"[\W_]", "", heading.casefold())


def find_layout(data: bytes, suffix: str, is_header: IsHeader | None, comments: bool) -> Layout:
    """A header that `is_header` knows settles the separator; without one, the rows' shapes do."""
    if declared := re.match(rb'"?sep=([,;\t])"?[,;\t]*[\r\n]', data):  # Excel's own hint
        separators = [declared[1].decode()]
    else:
        separators = [mark for mark in "\t;," if data.find(mark.encode(), 0, 1 << 20) >= 0] + [BLANKS]
    samples = {mark: some_records(data, mark, SAMPLE)[bool(declared) :] for mark in separators}
    bodies = {
        mark: [record for record in sample if not (comments and is_comment(record[2], mark))]
        for mark, sample in samples.items()
    }
    for mark, body in bodies.items() if is_header else ():
        if layout := _under_header(samples[mark], body, mark, is_header):  # type: ignore[arg-type]
            return layout
    rows = {mark: [cells for _, cells, _ in body] for mark, body in bodies.items()}
    separator = _separator(rows, suffix in (".csv", ".tsv"))
    body = bodies.get(separator) or some_records(data, separator, SAMPLE)
    width = _usual_width([cells for _, cells, _ in body])
    top = _count_titles([cells for _, cells, _ in body], width)
    return Layout(separator=separator, header=None, width=width, first_line=body[top][0] if body else 1)


def _under_header(
    sample: list[tuple[int, Row, str]], body: list[tuple[int, Row, str]], separator: str, is_header: IsHeader
) -> Layout | None:
    rows = [cells for _, cells, _ in body]
    for at, (line, cells, text) in enumerate(body[:_MOST_TITLES]):
        below = rows[at + 1 :]
        # Blanks also split a title into words, which may happen to be headings.
        fits = (
            separator != BLANKS or not below or len(cells) in (_usual_width(below), _usual_width(below) - 1)
        )
        if len(cells) > 1 and fits and is_header(cells, below, at == 0 and separator != BLANKS):
            after = line + len(text.encode().splitlines())
            return Layout(separator=separator, header=cells, width=len(cells), first_line=after)
    if body and (start := sample.index(body[0])):  # the comment just above the rows may be their header
        first, *others = sample[start - 1][1]
        cells = list(filter(None, [first.lstrip("#% ")])) + others
        if len(cells) == _usual_width(rows) > 1 and is_header(cells, rows, False):
            return Layout(separator=separator, header=cells, width=len(cells), first_line=body[0][0])
    return None


def _separator(rows: dict[str, Rows], named_csv: bool) -> str:
    splitting = [mark for mark in rows if _usual_width(rows[mark]) > 1]
    if not splitting:
        return "," if named_csv or BLANKS not in rows else BLANKS
    best = splitting[0]
    if named_csv or best == BLANKS or BLANKS not in splitting:
        return best
    if best == "\t":  # tabs may only be aligning an edge list's columns
        spaced = any(" " in cell for row in rows[best] if len(row) > 1 for cell in row[:2])
        even = {mark: len(set(map(len, rows[mark]))) == 1 for mark in (best, BLANKS)}
        return best if spaced and even[best] >= even[BLANKS] else BLANKS
    return BLANKS if all(_starts_with_two_cells(row, best) for row in rows[BLANKS]) else best


def _starts_with_two_cells(words: Row, mark: str) -> bool:
    """Whether `mark` looks like part of the cells, as in `A B 1,5` and `(0,1) (0,2)`, and not in `A, B`."""
    if len(words) < 2 or any(word.strip(mark) != word for word in words[:2]):
        return False
    return words[0].count(mark) == words[1].count(mark) or (mark not in words[0] and is_number(words[1]))


def _usual_width(rows: Rows) -> int:
    """The commonest, without empty cells on the right. In a tie the later wins, since titles come first."""
    widths = Counter(_filled_width(row) for row in reversed(rows))
    return widths.most_common(1)[0][0] if widths else 0


def _filled_width(row: Row) -> int:
    return next((len(row) - at for at, cell in enumerate(reversed(row)) if cell), 0)


def _count_titles(rows: Rows, width: int) -> int:
    """With no header to go by, a title is one cell that is no number, and is nowhere else in the table."""
    for count, (title, *others) in enumerate(rows[:-1][:_MOST_TITLES] if width > 1 else ()):
        if any(others) or is_number(title) or any(title in row for row in rows[count + 1 :]):
            return count
    return min(len(rows) - 1, _MOST_TITLES) if width > 1 else 0
