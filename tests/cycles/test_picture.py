import re
from collections import Counter
from itertools import pairwise

import networkx
from hypothesis import given, settings
from hypothesis import strategies as st

from upsolve import cycles
from upsolve.cycles import evidence, picture

vertices = st.integers(0, 8)
graphs = st.lists(st.tuples(vertices, vertices), max_size=16)


@given(graphs, st.none() | st.sets(vertices))
def test_each_cycle_is_real_and_the_bound_is_met(edges, protected):
    cut = cycles.solve(edges, protected)
    steps = picture.describe(cut).steps
    kept = [edge for at, edge in enumerate(edges) if at not in cut.positions]
    for step, removed in zip(steps[1:-1], cut.removed, strict=True):
        *route, guard = map(int, re.findall(r"\d+", step.text))
        assert route[0] == route[-1] and guard in route and (protected is None or guard in protected)
        used = Counter(map(frozenset, pairwise(route)))
        assert frozenset(removed) in used and used <= Counter(map(frozenset, [*kept, removed]))
        if len(route) > 2:
            assert len(route) - 2 == networkx.shortest_path_length(networkx.Graph(kept), *removed)
    assert steps[-1].text.endswith(f"= {cut.count} must go." if cut.count else "as it is.")


@settings(max_examples=15)
@given(graphs)
def test_every_vertex_and_cut_is_drawn_and_no_two_vertices_overlap(edges):
    cut = cycles.solve(edges, set())
    shapes = list(picture.describe(cut).steps[-1].draw())
    boxes = [shape.bounds for shape in shapes if shape.style == "node"]
    assert len(boxes) == len({end for edge in edges for end in edge})
    for at, (left, top, right, bottom) in enumerate(boxes):
        assert all(
            right <= x or far_x <= left or bottom <= y or far_y <= top for x, y, far_x, far_y in boxes[:at]
        )
    cut = cycles.solve(edges)
    assert sum(shape.style == "orange-line" for shape in picture.describe(cut).steps[-1].draw()) == cut.count


def test_cycles_that_take_too_long_to_find_are_left_out(monkeypatch):
    monkeypatch.setattr(evidence, "MAX_LOOKS", 50)
    cut = cycles.solve([(at, (at + 1) % 500) for at in range(500)])
    assert "leave out 1 cut of 1" in cut.explain() and "excerpt" in cut.svg()


def test_with_costs_the_reason_is_the_bound_and_not_the_count():
    edges = [("A", "x"), ("A", "y"), ("x", "y"), ("x", "y")]
    cut = cycles.solve(edges, {"A"}, costs=[9, 9, 1, 2])
    *_, second, last = picture.describe(cut).steps
    assert second.heading.endswith("at a cost of 2") and "through protected vertex A" in second.text
    assert "none costs less than 3" in last.text and "only 1 edge" in last.text and "must go" not in last.text
    assert ">9<" in cut.svg()
    unproven = picture.describe(cycles.Cut(**vars(cut) | {"optimal": False, "lower_bound": 1})).steps[-1]
    assert "not proven" in unproven.heading and "at least 1." in unproven.text
