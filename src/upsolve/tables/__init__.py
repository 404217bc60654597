"""The one reader of tables as people save them, for networks, sheets, scores and dictionaries."""

from upsolve.tables.layout import Row, Rows, plain
from upsolve.tables.lookalikes import lookalikes
from upsolve.tables.numerals import is_number
from upsolve.tables.table import Table, as_list

__all__ = ["Row", "Rows", "Table", "as_list", "is_number", "lookalikes", "plain"]
