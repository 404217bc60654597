"""The steps of union_find.py: the forest as edges join it, free edges first, and paths being compressed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

import numpy

from upsolve.cycles.graph import Graph
from upsolve.cycles.methods import union_find
from upsolve.errors import counted
from upsolve.problem.lesson import Lesson, refuse_past, step
from upsolve.problem.tracing import Variables, on_call, on_line, on_return
from upsolve.show.graphics import NARROW, Graphic, Point, arrow, badge, box, focused, label, text_width
from upsolve.show.story import Key, Step, StyledText, TextGrid, distinct_labels, listed
from upsolve.show.trees import tree_places

MAX_VERTICES, MAX_EDGES = 2 * 10**6, 4 * 10**6
WHOLE_FOREST = 40  # vertices; of a larger forest, the step's paths are drawn
PATH = 5  # vertices of such a path, besides its root
COMPARED = 10_000  # edges; on no more, the wrong order is tried too
_LEVEL = 48


class Forest(NamedTuple):
    """A copy of the part of `parent` that is drawn."""

    parent: dict[int, int]
    far: set[int]  # vertices whose arrow stands for several
    marked: Sequence[int]  # the vertices that the step is about
    changed: int | None  # the vertex whose parent it set


class UnionFindLesson(Lesson):
    program = union_find
    steps_per_stage = 80
    legend = (
        Key("blue-node", "protected"),
        Key("node", "not protected"),
        Key("line", "to its parent"),
        Key("dashed", "to its root, by a longer path"),
        Key("orange-link", "just set"),
        Key("ring", "this step"),
    )

    def __init__(self, graph: Graph) -> None:
        refuse_past(MAX_VERTICES, graph.order - (graph.names is None), "vertices")
        refuse_past(MAX_EDGES, graph.size, "edges")
        self.graph, ends = graph, numpy.asarray(graph.ends, numpy.int64)
        if isinstance(graph.protected, int) and graph.names is None:
            self.vertex_of, self.k = numpy.arange(graph.order), graph.protected
        else:  # the program wants the protected vertices to be 1 to k
            protected = numpy.array([graph.is_protected(vertex) for vertex in range(graph.order)], bool)
            order = numpy.argsort(~protected, kind="stable")
            self.vertex_of, self.k = numpy.append(0, order), int(protected.sum())
            ends = order.argsort()[ends] + 1
        self.n = len(self.vertex_of) - 1
        self.has_vertex_0 = bool((ends == 0).any())
        self.edges = list(zip(ends[::2].tolist(), ends[1::2].tolist(), strict=True))
        self.arguments = self.n, self.k, self.edges
        self.labels: dict[int, str] = {}
        self.free = True  # whether the free edges are being joined
        self.cut: list[str] = []
        if self.n > WHOLE_FOREST:
            self.not_drawn = [f"Of the {self.n:,} vertices, only those on the step's paths are drawn."]

    def title(self, answer: int) -> str:
        return f"Union-find: {counted(answer, 'edge')} must be cut"

    @cached_property
    def _first_labels(self) -> dict[int, str]:
        return self._labelled(range(min(self.n, 1000) + 1)[1:])

    def _labelled(self, vertices: Sequence[int]) -> dict[int, str]:
        return distinct_labels(
            {vertex: self.graph.name(int(self.vertex_of[vertex])) for vertex in vertices}, 14
        )

    def _name(self, vertex: int) -> str:
        """The label stays with the vertex, and differs from every label so far."""
        if vertex not in self.labels:
            name = self._first_labels.get(vertex) or self._labelled([*self.labels, vertex])[vertex]
            self.labels[vertex] = f"{name} #{vertex}" if name in self.labels.values() else name
        return self.labels[vertex]

    def _edge(self, at: Variables) -> str:
        return f"{self._name(at.u)} – {self._name(at.v)}"

    def _step(
        self,
        heading: str,
        text: str,
        parent: list[int],
        marked: Sequence[int] = (),
        changed: int | None = None,
    ) -> Step:
        forest = Forest({}, set(), marked, changed)
        if self.n <= WHOLE_FOREST:
            forest.parent.update(enumerate(parent))
            if not self.has_vertex_0:
                del forest.parent[0]
        else:
            for vertex in marked or [end for edge in self.edges[:2] for end in edge]:
                _copy_path(parent, vertex, forest, None if changed is None else parent[changed])
        for vertex in forest.parent:
            self._name(vertex)
        return step(heading, text, partial(self._drawn, forest), grid=self._printed(forest))

    def _printed(self, forest: Forest) -> TextGrid:
        if forest.changed is None or self.n > 16:
            return ()
        rows = [[StyledText("")], [StyledText("parent", "soft")]]
        for vertex, parent in forest.parent.items():
            rows[0].append(StyledText(self._name(vertex), "soft"))
            rows[1].append(StyledText(self._name(parent), "orange" if vertex == forest.changed else ""))
        return rows

    @on_call("join_free_edges")
    def begin_free(self, at: Variables) -> Step:
        text = (
            "Each tree is a set of connected vertices. A free edge has no protected end, and never needs "
            "cutting. Free edges go first because a late one could close a cycle through a protected "
            f"vertex, whose own edges had all been kept by then.{self._wrong_order()}"
        )
        return self._step("The free edges", text, at.parent)

    def _wrong_order(self) -> str:
        """What this input gives if the edges are taken as they come."""
        if len(self.edges) > COMPARED or self.n > COMPARED:
            return ""
        parent = list(range(self.n + 1))
        closing = [(u, v) for u, v in self.edges if not union_find.union(parent, u, v)]
        cuts, needed = sum(min(edge) <= self.k for edge in closing), union_find.solve(*self.arguments)
        return f" In the input's order the count would be {cuts:,}, not {needed:,}." if cuts != needed else ""

    @on_call("count_cuts")
    def begin_others(self, at: Variables) -> Step:
        self.free = False
        text = (
            "Now take each edge that has a protected end. If its ends are connected already, it would put "
            "that vertex on a cycle, so it is cut. Otherwise it joins two trees, and no kept edge will "
            "join them again."
        )
        return self._step("The edges at protected vertices", text, at.parent)

    @on_line("parent[vertex] = root")
    def compress(self, at: Variables) -> Step:
        vertex, above, root = map(self._name, (at.vertex, at.above, at.root))
        text = (
            f"On the way to the root, find went from {vertex} through {above}. Pointing {vertex} straight at "
            f"{root} changes no set, and shortens every later search from there."
        )
        return self._step(
            f"Compress the path from {vertex}", text, at.parent, [at.vertex, at.above], at.vertex
        )

    @on_line("parent[root_u] = root_v")
    def join(self, at: Variables) -> Step:
        one, other = self._name(at.root_u), self._name(at.root_v)
        text = (
            f"The roots of its ends, {one} and {other}, differ, so it closes no cycle. {one} goes under "
            f"{other}."
        )
        heading = f"{'Join' if self.free else 'Keep'} {self._edge(at)}"
        return self._step(heading, text, at.parent, [at.u, at.v], at.root_u)

    @on_line("return False")
    def pass_over(self, at: Variables) -> Step | None:
        if not self.free:
            return None
        text = (
            f"Both ends have root {self._name(at.root_u)}, so it closes a cycle. Only free edges are in so "
            "far, so no protected vertex is on that cycle."
        )
        return self._step(f"Leave {self._edge(at)}", text, at.parent, [at.u, at.v])

    @on_line("cuts += 1")
    def count(self, at: Variables) -> Step:
        self.cut.append(self._edge(at))
        text = (
            f"Both ends have root {self._name(at.parent[at.u])}, so it would close a cycle through "
            f"protected vertex {self._name(min(at.u, at.v))}. That makes {counted(at.cuts, 'cut')}."
        )
        return self._step(f"Cut {self._edge(at)}", text, at.parent, [at.u, at.v])

    @on_return("solve")
    def end(self, at: Variables) -> Step:
        text = "No edge closed a cycle through a protected vertex."
        if at.result:
            named = [*islice(self.cut, 12), *(["more"] if at.result > min(12, len(self.cut)) else [])]
            text = (
                f"Cut {listed(named, 13) if self.cut else 'those edges'}. No fewer will do: with each group "
                "of free edges shrunk to a point no cycle may stay, and every spanning forest keeps "
                "equally many edges."
            )
        return self._step(f"The answer is {at.result:,}", text, at.parent)

    def _drawn(self, forest: Forest, room: int) -> Iterator[Graphic]:
        if not forest.parent:
            yield label("soft", 0, 0, "no edges")
            return
        widths = {vertex: max(26, text_width(self.labels[vertex], 13) + 9) for vertex in forest.parent}
        places = _places(forest, max(widths.values()) + 10, room)
        yield Graphic("frame", (-20, -18, min(room, 440) - 20, 3 * _LEVEL))
        for vertex in forest.marked:
            (x, y), width = places[vertex], widths[vertex] + 8
            yield from focused(box("ring", x - width / 2, y - 17, width, 34, 6 if vertex <= self.k else 17))
        for vertex, parent in forest.parent.items():
            if parent != vertex:
                styles = ("dashed", "arrowhead") if vertex in forest.far else ("line", "soft-head")
                if vertex == forest.changed:
                    styles = "orange-link", "orange-head"
                (x, y), (far_x, far_y) = places[vertex], places[parent]
                link = arrow(
                    *styles, (x, y - 13), (far_x + max(-9, min(9, (x - far_x) / 5)), far_y + 13), gap=0
                )
                yield from focused(*link) if vertex == forest.changed else link
            if vertex <= self.k:
                node = badge("blue-node", "inverse", *places[vertex], self.labels[vertex], 13, 3)
            else:
                node = badge("node", "ink", *places[vertex], self.labels[vertex], 13)
            is_their_root = any(forest.parent[marked] == vertex for marked in forest.marked)
            yield from focused(*node) if is_their_root else node


def _copy_path(parent: list[int], vertex: int, forest: Forest, root: int | None) -> None:
    """The start of the path from `vertex`, and its root, which is sought if it is not given."""
    for _ in range(PATH):
        forest.parent[vertex], last, vertex = parent[vertex], vertex, parent[vertex]
        forest.far.discard(last)
    if vertex not in forest.parent:
        root = vertex if root is None else root
        while parent[root] != root:
            root = parent[root]
        forest.parent[last] = forest.parent[root] = root
        if root != vertex:
            forest.far.add(last)


def _places(forest: Forest, pitch: float, room: int) -> dict[int, Point]:
    """Trees in rows, before the lone vertices. On a phone the step's trees come first."""
    children = defaultdict(list)
    for vertex, parent in forest.parent.items():
        if parent != vertex:
            children[parent].append(vertex)
    roots = [vertex for vertex, parent in forest.parent.items() if parent == vertex]
    trees = sorted(
        (tree_places(root, children.__getitem__, centred=True) for root in roots),
        key=lambda tree: len(tree) == 1,
    )
    if room <= NARROW:
        trees.sort(key=lambda tree: tree.keys().isdisjoint(forest.marked))
    places: dict[int, Point] = {}
    left = top = bottom = 0.0
    for tree in trees:
        width = (1 + max(slot for slot, _ in tree.values())) * pitch
        if left and left + width > min(room, 440):
            left, top = 0, bottom + _LEVEL
        places |= {
            vertex: (left + slot * pitch, top + depth * _LEVEL) for vertex, (slot, depth) in tree.items()
        }
        left, bottom = left + width, max(y for _, y in places.values())
    return places


LESSON = UnionFindLesson
