import math
import pickle
import random
import signal
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, count, islice
from threading import get_ident

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from upsolve import InputError, cycles
from upsolve.cycles import reference
from upsolve.cycles.least_cost import block, lagrangian, reduce, relaxation, search, solve
from upsolve.cycles.least_cost.certificate import Suggestion, certify
from upsolve.cycles.least_cost.weighted import WeightedGraph
from upsolve.cycles.verify import verify

KINDS = {
    "ties": lambda rng: rng.randint(0, 3),
    "whole": lambda rng: rng.randint(50, 100),
    "floats": lambda rng: rng.random(),
    "magnitudes": lambda rng: rng.randint(1, 3) * 10.0 ** rng.choice([-200, -9, 0, 9, 200]),
    "last digit": lambda rng: 10**30 + rng.randint(0, 5),
    "uncuttable": lambda rng: rng.choice([1, 2, 3, 4, math.inf]),
}


def exact(cost):
    return cost if cost == math.inf else Fraction(str(cost))


def brute_force(edges, protected, costs):
    prices = [10**999 if cost == math.inf else exact(cost) for cost in costs]
    numbers = range(len(edges))
    cuts = [cut for size in range(len(edges) + 1) for cut in combinations(numbers, size)]
    for cut in sorted(cuts, key=lambda cut: sum(prices[at] for at in cut)):
        if reference.is_safe([edges[at] for at in numbers if at not in cut], protected):
            return sum(prices[at] for at in cut)


def by_partitions(edges, protected, costs):
    """Try every way to group the unprotected vertices: between groups only a forest can stay."""
    prices = [exact(cost) for cost in costs]
    dearest_first = sorted(zip(prices, edges, strict=True), reverse=True)
    groupings = [{}]
    for vertex in {end for edge in edges for end in edge} - protected:
        groupings = [{**done, vertex: group} for done in groupings for group in {vertex, *done.values()}]

    def cost(groups):
        trees, total = nx.utils.UnionFind(), 0
        for price, edge in dearest_first:
            one, other = (groups.get(end, end) for end in edge)
            if one != other or one in protected:
                total += price if trees[one] == trees[other] else 0
                trees.union(one, other)
        return total

    return min(map(cost, groupings))


def by_integer_program(edges, protected, costs):
    rows, cut = [], np.zeros(len(edges))
    while True:
        graph = nx.Graph((*edge, {"at": at}) for at, edge in enumerate(edges) if cut[at] < 0.5)
        before = len(rows)
        for one, other, at in list(graph.edges(protected & set(graph), data="at")):
            graph.remove_edge(one, other)
            if nx.has_path(graph, one, other):
                path = nx.utils.pairwise(nx.shortest_path(graph, one, other))
                rows.append(np.isin(range(len(edges)), [at, *(graph.edges[step]["at"] for step in path)]))
            graph.add_edge(one, other, at=at)
        if len(rows) == before:
            return int(cut.round() @ costs)
        covered = optimize.LinearConstraint(np.array(rows, float), lb=1)
        cut = optimize.milp(costs, integrality=1, constraints=covered, options={"mip_rel_gap": 0}).x


def check(cut, edges, protected, costs):
    """The cut is valid, costs what it says and disconnects nothing. Returns its exact cost."""
    assert verify(edges, protected, cut.removed) == cut.count
    kept = nx.MultiGraph(edges)
    parts = nx.number_connected_components(kept)
    kept.remove_edges_from(cut.removed)
    assert nx.number_connected_components(kept) == parts
    total = sum(exact(costs[at]) for at in cut.positions)
    assert cut.cost == (float(total) if isinstance(cut.cost, float) else total)
    assert cut.lower_bound == cut.cost if cut.optimal else cut.lower_bound <= cut.cost
    return total


def none_can_be_spared(cut, edges, protected):
    kept = [edge for at, edge in enumerate(edges) if at not in cut.positions]
    return not any(reference.is_safe([*kept, edge], protected) for edge in cut.removed)


def random_network(seed, vertices, size, protected, kind="whole"):
    rng = random.Random(seed)
    edges = list(nx.gnm_random_graph(vertices, size, seed).edges)
    return edges, set(rng.sample(range(vertices), protected)), [KINDS[kind](rng) for _ in edges]


