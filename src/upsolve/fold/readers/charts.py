"""A sheet from a table in which each cell names a colour or a stitch."""

from collections import Counter
from itertools import chain

from upsolve.errors import InputError, quote
from upsolve.formats.source import Source
from upsolve.formats.tables import Row, Rows, Table, is_number, read_table
from upsolve.formats.tables.labels import are_distinct, are_words, is_numbering
from upsolve.formats.tables.layout import MAX_TITLES, filled_width
from upsolve.formats.tables.text import TextTable
from upsolve.result import Record
from upsolve.runtime.memory import require

Records = list[tuple[int, Row]]  # each row's line and cells
Fills = dict[tuple[int, int], str]
_SHORT = 3  # letters, as in `red` or `yo`, which are no titles
_WHITE = "#ffffff"
_ADVICE = "if empty cells are the background, add --blanks"


class Chart(Record):
    table: Table
    rows: Rows
    notices: list[str]  # what was left out


def read_chart(
    source: Source, blanks: bool = False, worksheet: str | None = None, titled: bool = True
) -> Chart:
    """With `blanks`, an empty cell is a colour. Without, it is an error, unless it is outside the chart.

    Unless `titled`, no row is taken for a title, or doubted as numbering.
    """
    table = read_table(source, comments=False, worksheet=worksheet)
    records, margin = _cells(table, blanks)
    filled = [at for at, (_, cells) in enumerate(records) if any(cells)]
    if not filled and not (blanks and records and records[0][1]):
        raise InputError("has no colours")
    is_typed = bool(table.sample) and not table.header  # neither painted nor Parquet, so it may have titles
    titles = _titles([records[at] for at in filled], blanks) if titled and is_typed else []
    notices = [f"line {line}, {quote(cells[0])}, is taken for a title" for line, cells in titles]
    top = filled[len(titles)] if titles or not blanks else 0
    records = records[top:] if blanks else records[top : filled[-1] + 1]
    width = max((len if blanks else filled_width)(cells) for _, cells in records)
    require(16 * (len(records) + margin[0]) * (width + margin[1]), "this chart")
    for _, cells in records:
        cells[width:] = [""] * (width - len(cells))
    rows = [cells for _, cells in records]
    labelled = not table.header and _has_labels(rows, blanks)
    if labelled:
        rows = [cells[1:] for cells in rows[1:]]
        if blanks:
            notices.append("the first row and the first column are taken for labels")
    if titled:
        _refuse_numbering(rows)
    if not blanks:
        _refuse_empty_cells(records[labelled:], margin[1])
    elif not (titles or labelled):
        rows = _with_margin(rows, *margin)
    if width == 1 and isinstance(table, TextTable) and b'"' not in table.data:
        _refuse_rows_of_words(rows, records[0][0])
    return Chart(table=table, rows=rows, notices=notices)


def _cells(table: Table, blanks: bool) -> tuple[Records, tuple[int, int]]:
    """Every row, and the margin of a worksheet."""
    records = list(table.grid())
    if fills := table.fills():
        if not table.sample:
            return _from_fills(fills, blanks)
        _refuse_fills_and_text(records, table.margin, fills)
    if table.index_columns:
        kept = [at for at in range(table.width) if at not in table.index_columns]
        records = [(line, [cells[at] for at in kept]) for line, cells in records]
    return records, table.margin


def _from_fills(fills: Fills, blanks: bool) -> tuple[Records, tuple[int, int]]:
    """A chart that is painted on a worksheet, and its margin. A white cell looks like an empty one."""
    rows, columns = (range(min(places), max(places) + 1) for places in zip(*fills, strict=True))
    require(16 * len(rows) * len(columns), f"a chart of {len(rows):,} x {len(columns):,} cells")
    if blanks:
        fills = {place: fill for place, fill in fills.items() if fill != _WHITE}
    records = [(row + 1, [fills.get((row, column), "") for column in columns]) for row in rows]
    return records, (rows[0], columns[0])


