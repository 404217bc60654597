"""A network in GML: lists of keys with values, of which some are lists again.

Vertices are called by their labels if all have different ones, as in NetworkX, and otherwise by their ids.
It is written by leaving edges out of the file, so all else stays as it was.
"""

import re
from collections.abc import Iterator
from html import unescape

from upsolve.cycles.readers.files.edgefile import EdgeFile, Flags, between, lines_in
from upsolve.cycles.readers.pairs import from_pairs
from upsolve.errors import InputError, quote
from upsolve.formats.source import Source
from upsolve.result import replace
from upsolve.runtime.memory import CollectorPaused

_GAP = r"(?:\s++|#[^\r\n]*+)*+"
_KEY, _VALUE = r"[A-Za-z_][\w.]*+", r'"[^"]*+"|[^\s\[\]"#]++'
# One step: a list of nothing but plain values, the start of any other list, a plain value, or a list's end.
_STEP = re.compile(
    rf"{_GAP}(?:({_KEY}){_GAP}(?:\[((?:\s*+{_KEY}\s++(?:{_VALUE}))*+)\s*+]|(\[)|({_VALUE}))|(])|\Z)"
)
_PAIR = re.compile(rf"({_KEY})\s++({_VALUE})")

Values = dict[str, str]  # the plain values of a list, as they are written


class GML(EdgeFile):
    format, suffixes = "GML", (".gml",)

    def __init__(self, source: Source, data: bytes) -> None:
        self.text, self.encoding = source.decode(data), source.encoding
        self.edges: list[Values] = []
        self.starts: list[int] = []
        self.stops: list[int] = []
        self.directed = False
        nodes: dict[str, Values] = {}
        with CollectorPaused():
            for key, values, start, stop in self._lists_in_graph():
                if key == "edge":
                    self.edges.append(values)
                    self.starts.append(start)
                    self.stops.append(stop)
                elif key == "node":
                    if "id" not in values:
                        raise self._error("this node has no id", start)
                    if nodes.setdefault(_as_id(values["id"]), values) is not values:
                        raise self._error(f"a second node has the id {quote(values['id'])}", start)
            self._make_graph(nodes)
        keys = {key: None for values in self.edges for key in values}
        self.attributes = [key for key in keys if key not in ("source", "target")]

    def _lists_in_graph(self) -> Iterator[tuple[str, Values, int, int]]:
        """The key, values and span of each list that is directly in the graph."""
        text, position, graphs = self.text, 0, 0
        around: list[tuple[str, Values, int]] = []
        while step := _STEP.match(text, position):
            key, flat, opening, value, closing = step.groups()
            start, position = step.start(1), step.end()
            if key == "graph" and value is None and not around and (graphs := graphs + 1) > 1:
                raise self._error("has a second graph; put each in a file of its own", start)
            if flat is not None:
                if len(around) == 1 and around[0][0] == "graph":
                    yield key, dict(_PAIR.findall(flat)), start, position
            elif opening:
                around.append((key, {}, start))
            elif value:
                if around:
                    around[-1][1][key] = value
            elif closing and around:
                key, values, start = around.pop()
                if len(around) == 1 and around[0][0] == "graph":
                    yield key, values, start, position
                elif not around and key == "graph":
                    self.directed = _as_id(values.get("directed", "0")) != "0"
            elif closing:
                raise self._error("this ] closes no list", position)
            elif around:
                raise self._error(f"the list {quote(around[-1][0])} is never closed", around[-1][2])
            elif not graphs:
                raise InputError("is not GML: it has no `graph [ ... ]`")
            else:
                return
        position = re.compile(_GAP).match(text, position).end()  # type: ignore[union-attr]
        raise self._error(
            f"is not GML: {quote(text[position : position + 20])} is no key with a value", position
        )

    def _make_graph(self, nodes: dict[str, Values]) -> None:
        pairs = [(values.get("source", ""), values.get("target", "")) for values in self.edges]
        graph = from_pairs(pairs, nodes)
        if graph.order > len(nodes):  # some ids are quoted, are spelled otherwise, or are wrong
            pairs = [(_as_id(one), _as_id(other)) for one, other in pairs]
            graph = from_pairs(pairs, nodes)
        if graph.order > len(nodes):
            at = next(at for at, vertex in enumerate(graph.ends) if vertex >= len(nodes))
            end = pairs[at // 2][at % 2]
            fault = f"ends at {quote(end)}, which is no node's id" if end else "needs a source and a target"
            raise self._error(f"this edge {fault}", self.starts[at // 2])
        labels, names = (
            [_as_text(node.get(key, "")) for node in nodes.values()] for key in ("label", "name")
        )
        namings = [labels, list(nodes)] if len(set(labels) - {""}) == len(nodes) else [list(nodes), labels]
        self.graph = replace(
            graph,
            names=namings[0],
            labels=tuple(naming for naming in (namings[1], names) if any(naming)),
            direction="directed" if self.directed else "undirected",
        )

    def _error(self, cause: str, position: int) -> InputError:
        return InputError(cause, line=len(lines_in(self.text[:position])))

    def cells(self, attribute: str) -> list[str]:
        return [_as_text(values.get(attribute, "")) for values in self.edges]

    def line_of(self, edge: int) -> int:
        return len(lines_in(self.text[: self.starts[edge]]))

    def copy(self, wanted: Flags) -> bytes:
        return "".join(between(self.text, self.starts, self.stops, wanted)).encode(self.encoding)


def _as_text(value: str) -> str:
    if not value.startswith('"'):
        return value
    # Only with its semicolon is an entity one here: `R&notes` stays as it is.
    return (
        re.sub(r"&#?\w{1,20};", lambda entity: unescape(entity[0]), value[1:-1])
        if "&" in value
        else value[1:-1]
    )


def _as_id(value: str) -> str:
    if value.isdigit() and not value.startswith("0"):
        return value
    return str(int(value)) if re.fullmatch(r"[-+]?[0-9]{1,99}", value) else _as_text(value)
