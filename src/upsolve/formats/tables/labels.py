"""Tells the labels of a table's rows and columns from its cells, where all the cells are of one kind."""

from upsolve.formats.tables.numerals import is_number
from upsolve.formats.tables.records import Row


def is_numbering(cells: Row) -> bool:
    """Whether the cells count up from 0 or 1, or down to it, as a chart's rows do."""
    counts = ([str(first + at) for at in range(len(cells))] for first in (0, 1))
    return any(cells in (count, count[::-1]) for count in counts)


def are_distinct(cells: Row) -> bool:
    return all(cells) and len(set(cells)) == len(cells)


def are_words(cells: Row) -> bool:
    return not any(map(is_number, cells))