def _refuse_fills_and_text(records: Records, margin: tuple[int, int], fills: Fills) -> None:
    """Fills add nothing if the cells with one text all have the same."""
    texts = {
        (line - 1, column): text for line, cells in records for column, text in enumerate(cells, margin[1])
    }
    seen: dict[str, str] = {}
    if not texts.keys() >= fills.keys():
        seen[""] = _WHITE
    for place in sorted(texts.keys() | fills.keys()):
        fill = fills.get(place, _WHITE)
        if seen.setdefault(texts.get(place, ""), fill) != fill:
            raise InputError(
                "cells with the same text have different fills: save the chart as CSV to go by its text, "
                "or clear all its text, labels too, to go by the fills",
                line=place[0] + 1,
            )


def _titles(filled: Records, blanks: bool) -> Records:
    """A title is a lone first cell that is no number and no colour of the chart.

    That could also be a rare colour before empty cells. So it must be longer than the colours, or have
    several words, or stand without the separators that every other row has.
    """
    lone = 0
    while lone < min(len(filled) - 1, MAX_TITLES) and not any(filled[lone][1][1:]):
        lone += 1
    below = [cells for _, cells in filled[lone:]]
    if not lone or max(map(filled_width, below)) < 2:
        return []
    colours = set().union(*below)
    longest, is_regular = max(_SHORT, *map(len, colours)), len(set(map(len, below))) == 1
    firsts = [cells[0] for _, cells in filled[:lone]]
    for count, (line, (text, *empty)) in enumerate(filled[:lone]):
        is_long, has_words, is_bare = len(text) > longest, " " in text, is_regular and not empty
        if (
            not (is_long or has_words or is_bare)
            or is_number(text)
            or text in colours
            or firsts.count(text) > 1
        ):
            return filled[:count]
        if blanks and not (is_bare or (is_long and has_words)):
            cause = f"{quote(text)} may be a title or a colour: delete this row, or add --no-title"
            raise InputError(cause, line=line)
    return filled[:lone]


def _has_labels(rows: Rows, blanks: bool) -> bool:
    """An empty corner, with numbering or else with words that are no colours along both sides."""
    (corner, *above), below = rows[0], rows[1:]
    beside = [cells[0] for cells in below]
    if corner or min(len(above), len(beside)) < (2 if blanks else 1) or len(above) + len(beside) < 3:
        return False
    if not (are_distinct(above) and are_distinct(beside)):
        return False
    colours = set().union(*(cells[1:] for cells in below))
    if is_numbering(above):
        return not are_words(beside) or colours.isdisjoint(beside)
    return colours.isdisjoint(above) and (is_numbering(beside) or colours.isdisjoint(beside))


def _refuse_numbering(rows: Rows) -> None:
    """Numbers along one side would stop every fold across it. pandas writes them without its index too."""
    sides = {
        "first row": rows[0],
        "last row": rows[-1],
        "first column": [cells[0] for cells in rows],
        "last column": [cells[-1] for cells in rows],
    }
    for side, numbers in sides.items():
        if len(numbers) < 3 or not (are_distinct(numbers) and is_numbering(numbers)):
            continue
        uses = Counter(chain.from_iterable(rows))
        lone = sum(uses[number] == 1 for number in numbers)
        if 2 * lone >= len(numbers) and max(uses.values()) > 1:
            raise InputError(
                f"the {side} counts from {numbers[0]} to {numbers[-1]}: "
                "delete it if it is numbering, or add --no-title if it is cells"
            )


def _refuse_empty_cells(records: Records, margin: int) -> None:
    for line, cells in records:
        if not any(cells):
            raise InputError(
                f"this row is empty, but rows below it are not: delete it, or, {_ADVICE}", line=line
            )
        if not all(cells):
            column = margin + cells.index("") + 1
            raise InputError(f"the colour in column {column} is missing; {_ADVICE}", line=line)


def _with_margin(rows: Rows, top: int, left: int) -> Rows:
    """A worksheet's background starts at A1, as it does in the CSV that is saved from it."""
    rows = [[""] * left + cells for cells in rows] if left else rows
    return [[""] * len(rows[0])] * top + rows


def _refuse_rows_of_words(rows: Rows, line: int) -> None:
    """`dark red` is one colour. No colour's name repeats a word, as `r g g r` does."""
    words = [cells[0].split() for cells in rows]
    if len(set(map(len, words))) == 1 and any(len(set(row)) < len(row) for row in words):
        cause = f"{quote(rows[0][0])} may be one colour or several"
        raise InputError(f"{cause}: put commas between colours, or quotes around one", line=line)
