"""The steps of a solution: the cycle that each removed edge would close, and why no cut is better."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial
from math import hypot

import numpy

from upsolve.cycles.evidence import Census, Cycle, Remainder
from upsolve.cycles.solver import Cut
from upsolve.errors import counted
from upsolve.show.graphics import Graphic, Point, badge, label, line, path, text_width
from upsolve.show.placement import placed
from upsolve.show.story import Step, Story, short

MAX_CUTS = 40
MAX_VERTICES, MAX_EDGES = 150, 400  # of a network that is drawn whole
EXCERPT = 48  # vertices
ARM = 7  # vertices shown at each end of a long cycle


def describe(cut: Cut) -> Story:
    graph, rest = cut.graph, Remainder(cut)
    costs = cut.costs
    cycles: dict[int, Cycle] = {}
    for position in cut._positions[:MAX_CUTS]:
        if cycle := rest.cycle(position):
            cycles[position] = cycle
    census, drawing = rest.census(), _Drawing(cut, rest, cycles)
    guarded = counted(census.protected, "protected vertex", "protected vertices")
    opening = f"It has {counted(graph.size, 'edge')} and {guarded}. No protected vertex may stay on a cycle."
    steps = [Step("The network", opening, partial(drawing.after, -1))]
    for number, (position, cycle) in enumerate(cycles.items(), 1):
        heading = f"Cut {number}: {' – '.join(map(short, graph.pairs([position])[0][:2]))}"
        if costs is not None:
            heading += f", at a cost of {short(costs[position])}"
        steps.append(Step(heading, _closes(cut, cycle), partial(drawing.after, position, cycle)))
    title = f"With {counted(cut.count, 'edge')} cut, no protected vertex is on a cycle"
    if not cut.count:
        title, reason = (
            "No protected vertex lies on a cycle",
            ("Nothing to cut", "The network can stay as it is."),
        )
    elif costs is None:
        reason = "Why no smaller cut exists", _fewest(census)
    else:
        title, reason = f"{title}; the cost is {short(cut.cost)}", _cheapest(cut, census)
    steps.append(Step(*reason, partial(drawing.after, graph.size)))
    legend = [("blue-node", "protected"), ("node", "not protected"), ("orange-line", "cut")]
    legend += [("blue-line", "its cycle"), ("dotted", "cut earlier"), ("dashed", "a path of so many edges")]
    untold = cut.count - len(cycles)
    excerpt = (
        f"The drawing is an excerpt, with {counted(len(drawing.edges), 'edge')} of {graph.size:,}"
        f"{', near the first cuts' if cut.count else ''}."
    )
    return Story(
        title,
        steps,
        legend,
        [f"The steps leave out {counted(untold, 'cut')} of {cut.count:,}."] if untold else [],
        [] if drawing.whole else [excerpt],
    )


def _closes(cut: Cut, cycle: Cycle) -> str:
    graph, vertices = cut.graph, cycle.vertices

    def names(some: list[int]) -> list[str]:
        return [short(graph.name(vertex)) for vertex in some]

    if len(vertices) > 4 * ARM:
        route = [*names(vertices[:ARM]), f"({len(vertices) - 2 * ARM:,} more)", *names(vertices[-ARM:])]
    else:
        route = names(vertices)
    guard = short(graph.name(next(filter(graph.is_protected, vertices))))
    kind = {1: "the loop", 2: "with a parallel edge the cycle"}.get(len(vertices), "the cycle")
    return (
        f"Put back, it would close {kind} {' – '.join([*route, route[0]])}, through protected vertex {guard}."
    )


def _fewest(census: Census) -> str:
    vertices = census.protected + census.groups
    room = vertices - census.components
    start = "Every edge has protected ends, so no cycle may stay. There are "
    if census.groups:
        start = (
            "An edge between unprotected vertices is never worth cutting: if putting it back closes a cycle "
            "through a protected vertex, cut that vertex's edge instead. So merge each connected group of "
            f"unprotected vertices into one. With {counted(census.groups, 'group')} and {census.protected:,} "
            "protected, no cycle at all may stay among "
        )
    return (
        f"{start}{counted(vertices, 'vertex', 'vertices')} in {counted(census.components, 'component')}. "
        f"Without a cycle they hold at most {vertices:,} - {census.components:,} = {room:,} of their "
        f"{counted(census.edges, 'edge')}, so at least "
        f"{census.edges:,} - {room:,} = {census.edges - room:,} must go."
    )


def _cheapest(cut: Cut, census: Census) -> tuple[str, str]:
    fewest = census.edges - (census.protected + census.groups - census.components)
    aside = (
        f" A cut of only {counted(fewest, 'edge')} exists if costs are ignored." if fewest < cut.count else ""
    )
    if not cut.optimal:
        return "This cut is not proven cheapest", (
            f"No edge of it can be spared, and every valid cut costs at least {short(cut.lower_bound)}. "
            f"The search stopped there, so a cut that costs less than {short(cut.cost)} may exist.{aside}"
        )
    if not census.groups:
        proof = "No cycle may stay, and the edges that do are a spanning forest of the greatest cost"
    else:
        proof = (
            "With costs, counting edges proves nothing. An exact search bounded the cost of every valid cut"
        )
    return (
        "Why no cheaper cut exists",
        f"{proof}: none costs less than {short(cut.cost)}, as this one does.{aside}",
    )


class _Drawing:
    def __init__(self, cut: Cut, rest: Remainder, cycles: dict[int, Cycle]) -> None:
        self.graph, self.rest = cut.graph, rest
        self.costs = cut.costs
        self.gaps: dict[tuple[int, int], int] = {}  # the ends of a path that is left out, and its edges
        self.vertices = numpy.unique(rest.ends[: MAX_EDGES + 1]).tolist()
        self.whole = self.graph.size <= MAX_EDGES and len(self.vertices) <= MAX_VERTICES
        self.edges = list(range(min(self.graph.size, MAX_EDGES)))
        if not self.whole:
            self._excerpt(cycles)

    def _excerpt(self, cycles: dict[int, Cycle]) -> None:
        """The first cycles, and then whatever is nearest."""
        chosen: dict[int, None] = {}
        needed: dict[int, None] = {}
        for position, (vertices, edges) in cycles.items():
            shown = vertices if len(vertices) <= 2 * ARM + 1 else vertices[:ARM] + vertices[-ARM:]
            if len(chosen.keys() | shown) > EXCERPT:
                continue
            chosen |= dict.fromkeys(shown)
            if shown is not vertices:
                self.gaps[vertices[ARM - 1], vertices[-ARM]] = len(edges) - 2 * ARM + 2
                edges = edges[: ARM - 1] + edges[1 - ARM :]
            needed |= dict.fromkeys([position, *edges])
        waiting = list(chosen) or [self.graph.ends[0]]
        for vertex in () if self.gaps else waiting:
            for neighbour in self.rest.neighbours(vertex):
                if len(waiting) >= EXCERPT // 2:
                    break
                if neighbour not in waiting:
                    waiting.append(neighbour)
        marked = numpy.zeros(self.graph.order, bool)
        marked[waiting] = True
        among = numpy.flatnonzero(marked[self.rest.ends[:, 0]] & marked[self.rest.ends[:, 1]])
        self.vertices = waiting
        self.edges = list(needed | dict.fromkeys(among[: 2 * EXCERPT].tolist()))

    @cached_property
    def _names(self) -> dict[int, str]:
        return {vertex: short(self.graph.name(vertex), 16) for vertex in self.vertices}

    @cached_property
    def _places(self) -> dict[int, Point]:
        widths = {vertex: max(28, text_width(name, 14) + 10) for vertex, name in self._names.items()}
        return placed(widths, [*self.rest.ends[self.edges].tolist(), *self.gaps])

    @cached_property
    def _curves(self) -> dict[int, tuple[Graphic, Point]]:
        """Each edge's line and its middle. Parallel edges bow, each further than the last."""
        curves, seen = {}, Counter[tuple[int, ...]]()
        for position in self.edges:
            pair = tuple(sorted(self.rest.ends[position].tolist()))
            (x, y), (far_x, far_y) = (self._places[vertex] for vertex in pair)
            seen[pair] += 1
            if pair[0] == pair[1]:
                reach = 48 + 16 * min(seen[pair], 8)
                loop = path(
                    "line",
                    "M{}C{} {} {}",
                    (x, y),
                    (x - reach * 0.7, y - reach),
                    (x + reach * 0.7, y - reach),
                    (x, y),
                )
                curves[position] = loop, (x, y - 0.75 * reach)
                continue
            bow = 22 * min(seen[pair] // 2, 8) * (-1) ** seen[pair] / max(1, hypot(far_x - x, far_y - y))
            middle, aside = ((x + far_x) / 2, (y + far_y) / 2), ((far_y - y) * bow, (x - far_x) * bow)
            peak, control = ((middle[0] + times * aside[0], middle[1] + times * aside[1]) for times in (1, 2))
            curves[position] = path("line", "M{}Q{} {}", (x, y), control, (far_x, far_y)), peak
        return curves

    def after(self, last: int, cycle: Cycle | None = None) -> Iterator[Graphic]:
        """With the cuts up to position `last` made, and the cycle of that one."""
        if not self.vertices:
            yield label("soft", 0, 0, "no edges")
            return
        on_cycle = set(cycle.edges if cycle else ())
        for position, (curve, middle) in self._curves.items():
            removed = not self.rest.kept[position] and position <= last
            style = "orange-line" if removed else "blue-line" if position in on_cycle else "line"
            marked = removed and (not cycle or position == last)
            yield curve._replace(style="dotted" if removed and not marked else style)
            if self.costs is not None and (marked or len(self.edges) <= 40):
                yield from badge(
                    "blank",
                    "orange" if marked else "soft",
                    *middle,
                    short(self.costs[position], 10),
                    11,
                )
            elif marked:
                yield from badge("orange-node", "inverse", *middle, "×", 9)[:1]
                yield label("inverse", middle[0], middle[1] - 0.5, "×", 15)
        for (one, other), size in self.gaps.items():
            (x, y), (far_x, far_y) = self._places[one], self._places[other]
            yield line("dashed", (x, y), (far_x, far_y))
            yield from badge("blank", "soft", (x + far_x) / 2, (y + far_y) / 2, f"{size:,}", 10)
        for vertex, name in self._names.items():
            if self.graph.is_protected(vertex):
                yield from badge("blue-node", "inverse", *self._places[vertex], name, radius=3)
            else:
                yield from badge("node", "ink", *self._places[vertex], name)
        if cycle and last not in self._curves:
            bottom = max(y for _, y in self._places.values())
            yield label("orange", 0, bottom + 36, "This cut lies outside the excerpt.", 14, "start")
