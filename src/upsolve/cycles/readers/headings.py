"""Decides which two columns of a table are the ends of its edges, or says that it cannot."""

from collections import Counter

from upsolve.errors import InputError, quote
from upsolve.formats.tables import Row, Rows, Table, is_number, plain
from upsolve.formats.tables.records import BLANKS

_PAIRS = [("source", "target"), ("from", "to"), ("src", "dst"), ("source", "destination")]
_PAIRS += [("origin", "destination"), ("1", "2"), ("a", "b"), ("start", "end")]
# The last three are headings only with a noun, as in Node1 and start_node.
USUAL_ENDS = _PAIRS[:-3] + [
    (form.format(one), form.format(other))
    for one, other in _PAIRS
    for noun in ("node", "vertex", "bus", "junction")
    for form in (noun + "{}", "{}" + noun, "{}" + noun + "id")
]
USUAL_ENDS += [("sourceid", "targetid"), ("fromid", "toid")]
_REMEDY = "name the columns of the two ends with --source and --target"


def usual_ends(header: Row) -> list[tuple[int, int]]:
    """Each pair of columns whose headings say that they are ends."""
    places: dict[str, list[int]] = {}
    for at, heading in enumerate(header):
        places.setdefault(plain(heading), []).append(at)
    return [
        (i, j)
        for one, other in USUAL_ENDS
        for i in places.get(one, [])[:2]
        for j in places.get(other, [])[:2]
    ]


def is_header(row: Row, below: Rows, on_top: bool, named: list[str]) -> bool:
    """`named` are the headings that the user gave. A vertex may be called `source`, but then it recurs."""
    wanted = {plain(name) for name in named}
    found = [at for at, cell in enumerate(row) if plain(cell) in wanted and cell]
    if not wanted or len(found) < len(wanted):
        found = [at for pair in usual_ends(row) for at in pair]
    return bool(found) and (on_top or not _recurs(row, below, found))


def _recurs(row: Row, below: Rows, columns: list[int]) -> bool:
    names = {row[at] for at in columns}
    return any(other[at] in names for other in below if other != row for at in columns if at < len(other))


def find_ends(table: Table, source: str | None, target: str | None) -> tuple[int, int]:
    if table.header is None and _has_strange_header(table):
        table.take_header()
    if source is not None and target is not None:
        ends = table.column_called(source), table.column_called(target)
        if ends[0] == ends[1]:
            raise InputError("--source and --target name the same column")
        return ends
    if table.header is not None:
        if len(usual := usual_ends(table.header)) != 1:
            raise InputError(f"the columns are {table.headings()}: {_REMEDY}")
        return usual[0]
    if doubt := _doubt(table) if table.width > 2 else _lone_first_row(table):
        example = "--source 2 --target 3" if table.width > 2 else "--source 1 --target 2"
        raise InputError(
            f"{doubt}: {_REMEDY}, by heading or by number, as in {example}", line=table.first_line
        )
    return 0, 1


def _has_strange_header(table: Table) -> bool:
    """Whether the first row is words, of which one heads a column of numbers."""
    if len(table.sample) < 2 or (table.width == 2 and table.separator == BLANKS):
        return False
    first, *below = table.sample
    if len(first) < table.width or any(map(is_number, first)) or _recurs(first, below, [0, 1]):
        return False
    columns = zip(first, *below, strict=False)
    return any(heading and all(map(is_number, cells)) for heading, *cells in columns)


def _doubt(table: Table) -> str | None:
    """Why the first two columns of a table without a known header might not be the ends."""
    rows = [row for row in table.sample if len(row) > 2]
    if not rows:
        return None
    first, second, third = ({row[at] for row in rows} for at in range(3))
    numeric = all(map(is_number, third))
    weighted = numeric and (
        not all(map(is_number, second)) or (table.separator == BLANKS and table.width == 3)
    )
    if weighted or all(cell.startswith("{") for cell in third):
        return None
    if len(first) == len(rows) > 1 and len(third & second) >= len(first & second):
        return "the first column may hold the edges' ids"
    if (
        table.separator != BLANKS
        and not any(map(is_number, rows[0]))
        and not _recurs(rows[0], rows[1:], [0, 1])
    ):
        return f"{quote(table.separator.join(rows[0]), 60)} may be a header"
    return None


def _lone_first_row(table: Table) -> str | None:
    """Of two columns in a CSV, a first row of words that alone touches no other edge is probably no edge."""
    first, *below = (row[:2] for row in table.sample)
    if table.separator == BLANKS or len(below) < 3 or any(map(is_number, first)):
        return None
    degrees = Counter(name for row in (first, *below) for name in row)
    lone = [row for row in (first, *below) if all(degrees[name] == 1 for name in row)]
    return f"{quote(table.separator.join(first), 60)} may be a header" if lone == [first] else None
