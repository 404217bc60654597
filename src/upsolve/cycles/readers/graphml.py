"""A network in GraphML. It is written by leaving edges out of the file, so all else stays as it was."""

from __future__ import annotations

from itertools import compress
from xml.parsers import expat

from upsolve.cycles.readers.pairs import directed, from_pairs
from upsolve.errors import InputError, quote
from upsolve.formats.tables.layout import plain
from upsolve.formats.tables.numerals import read_numbers
from upsolve.runtime.memory import require

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_TAGS = ("graphml", "graph", "node", "edge", "hyperedge", "key", "default", "data")
_KINDS = {name: tag for tag in _TAGS for name in (tag, f"{_NAMESPACE} {tag}", f"{_NAMESPACE}/graphml {tag}")}
_DEEPEST = 200
_REMEDY = 'to ignore directions, make it edgedefault="undirected", with no edge directed="true"'


class GraphML:
    suffixes = (".graphml",)

    def __init__(self, data: bytes, cost: str | None) -> None:
        require(12 * len(data), "this GraphML file")
        self.data, self.found = data, _Reader(data, cost)
        found = self.found
        self.graph = from_pairs(found.edges, None, found.vertices)
        if self.graph.order > len(found.vertices):
            at = next(at for at, vertex in enumerate(self.graph.ends) if vertex >= len(found.vertices))
            name = found.edges[at // 2][at % 2]
            raise InputError(
                f"this edge ends at {quote(name)}, which is no node's id", line=found.lines[at // 2]
            )
        self.aliases = {label: vertex for label, vertex in found.labels.items() if vertex >= 0}
        self.costs = None
        if cost is not None:
            if not found.cost_keys:
                known = ", ".join(map(quote, found.edge_attributes[:20])) or "none"
                raise InputError(f"has no edge attribute called {quote(cost)}: it has {known}")
            cells = [(found.default if text is None else text).strip() for text in found.costs]
            self.costs = read_numbers(cells, "cost", self.line_of)

    def line_of(self, edge: int) -> int:
        return self.found.lines[edge]

    def subset(self, wanted: bytes | bytearray) -> bytes:
        parts, start = [], 0
        for first, after in compress(
            zip(self.found.starts, self.found.stops, strict=True), (not flag for flag in wanted)
        ):
            parts.append(self.data[start:first])
            start = after
        return b"".join([*parts, self.data[start:]])


class _Reader:
    """An edge's bytes run from its start to the next tag after its end."""

    def __init__(self, data: bytes, cost: str | None) -> None:
        self.cost, self.default = cost, ""
        self.vertices: dict[str, int] = {}
        self.labels: dict[str, int] = {}  # -1 for one that is not unique
        self.edges: list[tuple[str, str]] = []
        self.costs: list[str | None] = []
        self.lines: list[int] = []
        self.starts: list[int] = []
        self.stops: list[int] = []
        self.edge_attributes: list[str] = []
        self.cost_keys: set[str] = set()
        self.label_keys: set[str] = set()
        self.open: list[str | None] = []  # the elements around this place
        self.key = ""
        self.text: list[str] | None = None
        self.after_edge = self.has_graph = False
        self.parser = parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.EntityDeclHandler = parser.AttlistDeclHandler = self.refuse_expansion
        try:
            parser.Parse(data, True)
        except expat.ExpatError as error:
            raise InputError(
                f"is not well-formed XML: {expat.ErrorString(error.code)}", line=error.lineno
            ) from None
        except InputError as error:
            raise InputError(error.cause, line=parser.CurrentLineNumber) from None
        except (ValueError, LookupError) as error:
            raise InputError(f"declares an encoding that cannot be read: {error}", line=1) from None
        if not self.has_graph:
            raise InputError("is not GraphML: it has no <graph> in a <graphml>")

    def refuse_expansion(self, *declaration: object) -> None:
        raise InputError(
            "declares an XML entity or default, which could expand without limit; GraphML needs none"
        )

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.close_edge()
        kind, parent = _KINDS.get(tag), self.open[-1] if self.open else ""
        try:
            if kind == "edge" and parent == "graph":
                self.add_edge(attributes)
            elif kind == "node" and parent == "graph":
                self.key = attributes["id"]
                self.vertices.setdefault(self.key, len(self.vertices))
            elif kind == "data":
                keys = self.cost_keys if parent == "edge" else self.label_keys if parent == "node" else ()
                if attributes.get("key") in keys:
                    self.gather_text()
                kind = None  # whatever is inside belongs to some application
            else:
                kind = self.start_rare(kind, parent, attributes)
        except KeyError as error:
            raise InputError(f"this <{kind}> has no {error.args[0]}") from None
        self.open.append(kind)

    def start_rare(self, kind: str | None, parent: str | None, attributes: dict[str, str]) -> str | None:
        if len(self.open) > _DEEPEST:
            raise InputError(f"elements are nested more than {_DEEPEST} deep")
        if parent is None or kind in ("edge", "node") or (not parent and kind != "graphml"):
            return None
        if kind == "hyperedge" or (kind == "graph" and parent == "edge"):
            raise InputError("has a hyperedge or a graph inside an edge, and only plain edges can be cut")
        if kind == "graph":
            if self.has_graph and parent == "graphml":
                raise InputError("has a second graph; put each in a file of its own")
            if attributes.get("edgedefault") == "directed":
                raise directed("this graph is directed", _REMEDY)
            self.has_graph = True
        elif kind == "key":
            self.add_key(attributes)
        elif kind == "default" and parent == "key" and self.key in self.cost_keys:
            self.gather_text()
        return kind

    def add_key(self, attributes: dict[str, str]) -> None:
        self.key, scope = attributes["id"], attributes.get("for", "all")
        name = attributes.get("attr.name", self.key)
        if scope in ("node", "all") and name in ("name", "label"):
            self.label_keys.add(self.key)
        if scope in ("edge", "all"):
            if name == self.cost and name not in self.edge_attributes:
                self.cost_keys, self.default = set(), ""  # an exact match beats those in another case
            if name == self.cost or (
                self.cost not in (None, *self.edge_attributes) and plain(name) == plain(self.cost or "")
            ):
                self.cost_keys.add(self.key)  # NetworkX declares a key for each type of value
            self.edge_attributes.append(name)

    def add_edge(self, attributes: dict[str, str]) -> None:
        if attributes.get("directed") in ("true", "1"):
            raise directed("this edge is directed", _REMEDY)
        self.edges.append((attributes["source"], attributes["target"]))
        self.costs.append(None)
        self.lines.append(self.parser.CurrentLineNumber)
        self.starts.append(self.parser.CurrentByteIndex)

    def gather_text(self) -> None:
        self.text = []
        self.parser.CharacterDataHandler = self.text.append

    def end(self, tag: str) -> None:
        self.close_edge()
        self.after_edge = self.open.pop() == "edge"
        if self.text is not None:
            text, self.text, self.parser.CharacterDataHandler = "".join(self.text), None, None
            if self.open[-1] == "edge":
                self.costs[-1] = text
            elif self.open[-1] == "key":
                self.default = text
            elif (
                self.open[-1] == "node"
                and self.labels.setdefault(text, self.vertices[self.key]) != self.vertices[self.key]
            ):
                self.labels[text] = -1

    def close_edge(self) -> None:
        if self.after_edge:
            self.stops.append(self.parser.CurrentByteIndex)
            self.after_edge = False