@pytest.mark.small
@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=9),
    st.sets(st.integers(0, 4)),
    st.sampled_from(list(KINDS)),
    st.randoms(),
)
def test_multigraphs_match_brute_force(edges, protected, kind, rng):
    costs = [KINDS[kind](rng) for _ in edges]
    uncuttable = [edge for edge, cost in zip(edges, costs, strict=True) if cost == math.inf]
    if not reference.is_safe(uncuttable, protected):
        with pytest.raises(InputError, match="no cut exists"):
            cycles.solve(edges, protected, costs=costs)
        return
    cut = cycles.solve(edges, protected, costs=costs)
    assert check(cut, edges, protected, costs) == brute_force(edges, protected, costs)
    assert cut.optimal and none_can_be_spared(cut, edges, protected)


@pytest.mark.small
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "uncuttable"])
def test_denser_graphs_match_every_partition(kind):
    for seed in range(12):
        case = random_network(seed, 8, 13 + seed % 6, 2 + seed % 3, kind)
        cut = cycles.solve(*case[:2], costs=case[2])
        assert (check(cut, *case), cut.optimal) == (by_partitions(*case), True)
        assert none_can_be_spared(cut, *case[:2])


@pytest.mark.parametrize("seed", range(12))
def test_larger_graphs_match_a_plain_integer_program(seed):
    case = random_network(seed, 16, 24, 3)
    bounds = []
    cut = cycles.solve(*case[:2], costs=case[2], progress=lambda *pair: bounds.append(pair))
    assert (check(cut, *case), cut.optimal) == (by_integer_program(*case), True)
    lower, upper = zip(*bounds, strict=True)
    assert lower + upper[::-1] == tuple(sorted(lower + upper)) and lower[-1] == upper[-1] == cut.cost


@pytest.mark.parametrize("noise", [0.01, 5, math.nan])
def test_the_proof_does_not_trust_highs(monkeypatch, noise):
    rng, sane = np.random.default_rng(0), relaxation._sane
    monkeypatch.setattr(
        relaxation, "_sane", lambda values, size: sane(values * rng.normal(1, noise, len(values)), size)
    )
    for seed in range(3):
        edges, protected, costs = random_network(seed, 8, 13, 3)
        proof = search.Search(weighted(edges, protected, costs), np.ones(len(edges), bool), 0)
        least = by_partitions(edges, protected, costs)
        assert all(proof.lower_bound <= least for _ in proof.steps())
        assert proof.best[0] == proof.lower_bound == least


def test_highs_goes_on_after_each_slice(monkeypatch):
    edges, protected, costs = random_network(1, 30, 60, 5)
    least = cycles.solve(edges, protected, costs=costs).cost
    monkeypatch.setattr(relaxation, "_SLICE", 0)
    monkeypatch.setattr(relaxation, "_MIN_ITERATIONS", 3)
    proof = search.Search(weighted(edges, protected, costs), np.ones(len(edges), bool), 0)
    assert sum(1 for _ in islice(proof.steps(), 10_000)) < 10_000 and proof.lower_bound == least


def test_blocks_take_turns(monkeypatch):
    monkeypatch.setattr(block, "_TURN", 2)
    blocks = [random_network(seed, 20, 40, 4) for seed in range(4)]
    edges = [((at, one), (at, other)) for at, block in enumerate(blocks) for one, other in block[0]]
    protected = {(at, end) for at, end in nx.Graph(edges) if end in blocks[at][1]}
    costs = [cost for block in blocks for cost in block[2]]
    cut = cycles.solve(edges, protected, costs=costs)
    apart = sum(cycles.solve(*block[:2], costs=block[2]).cost for block in blocks)
    assert (check(cut, edges, protected, costs), cut.optimal) == (apart, True)


def grid(side, share, seed=0, kind="whole"):
    rng, graph = random.Random(seed), nx.grid_2d_graph(side, side)
    edges = list(nx.convert_node_labels_to_integers(graph).edges)
    protected = set(rng.sample(range(side * side), round(share * side * side)))
    return edges, protected, [KINDS[kind](rng) for _ in edges]


def weighted(edges, protected, costs):
    """As a block is: without the reductions, which leave little of a small graph."""
    guarded = np.array([bool(protected.intersection(edge)) for edge in edges])
    graph = WeightedGraph(np.array(edges, np.int32), guarded, np.array(costs))
    return graph.part(np.arange(len(edges)))


def reviews(graph, most):
    method = lagrangian.Lagrangian(graph, graph.greedy(graph.dearest_first))
    while method.reviews <= most:
        method.ascend()
        method.review()
        if review := method.exchange():
            yield review


