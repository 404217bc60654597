import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from upsolve import InputError, cycles
from upsolve.cycles import reference
from upsolve.cycles.verify import verify
from upsolve.errors import Rejected

vertices = st.integers(0, 6)
graphs = st.tuples(st.lists(st.tuples(vertices, vertices), max_size=9), st.sets(vertices))


def test_every_tiny_multigraph():
    pairs = list(itertools.combinations_with_replacement(range(4), 2))
    for size, k in itertools.product(range(5), range(5)):
        for edges in itertools.product(pairs, repeat=size):
            cut = cycles.solve(edges, range(k))
            assert cut.count == reference.solve(edges, range(k)) == verify(edges, range(k), cut.removed), (
                edges,
                k,
            )


@pytest.mark.small
@given(graphs)
def test_agrees_with_the_rules(graph):
    edges, protected = graph
    cut = cycles.solve(edges, protected)
    assert cut.count == reference.solve(edges, protected) == verify(edges, protected, cut.removed)
    assert cut.removed == tuple(edges[at] for at in cut.positions)
    assert cycles.solve(edges).count == reference.solve(edges, range(7))


@pytest.mark.small
@given(graphs)
def test_relabelling_keeps_the_cut(graph):
    edges, protected = graph
    positions = cycles.solve(edges, protected).positions
    present = protected & set(itertools.chain(*edges))
    for rename in str, lambda v: (v, None), lambda v: -v, lambda v: v * 10**15, lambda v: v:
        renamed = [(rename(one), rename(other)) for one, other in edges]
        cut = cycles.solve(iter(renamed), map(rename, present))
        assert cut.positions == positions
        if not isinstance(rename(0), tuple):
            assert cycles.solve(np.array(renamed), set(map(rename, present))) == cut


@pytest.mark.small
@given(graphs, st.data())
def test_the_verifier_agrees_with_the_rules_on_any_cut(graph, data):
    edges, protected = graph
    chosen = [data.draw(st.booleans()) for _ in edges]
    removed = list(itertools.compress(edges, chosen))
    if reference.is_safe([edge for edge, cut in zip(edges, chosen, strict=True) if not cut], protected):
        assert verify(edges, protected, removed) == len(removed)
    else:
        with pytest.raises(Rejected, match="is still on the cycle"):
            verify(edges, protected, removed)
    with pytest.raises(Rejected, match="edge 7 8 is not in the graph"):
        verify(edges, protected, [*removed, (7, 8)])


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 1])
def test_a_large_graph_against_scipy(share):
    order, rng = 10**6, np.random.default_rng(5)
    edges, protected = rng.integers(order, size=(3 * order, 2)), rng.random(order) < share

    def cycle_rank(edges):
        matrix = coo_array((np.ones(len(edges)), edges.T), (order, order))
        return len(edges) - order + connected_components(matrix, directed=False)[0]

    free = cycle_rank(edges[~protected[edges].any(axis=1)])
    cut = cycles.solve(edges, np.flatnonzero(protected))
    assert cut.count == cycle_rank(edges) - free
    assert cycle_rank(np.delete(edges, cut.positions, axis=0)) == free


def test_a_ring_of_ten_million():
    around = np.arange(10**7)[::-1]
    assert cycles.solve(np.stack([around, np.roll(around, 1)], axis=1), [5]).count == 1


@pytest.mark.small
@pytest.mark.parametrize(
    ("edges", "protected", "cause"),
    [
        ([(1, 2), (1, 2, 3)], None, "edge 1 is"),
        (["ab"], None, "edge 0 is"),
        ([([], 2)], None, "hashable"),
        (np.array([[1, np.nan]]), None, "NaN"),
        (np.zeros((2, 3), int), None, "shape"),
        (7, None, "edges should be"),
        ([("a", "b")], "ab", "collection of vertices"),
        ([("pump", "tank")], ["Pumps"], "did you mean 'pump'"),
        ([("1", "2")], [1], "did you mean '1'"),
        (np.array([[1, 2]]), ["1"], "did you mean 1"),
        (np.array([[0, 1]]), np.array([True, False]), "mask"),
    ],
)
def test_bad_graphs(edges, protected, cause):
    with pytest.raises(InputError, match=cause):
        cycles.solve(edges, protected)
