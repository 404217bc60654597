"""Edges that are listed both ways: whether `A B` with `B A` is one edge or two."""

from __future__ import annotations

import os

from upsolve.cycles.graph import Graph
from upsolve.cycles.kernels import parallels
from upsolve.errors import InputError, counted, quote
from upsolve.result import Record, lazy
from upsolve.runtime.memory import filled, require, zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

MANY_PAIRS = 10


class Pairing(Record):
    """Edges paired with their reverses. A pair's merged edge stands where its earlier edge did."""

    offsets: memoryview  # from each edge to its partner; 0 if it has none
    pairs: int
    unequal: int  # pairs whose costs differ
    unpaired: int  # loops aside

    @lazy
    def leaders(self) -> memoryview:
        """For each edge of the merged graph, its position in the input."""
        leaders = zeros("i", len(self.offsets) - self.pairs)
        parallels.list_leaders(self.offsets, leaders)
        return leaders

    def merged_costs(self, costs: Sequence[Any]) -> list[Any]:
        return [max(costs[edge], costs[edge + self.offsets[edge]]) for edge in self.leaders]

    def members(self, merged: memoryview) -> memoryview:
        """The input's positions of the merged graph's edges, in rising order."""
        members, marks = zeros("i", 2 * len(merged)), zeros("B", len(self.offsets))
        return members[: parallels.list_members(merged, self.leaders, self.offsets, marks, members)]

    def notice(self, option: str) -> str:
        """For a merge that nobody asked for. `option` spells the choice, as in "--both-ways {}"."""
        return (
            f"every edge is listed both ways, so each of the {self.pairs:,} pairs counts as one edge; "
            f"for two parallel edges, pass {option.format('keep')}"
        )


def may_merge(graph: Graph, choice: str | None) -> bool:
    """False if it is clear at a glance that every edge is kept. `choice` is "merge", "keep" or None."""
    if choice is not None:
        return choice == "merge"
    if graph.direction != "unstated" or not graph.size:
        return graph.direction != "undirected"
    pairs, loops = parallels.bound_pairs(graph.ends, _multiplier(), zeros("B", min(graph.size, 1 << 29)))
    return 4 * pairs >= graph.size - loops


def pairs_to_merge(
    graph: Graph, costs: Sequence[Any] | None, choice: str | None, option: str
) -> Pairing | None:
    """For a graph that `may_merge`. None keeps every edge. Raises InputError if the user must choose."""
    pairing = _paired(graph, costs)
    many = pairing.pairs >= MANY_PAIRS
    if choice == "merge" or (many and not pairing.unpaired and not pairing.unequal):
        return pairing if pairing.pairs else None
    every_edge = pairing.pairs > 0 and not pairing.unpaired
    half_the_edges = many and 2 * pairing.pairs >= pairing.unpaired
    directed = graph.direction == "directed" or (graph.direction == "ordered" and pairing.pairs > 0)
    if directed or every_edge or half_the_edges:
        raise InputError(_question(graph, pairing, option))
    return None


def count_parallels(graph: Graph) -> tuple[int, int]:
    """How many edges join the same two vertices as an earlier one, and how many are loops."""
    return _grouped(graph, zeros("i", graph.size))[1:]


def _multiplier() -> int:
    return int.from_bytes(os.urandom(8)) | 1


def _grouped(graph: Graph, kinds: memoryview) -> tuple[memoryview, int, int]:
    require(28 * graph.size, f"comparing {graph.size:,} edges")
    slots, groups = zeros("i", 2 * graph.size + 1), zeros("i", graph.size)
    repeats, loops = parallels.group_edges(graph.ends, kinds, _multiplier(), slots, groups)
    return groups, repeats, loops


def _paired(graph: Graph, costs: Sequence[Any] | None) -> Pairing:
    """Edges of equal cost are paired first, and then the others, the dearest with the dearest."""
    if costs is None:
        kinds = zeros("i", graph.size)
    else:
        numbers: dict[Any, int] = {}
        kinds = filled("i", [numbers.setdefault(cost, len(numbers)) for cost in costs])
    groups, _, loops = _grouped(graph, kinds)
    tops, below, offsets = (zeros("i", graph.size) for _ in range(3))
    pairs, unequal = parallels.pair_edges(graph.ends, groups, tops, below, offsets), 0
    if costs is not None and 2 * pairs + loops < graph.size:
        rest = [edge for edge, offset in enumerate(offsets) if not offset]
        rest.sort(key=costs.__getitem__, reverse=True)
        second = _paired(graph.only(filled("i", rest)), None)
        for at, offset in enumerate(second.offsets):
            offsets[rest[at]] = rest[at + offset] - rest[at]
        pairs, unequal = pairs + second.pairs, second.pairs
    return Pairing(offsets=offsets, pairs=pairs, unequal=unequal, unpaired=graph.size - loops - 2 * pairs)


def _question(graph: Graph, pairing: Pairing, option: str) -> str:
    merge, keep = option.format("merge"), option.format("keep")
    facts = []
    if graph.direction == "directed":
        facts.append("this graph is directed, and upsolve cuts undirected cycles")
    if not pairing.pairs:
        return f"{facts[0]}; to ignore directions, pass {keep}"
    example = next(edge for edge, offset in enumerate(pairing.offsets) if offset)
    one, other = map(quote, graph.pairs([example])[0][:2])
    listed = f"{2 * pairing.pairs:,} of the {graph.size:,} edges are listed both ways"
    facts.append(f"{listed}, such as {one} {other} and {other} {one}")
    if pairing.unequal:
        facts.append(f"the costs differ in {counted(pairing.unequal, 'such pair')}")
    return f"{'; '.join(facts)}. Pass {merge} if such a pair is one edge, or {keep} if it is two"
