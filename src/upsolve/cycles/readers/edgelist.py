"""A network that is a table or a list, with an edge on each row."""

from __future__ import annotations

import re
from functools import partial

from upsolve.cycles.readers.columns import from_columns
from upsolve.cycles.readers.headings import find_ends, is_header
from upsolve.errors import InputError, quote
from upsolve.formats.source import Source
from upsolve.formats.tables import Table, as_list, is_number
from upsolve.formats.tables.numerals import read_numbers
from upsolve.formats.tables.records import BLANKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from decimal import Decimal


class EdgeList:
    def __init__(
        self, source: Source, data: bytes, ends: tuple[str | None, str | None], cost: str | None
    ) -> None:
        named = [name for name in ends if name is not None and not name.isdecimal()]
        self.table = table = Table(source, data, partial(is_header, named=named))
        if not table.sample and table.header is None:
            raise InputError("has no edges: each line should name two vertices")
        if table.width < 2:
            raise InputError("an edge needs two vertices, and this row has one cell", line=table.first_line)
        _refuse_contest_input(table)
        chosen = [*find_ends(table, *ends)]
        plain_list = table.separator == BLANKS and table.header is None
        in_braces = plain_list and table.sample[0][-1].endswith("}") and not (cost or "").isdecimal()
        if cost is not None and not in_braces:
            chosen.append(table.column_called(cost))
            if chosen[2] in chosen[:2]:
                raise InputError(f"--cost {quote(cost)} is a column of vertices")
        one, other, *costs = table.columns(chosen, ragged=plain_list)
        if isinstance(one, list) and not (all(one) and all(other)):
            row = min(side.index("") for side in (one, other) if "" in side)
            raise InputError("an edge needs two vertices, and one is missing", line=self.line_of(row))
        if plain_list and ends[0] is None and table.size_by_arrow is None:
            self._refuse_names_with_blanks()
        self.graph = from_columns(one, other)
        self.aliases: dict[str, int] = {}
        self.costs: list[int | Decimal] | None = None
        if cost is not None:
            self.costs = table.numbers(as_list(costs[0]), "cost") if costs else self._costs_in_braces(cost)
        self.suffixes = {BLANKS: (), "\t": (".tsv", ".csv")}.get(table.separator, (".csv",))

    def line_of(self, edge: int) -> int:
        return self.table.line_of(edge)

    def subset(self, wanted: bytes | bytearray) -> bytes:
        return self.table.subset(wanted)

    def _refuse_names_with_blanks(self) -> None:
        """A row that is longer than the others, and has no number or remark in third place."""
        for line, cells in self.table.rows(ragged=True):
            if len(cells) > self.table.width and not (
                cells[2].startswith(("#", "%", "{")) or is_number(cells[2])
            ):
                raise InputError(
                    "this row has more than two names; one with a blank in it needs quotes", line=line
                )

    def _costs_in_braces(self, name: str) -> list[int | Decimal]:
        """From NetworkX's `A B {'weight': 1.5}`."""
        entry = re.compile(rf"(?:{{|, )'{re.escape(name)}': (?:np\.\w+\()?([^,)}}]*)")
        found = [entry.search(" ".join(cells[2:])) for _, cells in self.table.rows(ragged=True)]
        return read_numbers([match[1] if match else "" for match in found], "cost", self.line_of)


def _refuse_contest_input(table: Table) -> None:
    """Its header would pass for an edge."""
    first, *below = table.sample or [[]]
    shaped = table.header is None and len(first) == 3 and {*map(len, below)} == {2}
    if shaped and "".join(first).isdecimal() and first[1] == str(sum(1 for _ in table.rows(True)) - 1):
        cause = "this looks like the contest's `n m k`, where k says what is protected: leave out the options"
        raise InputError(cause, line=table.first_line)
