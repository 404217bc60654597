"""The one reader of tables as people save them, for networks, sheets, scores and dictionaries."""

from upsolve.formats.tables.layout import Row, Rows, plain
from upsolve.formats.tables.lookalikes import lookalikes
from upsolve.formats.tables.numerals import is_number
from upsolve.formats.tables.table import Table, as_list

__all__ = ["Row", "Rows", "Table", "as_list", "is_number", "lookalikes", "plain"]
