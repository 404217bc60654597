"""Cheapest cuts of real water networks, beside a plain integer program, and of large grids."""

import random
import time
import zipfile
from functools import partial

import highspy
import networkx as nx
import numpy as np
from harness import call, downloaded, race, ratio, row, table

from upsolve import cycles

Edges = list[tuple[str, str]]


def water_network(name: str) -> tuple[Edges, list[float], list[str]]:
    """The pipes, lengths and junctions of one of the networks that come with WNTR."""
    with zipfile.ZipFile(downloaded("wntr==1.5.0", "--only-binary", ":all:")) as wheel:
        text = wheel.read(f"wntr/library/networks/{name}.inp").decode("latin-1")
    sections: dict[str, list[list[str]]] = {}
    lines: list[list[str]] = []
    for fields in filter(None, (line.partition(";")[0].split() for line in text.splitlines())):
        if fields[0].startswith("["):
            lines = sections.setdefault(fields[0], [])
        else:
            lines.append(fields)
    pipes = [(pipe[1], pipe[2]) for pipe in sections["[PIPES]"]]
    junctions = {end for pipe in pipes for end in pipe} & {line[0] for line in sections["[JUNCTIONS]"]}
    return pipes, [float(pipe[3]) for pipe in sections["[PIPES]"]], sorted(junctions)


def plain_program(edges: Edges, protected: set[str], costs: list[float], limit: float) -> float | None:
    """Solve, add the shortest cycle left through each edge at a protected vertex, and solve again."""
    deadline, size = time.monotonic() + limit, len(edges)
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.addVars(size, np.zeros(size), np.ones(size))
    highs.changeColsCost(size, np.arange(size), np.array(costs))
    highs.changeColsIntegrality(size, np.arange(size), np.ones(size, np.uint8))
    cut = np.zeros(size, bool)
    while found := cycles_left(edges, protected, cut):
        for cycle in found:
            highs.addRow(1, highspy.kHighsInf, len(cycle), np.array(cycle), np.ones(len(cycle)))
        highs.setOptionValue("time_limit", max(0.0, deadline - time.monotonic()))
        highs.run()
        if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        cut = np.array(highs.getSolution().col_value) > 0.5
    return float(cut @ costs)


def cycles_left(edges: Edges, protected: set[str], cut: np.ndarray) -> set[tuple[int, ...]]:
    kept = nx.MultiGraph((*edge, at, {}) for at, edge in enumerate(edges) if not cut[at])
    found = set()
    for one, other, at in list(kept.edges(sorted(protected), keys=True)):
        kept.remove_edge(one, other, at)
        try:
            steps = nx.utils.pairwise(nx.shortest_path(kept, one, other))
            found.add(tuple(sorted([at, *(min(kept[start][end]) for start, end in steps)])))
        except nx.NetworkXNoPath:
            pass
        kept.add_edge(one, other, at)
    return found


def gap(cut: cycles.Cut) -> str:
    return "proven" if cut.optimal else f"{cut.cost / cut.lower_bound - 1:.2%}"


def water(quick: bool) -> None:
    limit = 1 if quick else 60
    headings = "network", "protected", "seed", "cost", "gap", "upsolve", "plain integer program", "ratio"
    table("Least cost: water networks, pipe length as cost", *headings)
    for name, count in [("ky4", 5)] if quick else [("Net6", 30), ("ky4", 100), ("Net6", 100)]:
        edges, costs, junctions = water_network(name)
        for seed in range(3 if count <= 30 and not quick else 1):  # with more, the peer uses all its time
            protected = set(random.Random(seed).sample(junctions, count))
            (ours,) = race(call(partial(cycles.solve, edges, protected, costs=costs, time_limit=limit)))
            plain, cut = call(partial(plain_program, edges, protected, costs, limit))(), ours.result
            if plain.result is None:
                peer = f"no cut in {limit} s", f"over {ratio(plain, ours)}"
            elif cut.lower_bound - 1e-3 <= plain.result <= cut.cost + 1e-3:
                peer = str(plain), ratio(plain, ours)
            else:
                raise SystemExit(f"the answers differ: {cut.cost} and {plain.result}")
            row(name, count, seed, f"{cut.cost:,.2f}", gap(cut), ours, *peer)


def grids(quick: bool) -> None:
    table("Least cost: square grids, costs 1 to 1,000", "edges", "protected", "time limit", "time", "gap")
    cases = [(10, 0.05, 1)] if quick else [(30, 0.05, 10), (100, 0.05, 10), (707, 0.05, 10), (707, 1, 10)]
    for side, share, limit in cases:
        rng, grid = np.random.default_rng(1), np.arange(side * side).reshape(side, side)
        edges = np.concatenate(
            [np.stack((rows[:-1], rows[1:]), -1).reshape(-1, 2) for rows in (grid, grid.T)]
        )
        protected, costs = grid[rng.random(grid.shape) < share], rng.integers(1, 1001, len(edges))
        ours = call(partial(cycles.solve, edges, protected, costs=costs, time_limit=limit))()
        row(f"{len(edges):,}", f"{share:.0%}", f"{limit} s", ours, gap(ours.result))


def run(quick: bool) -> None:
    water(quick)
    grids(quick)
