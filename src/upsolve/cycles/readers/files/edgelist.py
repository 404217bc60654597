"""A network that is a table or a list, with an edge on each row."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from itertools import compress, islice

from upsolve.cycles.columns import Numerals
from upsolve.cycles.graph import Graph
from upsolve.cycles.readers.columns import from_columns
from upsolve.cycles.readers.files import header, impostors
from upsolve.cycles.readers.files.edgefile import EdgeFile, Flags
from upsolve.cycles.readers.files.options import Options
from upsolve.cycles.readers.pairs import from_array
from upsolve.cycles.readers.protection import known_names
from upsolve.errors import InputError, quote
from upsolve.formats.source import Source
from upsolve.formats.tables import TABLE_SUFFIXES, Row, as_list, plain, read_table, write_table
from upsolve.formats.tables.layout import SAMPLE
from upsolve.formats.tables.records import BLANKS, is_comment
from upsolve.result import replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from upsolve.cycles.graph import Direction

_ID_HEADINGS = ("id", "edgeid", "linkid", "pipeid", "name")


class EdgeList(EdgeFile):
    format, suffixes = "a table", (".txt",)
    lists_vertices = False

    def __init__(self, source: Source, data: bytes, options: Options) -> None:
        self.options, self.notices = options, []
        self._read(source, data, comments=True)
        comments = _comments(data, self.table.separator)
        if tagged := self._edges_among(comments):
            line, (name, *_) = tagged[0]
            if len(tagged) < len(comments) or not known_names(self.graph, [cells[0] for _, cells in tagged]):
                raise InputError(
                    f"this comment may be an edge from {quote(name)}: put such names in double quotes, "
                    f"or a blank after the {name[0]} of a comment",
                    line=line,
                )
            self._read(source, data, comments=False)
            comments = []
            self.notices = [
                *self.notices,
                f"{quote(name)} is a vertex, so no line is taken for a comment",
            ]
        in_comment = any(self._is_header(cells) for _, cells in comments)
        header.check_recurrence(self.table, self.titles, self.ends, self.graph, options, in_comment)
        self.graph = replace(self.graph, direction=_direction(data))
        self.skipped += len(self.titles) + len(comments)

    def _read(self, source: Source, data: bytes, comments: bool) -> None:
        options = self.options
        is_header = partial(header.is_header, named=header.headings_named(options))
        self.table = table = read_table(source, is_header, comments, data, options.worksheet)
        self.has_counts = bool(options.header) and table.header is None and self._starts_with_numbers()
        header.settle_header(table, options)
        if self.has_counts:
            table.header = None  # they are no headings
        self._check_shape(source.suffix)
        self.ends = header.find_ends(table, options)
        self.titles = table.titles
        if types := header.skip_types(table, self.ends):
            self.skipped = 1
            self.notices = [
                f"the row {quote(','.join(types), 60)} is taken for the columns' types, and skipped"
            ]
        self.is_plain = table.separator == BLANKS and table.header is None
        self.has_braces = self.is_plain and any(row[-1].endswith("}") for row in table.sample)
        self.graph = self._read_columns()
        if table.header is None and options.header is None:
            impostors.refuse_contest_input(table)
            if options.source is None and impostors.starts_with_counts(table):
                raise impostors.counts_question(table)
        if table.header is None and options.source is None and table.size_by_arrow is None:
            impostors.refuse_ragged(table, table.records(table.first_line), options.cost is not None)

    def _is_header(self, comment: Row) -> bool:
        return list(filter(None, map(plain, comment))) == list(map(plain, self.table.header or ["-"]))

    def _starts_with_numbers(self) -> bool:
        """Whether --header is there to skip a row of sizes. pandas' headings 0, 1, 2 are not sizes."""
        first = self.table.sample[0] if self.table.sample else [""]
        return all(map(str.isdecimal, first)) and first != list(map(str, range(len(first))))

    def _check_shape(self, suffix: str) -> None:
        table, options = self.table, self.options
        if not table.sample and table.header is None:
            raise InputError("has no edges: each line should name two vertices, and # or % starts a comment")
        if options.source is None:
            impostors.refuse_matrix(table)
            if table.header is None:
                first_rows = islice(table.records(table.first_line), 1, SAMPLE)  # the first may hold sizes
                impostors.refuse_ragged(
                    table, first_rows, options.cost is not None or len(table.sample) == SAMPLE
                )
        if table.width < 2:
            if options.source is None:
                impostors.refuse_ragged(table, table.records(1), weighted=False)
            advice = (
                "; use commas, or end the name in .txt"
                if " " in "".join(table.header or table.sample[0])
                else ""
            )
            raise InputError(
                f"an edge needs two vertices, and this row has one cell{advice}", line=table.first_line
            )
        for line, cells in table.records(table.first_line) if suffix == ".sif" else ():
            if len(cells) > 3:
                raise InputError("this line of a SIF file has several targets: give each a line", line=line)

    def _read_columns(self) -> Graph:
        """Read every column that will be needed in one pass, and make a graph of the ends."""
        table, options = self.table, self.options
        names = [name for name in (options.cost, *(name for name, _ in options.where)) if name is not None]
        others = [table.column_called(name) for name in names if not self._is_in_braces(name)]
        if options.cost is not None and not self._is_in_braces(options.cost) and others[0] in self.ends:
            raise InputError(f"--cost {quote(options.cost)} is a column of vertices")
        self.cached: dict[int, Any] = {}
        if numbers := table.integers(list(self.ends)):
            return _from_integers(*numbers)
        chosen = list(dict.fromkeys([*self.ends, *others]))
        self.cached = dict(zip(chosen, table.columns(chosen, self.is_plain, sparse=chosen[2:]), strict=True))
        one, other = (self.cached[at] for at in self.ends)
        if whole := self._without_point_zero(other, one):
            one, other = as_list(one), whole
        elif whole := self._without_point_zero(one, other):
            one, other = whole, as_list(other)
        return from_columns(one, other)

    def _without_point_zero(self, column: Any, beside: Any) -> list[str] | None:
        """A missing value makes pandas write a whole column of ids as `2.0`, while the other end has `2`."""

        def is_float(cell: str) -> bool:
            return not cell or (cell.endswith(".0") and cell[:-2].lstrip("-").isdecimal())

        def is_integer(cell: str) -> bool:
            return not cell or cell.lstrip("-").isdecimal()

        for count in 1, len(column):  # nearly always the first row tells
            cells = as_list(column[:count])
            if not (all(map(is_float, cells)) and all(map(is_integer, as_list(beside[:count])))):
                return None
        if example := next(filter(None, cells), None):
            self.notices = [
                *self.notices,
                f"one end's ids are written like {example}, which is read as {example[:-2]}",
            ]
        return [cell[:-2] for cell in cells]

    def _edges_among(self, comments: list[tuple[int, Row]]) -> list[tuple[int, Row]]:
        """The comments that look like rows, if any looks like an edge between names such as `#cats`."""
        rows = [(line, cells) for line, cells in comments if len(cells) > 1 and _is_tag(cells[0])]
        if not rows or self.table.separator != BLANKS:
            return []
        if known_names(self.graph, [cells[0] for _, cells in rows]) or any(
            _is_tag(cells[1]) for _, cells in rows
        ):
            return rows
        return []

    def _is_in_braces(self, name: str) -> bool:
        return self.has_braces and not name.isdecimal()

    def column(self, name: str) -> list[str]:
        if not self._is_in_braces(name):
            return self._column_at(self.table.column_called(name))
        # From NetworkX's `A B {'weight': 1.5}`.
        entry = re.compile(rf"(?:{{|, )'{re.escape(name)}': (?:np\.\w+\()?(?:'([^']*)'|([^,)}}]*))")
        found = [entry.search(" ".join(cells[2:])) for _, cells in self.table.rows(ragged=True)]
        if not any(found):
            raise InputError(f"has no edge attribute called {quote(name)}")
        return [match[1] or match[2] or "" if match else "" for match in found]

    def _column_at(self, at: int) -> list[str]:
        if at not in self.cached:
            self.cached[at] = self.table.columns([at], self.is_plain, sparse=[at])[0]
        return as_list(self.cached[at])

    def edge_ids(self) -> list[str] | None:
        headings = [plain(heading) for heading in self.table.header or ()]
        found = [headings.index(heading) for heading in _ID_HEADINGS if heading in headings]
        return self._column_at(found[0]) if found and found[0] not in self.ends else None

    def check_ends(self, edges: Iterable[int]) -> None:
        one, other = (self.cached.get(at) for at in self.ends)
        if isinstance(one, list) and isinstance(other, list) and not (all(one) and all(other)):
            for edge in edges:
                if not (one[edge] and other[edge]):
                    advice = (
                        "; if this row is no edge, pass --header"
                        if edge == 0 and not self.table.header
                        else ""
                    )
                    raise InputError(
                        f"an edge needs two vertices, and one is missing{advice}", line=self.line_of(edge)
                    )

    def line_of(self, edge: int) -> int:
        return self.table.line_of(edge)

    def trusted_marks(self) -> str:
        return self.table.trusted(whole=False)

    def write(self, wanted: Flags, suffix: str) -> bytes:
        if self.has_braces and suffix in TABLE_SUFFIXES:
            rows = ([*cells[:2], " ".join(cells[2:])] for _, cells in compress(self.table.rows(True), wanted))
            return write_table(rows, suffix, ["source", "target", "data"])
        written = self.table.subset(wanted, suffix)
        if self.has_counts and self.table.separator and suffix not in TABLE_SUFFIXES:
            size = str(self.graph.size).encode()
            return re.sub(
                rb"(?m)^([ \t]*\d+[ \t]+(?:\d+[ \t]+)?)%b\b" % size,
                rb"\g<1>%d" % sum(wanted),
                written,
                count=1,
            )
        return written