def without_the_search(monkeypatch):
    monkeypatch.setitem(sys.modules, "highspy", None)
    monkeypatch.setattr(block, "SMALL", 0)
    monkeypatch.setattr(block, "MAX_SEARCHED", 0)


@pytest.mark.small
@pytest.mark.parametrize("kind", ["ties", "whole", "last digit"])
def test_the_lagrangian_bound_holds_for_every_partition(kind):
    for seed in range(3):
        case = random_network(seed, 8, 14 + seed, 2 + seed, kind)
        least, graph = by_partitions(*case), weighted(*case)
        for review in reviews(graph, 3):
            assert review.lower_bound <= least <= graph.cost(review.cut)
        assert review.lower_bound >= least * 3 // 4


@pytest.mark.parametrize("seed", range(6))
def test_the_lagrangian_nearly_meets_a_plain_integer_program(seed):
    case = grid(4, 0.15, seed) if seed % 2 else random_network(seed, 12, 18, 3)
    least, graph = by_integer_program(*case), weighted(*case)
    assert 0.95 * least <= max(review.lower_bound for review in reviews(graph, 20)) <= least


@pytest.mark.small
@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(1, 4)), min_size=1, max_size=8),
    st.integers(0, 2**32),
    st.sampled_from([0, 1000]),
)
def test_any_suggestion_certifies_a_true_bound(steps, seed, effort):
    edges, rng = [(one, (one + step) % 5) for one, step in steps], np.random.default_rng(seed)
    protected, costs = {0, int(rng.integers(5))}, rng.integers(0, 10, len(edges))
    graph = weighted(edges, protected, costs)
    row = graph.skeleton(rng.permutation(graph.size))
    rank = graph.greedy(row, forest=True).sum()
    values = [0, 0, 0, 1, 2, 4, 9, 9, -3, 1e300, math.inf, math.nan]
    loads, prices, multiples = (rng.choice(values, size) for size in (2 * graph.size, graph.order, 1))
    suggestion = Suggestion(loads, prices, row, np.array([len(row)]), np.array([rank]), multiples)
    with pytest.raises(StopIteration) as end:
        proof = certify(graph, costs, suggestion, 1, effort, 5)
        while True:
            next(proof)
    assert end.value.value[0] <= brute_force(edges, protected, costs.tolist())


@pytest.mark.parametrize(("share", "kind"), [(0.05, "whole"), (0.2, "floats"), (0.35, "ties")])
def test_a_grid_is_within_a_hundredth_without_the_search(monkeypatch, share, kind):
    edges, protected, costs = case = grid(14, share, kind=kind)
    least = cycles.solve(edges, protected, costs=costs, time_limit=None).cost
    without_the_search(monkeypatch)
    monkeypatch.setattr(solve, "monotonic", count().__next__)
    cut = cycles.solve(edges, protected, costs=costs, time_limit=200)
    check(cut, *case)
    assert cut.lower_bound <= least <= cut.cost <= 1.01 * cut.lower_bound


def test_a_graph_too_large_to_reduce_is_still_improved(monkeypatch):
    without_the_search(monkeypatch)
    monkeypatch.setattr(reduce, "MAX_REDUCED", 100)
    edges, protected, costs = case = random_network(0, 100, 200, 20)
    first, cut = (cycles.solve(edges, protected, costs=costs, time_limit=limit) for limit in (0, None))
    assert first.lower_bound < cut.lower_bound <= check(cut, *case) < first.cost
    assert none_can_be_spared(cut, edges, protected)


def test_a_large_graph_is_reduced_only_if_much_would_go(monkeypatch):
    monkeypatch.setattr(reduce, "_ALWAYS_REDUCED", 1000)
    few, many = weighted(*grid(40, 0.05)), weighted(*grid(40, 0.5))
    assert not reduce.worth_reducing(few, np.arange(few.size))
    assert reduce.worth_reducing(few, np.arange(1000)) and reduce.worth_reducing(many, np.arange(many.size))


def test_threads_change_nothing_and_progress_stays_on_the_callers(monkeypatch):
    monkeypatch.setattr(block, "SMALL", 0)
    grids = [grid(9, 0.2, seed, "ties") for seed in range(3)]
    edges = [(100 * at + one, 100 * at + other) for at, part in enumerate(grids) for one, other in part[0]]
    protected = {100 * at + vertex for at, part in enumerate(grids) for vertex in part[1]}
    costs = [cost + 1 for part in grids for cost in part[2]]

    def run(threads):
        calls = []
        cut = cycles.solve(
            edges,
            protected,
            costs=costs,
            threads=threads,
            progress=lambda *pair: calls.append((get_ident(), pair)),
        )
        return cut, calls

    cut, calls = run(1)
    assert cut.optimal and run(4) == (cut, calls)


