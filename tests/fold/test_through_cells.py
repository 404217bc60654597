import itertools
import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from upsolve import InputError, fold
from upsolve.errors import Rejected
from upsolve.fold import reference
from upsolve.fold.verify import verify


@st.composite
def sheets(draw):
    """A motif unfolded a few times, between cells or through them, and perhaps one cell spoiled."""
    width = draw(st.integers(1, 3))
    rows = draw(st.lists(st.text("abc", min_size=width, max_size=width), min_size=1, max_size=3))
    for _ in range(draw(st.integers(0, 6))):
        rows = (rows + rows[::-1][draw(st.integers(0, 1)) :][: draw(st.integers(1, 3))])[::-1]
        rows = ["".join(column) for column in zip(*rows, strict=True)]
    if draw(st.booleans()):
        rows[-1] = rows[-1][:-1] + "b"
    return rows


def check(rows):
    sheet, expected = fold.solve(rows, through_cells=True), reference.rectangles(rows, through_cells=True)
    assert (sheet.count, list(sheet)) == (
        len(expected),
        sorted(expected, key=lambda r: (r[0], r[2], r[1], r[3])),
    ), rows
    assert sheet.smallest == min(expected, key=lambda r: (r[2] * r[3], r[0], r[1])), rows
    for rectangle in expected:
        verify(rows, rectangle, sheet.folds_to(rectangle), through_cells=True)
    return sheet, expected


@pytest.mark.parametrize(("colours", "longest"), [("ab", 10), ("abc", 7)])
def test_every_short_strip(colours, longest):
    for length in range(longest):
        for cells in itertools.product(colours, repeat=length):
            check(["a" + "".join(cells)])


@pytest.mark.small
@given(sheets(), st.tuples(*[st.integers(0, 4)] * 4))
def test_agrees_with_the_rules(rows, rectangle):
    sheet, expected = check(rows)
    assert (rectangle in sheet) == (rectangle in expected)
    assert pickle.loads(pickle.dumps(sheet)).folds == sheet.folds


@given(sheets())
def test_unfolding_undoes_every_folding(rows):
    sheet = fold.solve(rows, through_cells=True)
    for rectangle in itertools.islice(sheet, 0, None, 7):
        core, folds = sheet.crop(rectangle), sheet.folds_to(rectangle)
        assert (
            fold.unfold(core, folds) == rows == fold.unfold(core, json.loads(json.dumps(folds)), sheet.shape)
        )


def test_the_middle_line_stays():
    sheet = fold.solve(["abcba"], through_cells=True)
    assert [sheet.crop(rectangle) for rectangle in sheet] == [["abc"], ["abcba"], ["cba"]]
    assert sheet.folds_to((0, 2, 1, 3)) == (("left", 2.5),)
    assert fold.unfold(["cba"], [("left", 2.5)]) == ["abcba"]
    assert (0, 1, 1, 1) not in fold.solve(["aba"], through_cells=True)


@pytest.mark.parametrize(
    ("crease", "through_cells", "cause"),
    [
        (2.5, False, "not on a grid line"),
        (2.25, True, "nor halfway"),
        (0.5, True, "nothing moves"),
        (3.5, True, "the larger part"),
        (1.5, True, "of another colour"),
    ],
)
def test_bad_folds_are_rejected(crease, through_cells, cause):
    with pytest.raises(Rejected, match=cause):
        verify(["abcba"], (0, 2, 1, 3), [("left", crease)], through_cells)


@pytest.mark.parametrize("crease", [2.25, 0.5, 3.5, float("nan"), float("inf"), 1e300, "2.5"])
def test_bad_folds_do_not_unfold(crease):
    with pytest.raises(InputError):
        fold.unfold(["cba"], [("left", crease)], (1, 5))


@pytest.mark.parametrize("spoiled", [None, 0, 700, 1000])
def test_every_band_of_rows_has_a_say(spoiled):
    quarter = np.random.default_rng(1).integers(200, size=(1001, 600), dtype=np.uint8)
    half = np.pad(quarter, ((0, 0), (0, 599)), "reflect")
    if spoiled is not None:
        half[spoiled, 3] = 255
    cells = np.pad(half, ((0, 1000), (0, 0)), "reflect")
    counts = {fold.solve(cells, through_cells=True, threads=threads).count for threads in (1, 3)}
    assert counts == {9 if spoiled is None else 3}


def test_a_long_strip():
    length = 10**6  # every interval of `abab...` but the single lines
    assert fold.solve(["ab" * (length // 2)], through_cells=True).count == length * (length - 1) // 2


def test_the_command(on_file):
    assert on_file("fold", "abcba\n", "--through-cells", "--witness") == (0, "3\n0 0 1 3\n1\nright 2.5\n", "")
    assert json.loads(on_file("fold", "aa\nbb\naa\n", "--through-cells", "--json")[1])["folds"] == [
        ["bottom", 1.5],
        ["right", 1],
    ]


@pytest.mark.small
@given(sheets(), st.booleans(), st.sampled_from([1, 3, 8, 9]), st.integers(0, 39), st.integers(0, 99))
def test_a_late_row_that_breaks_a_mirror(rows, through_cells, channels, row, column):
    """After the first 16 rows, a row is only tested against the mirrors that those left."""
    strip = np.array([ord(cell) for cell in rows[0]], np.uint8)
    cells = np.zeros((40, len(strip), channels), np.uint8)
    cells[:, :, -1] = strip + np.arange(0, 120, 3, dtype=np.uint8)[:, None]
    cells[row, column % len(strip), -1] = 0
    columns = [cells[:, at].tobytes() for at in range(len(strip))]
    assert fold.solve(cells, through_cells=through_cells).count == reference.solve([columns], through_cells)
