"""Tables in which every cell is of one kind: a sheet's colours or a game's scores."""

from upsolve.errors import InputError
from upsolve.formats.source import Source
from upsolve.formats.tables.layout import Row, Rows
from upsolve.formats.tables.numerals import is_number
from upsolve.formats.tables.table import Table


def read_matrix(source: Source, noun: str, numeric: bool) -> tuple[Table, Rows]:
    """The cells, without the labels of rows and columns.

    An empty corner shows that there are both. Among `numeric` cells, so do a first row or a first column
    without any number.
    """
    table = Table(source, bytes(source.whole()), comments=numeric)
    sample, labelled = table.sample, False
    if (
        len(sample) > 1 < table.width
        and not sample[0][0]
        and _are_labels(sample[0][1 : table.width], sample[1:])
    ):
        table.take_header()
        labelled = True
    elif numeric:
        while len(sample) > 1 and not any(map(is_number, sample[0][: table.width])):
            table.take_header()
        labelled = table.width > 1 and not any(is_number(row[0]) for row in sample[len(sample) > 1 :])
        labelled = labelled and not (sample and is_number(sample[0][0]))
    rows = []
    for line, cells in table.rows():
        rows.append(cells := cells[labelled:])
        if not all(cells):
            raise InputError(f"the {noun} in column {cells.index('') + labelled + 1} is missing", line=line)
    if not rows:
        raise InputError(f"has no {noun}s")
    return table, rows


def _are_labels(cells: Row, below: Rows) -> bool:
    """Numbers that count up from 0 or 1, or else words that no row has."""
    if cells in ([str(first + at) for at in range(len(cells))] for first in (0, 1)):
        return True
    return all(cells) and not any(map(is_number, cells)) and all(map(set(cells).isdisjoint, below))