def test_every_time_limit_gives_a_valid_cut_and_bound(monkeypatch):
    edges, protected, costs = case = random_network(1, 30, 60, 5)
    least = cycles.solve(edges, protected, costs=costs, time_limit=None).cost
    monkeypatch.setattr(solve, "monotonic", count().__next__)
    cuts = [cycles.solve(edges, protected, costs=costs, time_limit=limit) for limit in range(0, 30, 2)]
    for cut in cuts:
        assert cut.lower_bound <= least <= check(cut, *case)
        assert none_can_be_spared(cut, edges, protected) and not cut.interrupted
    assert not cuts[0].optimal and cuts[0].lower_bound < cuts[-1].lower_bound


@pytest.mark.parametrize("calls", [0, 1, 2])
def test_ctrl_c_raises_the_best_cut_so_far(calls):
    edges, protected, costs = case = random_network(1, 60, 120, 12)
    seen = []

    def progress(lower_bound, cost):
        seen.append((lower_bound, cost))
        if len(seen) > calls:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt) as caught:
        cycles.solve(edges, protected, costs=costs, progress=progress)
    assert isinstance(caught.value, cycles.Interrupted)
    cut = pickle.loads(pickle.dumps(caught.value)).cut
    assert cut.interrupted and not cut.optimal and cut.lower_bound == seen[-1][0]
    assert check(cut, *case) <= seen[-1][1]


def test_easy_cases_need_no_highs(monkeypatch):
    monkeypatch.setitem(sys.modules, "highspy", None)
    edges, protected, costs = random_network(0, 300, 900, 40)
    graph = nx.Graph((*edge, {"weight": cost}) for edge, cost in zip(edges, costs, strict=True))
    cut = cycles.solve(edges, costs=costs, time_limit=0)
    assert cut.optimal and cut.cost == sum(costs) - nx.maximum_spanning_tree(graph).size("weight")
    cut = cycles.solve(edges, protected, costs=[7] * len(edges), time_limit=0)
    assert cut.optimal and cut.cost == 7 * cycles.solve(edges, protected).count
    with pytest.raises(ImportError, match=r"highspy.*costs"):
        cycles.solve(edges, protected, costs=costs)


def test_a_cycle_of_uncuttable_edges_is_shown():
    edges = [("x", "y"), ("y", "P"), ("P", "x"), ("P", "z"), ("z", "x")]
    with pytest.raises(InputError, match=r"vertex 'P' .* inf: 'P' - '[xy]' - '[xy]' - 'P'$"):
        cycles.solve(edges, {"P"}, costs=[math.inf, math.inf, Decimal("inf"), 1, math.inf])
    with pytest.raises(InputError, match=r"inf: 'P' - 'P'$"):
        cycles.solve([("P", "P")], costs=[math.inf])
    with pytest.raises(InputError, match=r" - \.\.\.$"):
        cycles.solve([(at, (at + 1) % 99) for at in range(99)], {5}, costs=[math.inf] * 99)


@pytest.mark.parametrize("limit", [-1, math.nan, "5"])
def test_bad_time_limits(limit):
    with pytest.raises(InputError, match="time_limit"):
        cycles.solve([(1, 2)], costs=[1], time_limit=limit)


def test_the_result_owns_its_costs_and_pickles():
    costs = np.array([2.5, 1.5])
    cut = cycles.solve([(1, 2), (1, 2)], costs=costs)
    assert costs.tolist() == [2.5, 1.5]
    costs[:] = 0
    twin = pickle.loads(pickle.dumps(cut))
    assert (twin, twin.costs) == (cut, (2.5, 1.5))
    assert repr(twin) == "Cut(count=1, cost=1.5, lower_bound=1.5, optimal=True, removed=((1, 2),))"


def test_without_costs_each_edge_counts_one_and_numpy_is_not_loaded():
    script = (
        "import sys; from upsolve import cycles; cut = cycles.solve([(1, 2)] * 3);"
        "print(cut.cost, cut.lower_bound, cut.optimal, cut.costs, 'numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "2 2 True None False\n"