def _is_tag(cell: str) -> bool:
    return cell[0] in "#%" and cell[1:2].isalnum()


def _comments(data: bytes, separator: str) -> list[tuple[int, Row]]:
    """The line and the words of each comment. They are usually on top, so the search stops at the last."""
    last = max(data.rfind(b"#"), data.rfind(b"%")) if separator else -1
    if last < 0:
        return []
    stop = re.compile(rb"[^\r\n]*").match(data, last).end()  # type: ignore[union-attr]
    marked = (
        (at, line) for at, line in enumerate(data[:stop].splitlines(), 1) if line.lstrip()[:1] in (b"#", b"%")
    )
    texts = ((at, line.decode()) for at, line in marked)
    mark = None if separator == BLANKS else separator
    return [(at, text.split(mark)) for at, text in texts if is_comment(text, separator)]


def _direction(data: bytes) -> Direction:
    """KONECT's first line says whether its network is directed."""
    if data.startswith((b"% sym ", b"% asym ")):
        return "undirected" if data.startswith(b"% sym") else "directed"
    return "unstated"


def _from_integers(one: Any, other: Any) -> Graph:
    """From Arrow columns. Their buffers are read directly, since `to_numpy` imports pandas."""
    import numpy

    ends = numpy.empty((len(one), 2), numpy.int64)
    for side, column in enumerate((one, other)):
        start = 0
        for chunk in column.cast("int64").chunks:
            ends[start : start + len(chunk), side] = numpy.frombuffer(
                chunk.buffers()[1], numpy.int64, len(chunk), 8 * chunk.offset
            )
            start += len(chunk)
    graph = from_array(ends)
    if graph.names is None:  # numbers that no edge has must not become names
        present = numpy.zeros(graph.order, bool)
        present[numpy.asarray(graph.ends)] = True
        if not present.all():
            numpy.asarray(graph.ends)[:] = (present.cumsum(dtype=numpy.int32) - 1)[numpy.asarray(graph.ends)]
        numbers = numpy.flatnonzero(present).tolist()
        return replace(graph, order=len(numbers), names=Numerals(numbers), protected=len(numbers))
    return replace(graph, names=Numerals(graph.names))  # type: ignore[arg-type]
