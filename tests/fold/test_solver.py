import itertools
import random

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
    """A motif unfolded a few times, and perhaps one cell spoiled."""
    width = draw(st.integers(1, 3))
    rows = draw(st.lists(st.text("01x", min_size=width, max_size=width), min_size=1, max_size=3))
    for _ in range(draw(st.integers(0, 6))):
        rows = (rows + rows[::-1][: draw(st.integers(1, 4))])[::-1]
        rows = ["".join(column) for column in zip(*rows, strict=True)]
    if draw(st.booleans()):
        rows[-1] = rows[-1][:-1] + "1"
    return rows


def check(rows):
    sheet, expected = fold.solve(rows), reference.rectangles(rows)
    assert sheet.count == len(expected), rows
    assert sorted(sheet) == sorted(expected), rows
    assert sheet.smallest == min(expected, key=lambda r: (r[2] * r[3], r[0], r[1])), rows
    for rectangle in expected:
        assert verify(rows, rectangle, sheet.folds_to(rectangle)) == rectangle[2] * rectangle[3], rows


@pytest.mark.parametrize(
    ("height", "width"), [(1, n) for n in range(1, 13)] + [(2, 5), (3, 3), (3, 4), (6, 2)]
)
def test_every_tiny_sheet(height, width):
    for cells in itertools.product("01", repeat=height * width):
        check(["".join(cells[row * width : (row + 1) * width]) for row in range(height)])


@pytest.mark.small
@given(sheets())
def test_agrees_with_the_rules(rows):
    check(rows)


@pytest.mark.small
@given(sheets())
def test_transposing_and_recolouring_keep_the_count(rows):
    count = fold.solve(rows).count
    numbers = np.array([[ord(cell) for cell in row] for row in rows])
    forms = [
        list(zip(*rows, strict=True)),
        [row.replace("0", "é").replace("1", "🙂") for row in rows],
        numbers.T,
        numbers.astype(np.uint8)[::-1],
        numbers.astype(">u2"),
        numbers / 7,
        np.stack([numbers * 0, numbers * 0, numbers], axis=2).astype(np.uint8),
        np.stack([numbers, numbers], axis=2).tolist(),
        (numbers.astype(object) * 2**70).tolist(),
        np.array(rows),
    ]
    assert [fold.solve(form).count for form in forms] == [count] * len(forms)


@pytest.mark.small
@given(sheets(), st.tuples(*[st.integers(-1, 9)] * 4))
def test_membership(rows, rectangle):
    sheet = fold.solve(rows)
    assert (rectangle in sheet) == (rectangle in reference.rectangles(rows))
    if rectangle not in sheet:
        with pytest.raises(InputError, match="no folds lead"):
            sheet.folds_to(rectangle)


@pytest.mark.small
@given(sheets())
def test_a_spoiled_witness_is_rejected(rows):
    sheet = fold.solve(rows)
    top, left, height, width = sheet.smallest
    with pytest.raises(Rejected):
        verify(rows, (top, left, height, width + 1), sheet.folds)
    with pytest.raises(Rejected):
        verify(rows, sheet.smallest, [*sheet.folds, ("top", top + 1)])
    if sheet.folds:
        with pytest.raises(Rejected):
            verify(rows, sheet.smallest, sheet.folds[:-1])


@pytest.mark.small
def test_a_late_row_alone_stops_a_fold():
    rng = random.Random(1)
    halves = ["".join(rng.choices("01", k=9)) for _ in range(70)]
    rows = [half + half[::-1] for half in halves]
    assert fold.solve(rows).count == reference.solve(rows) > 1
    for spoiled in 15, 16, 40, 69:
        changed = [*rows[:spoiled], "x" + rows[spoiled][1:], *rows[spoiled + 1 :]]
        assert fold.solve(changed).count == reference.solve(changed)


def test_a_blank_sheet_takes_the_long_folds():
    sheet = fold.solve(np.zeros((4096, 4096), np.uint8))
    assert (sheet.count, sheet.smallest, len(sheet.folds)) == ((4096 * 4097 // 2) ** 2, (0, 0, 1, 1), 24)
    assert next(iter(sheet)) == (0, 0, 1, 1)


def test_long_strips():
    assert fold.solve(["0" * 10**7]).count == 10**7 * (10**7 + 1) // 2
    assert fold.solve(np.zeros((10**7, 1), bool)).count == 10**7 * (10**7 + 1) // 2


def test_zero_is_one_colour_whatever_its_sign():
    assert fold.solve(np.array([[0.0, -0.0]])).count == fold.solve([[0.0, -0.0]]).count == 3


@pytest.mark.small
@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ([], "at least one row"),
        ([""], "at least one row"),
        ("0110", "list of rows"),
        (None, "list of rows"),
        ([1, 2], "row 0 should be"),
        (["01", "0"], "row 1 has 1 cell, but row 0 has 2"),
        ([[0.5, float("nan")]], "row 0, column 1 is NaN"),
        (np.array([[1, 2], [np.nan, 3]]), "row 1, column 0 is NaN"),
        (np.zeros(3), "shape"),
        (np.zeros((2, 2, 0)), "shape"),
        ([[{}]], "cannot be a colour"),
        (np.ma.masked_equal([[1, 2]], 2), "masked"),
        (list(np.ma.masked_equal([[1, 1], [1, 2]], 2)), "row 1 is a masked array"),
        ([[1, np.ma.masked]], "row 0 has a cell that cannot be a colour"),
    ],
)
def test_bad_sheets(sheet, cause):
    with pytest.raises(InputError, match=cause):
        fold.solve(sheet)
    with pytest.raises(InputError, match=cause):
        fold.unfold(sheet, [])


@pytest.mark.small
@pytest.mark.parametrize("other", [0, "a"])
def test_rows_that_change_while_they_are_read(other):
    class Emptying:
        def __index__(self):
            rows[-1].clear()
            return 0

    rows = [[Emptying(), other], [0, 0]]
    with pytest.raises(InputError, match="changed size"):
        fold.solve(rows)


@pytest.mark.parametrize("spoiled", [None, 0, 700, 1999])
def test_every_band_of_rows_has_a_say(spoiled):
    half = np.random.default_rng(1).integers(200, size=(2000, 1000), dtype=np.uint8)
    cells = np.hstack([half, half[:, ::-1]])
    if spoiled is not None:
        cells[spoiled, 3] = 255
    assert [fold.solve(cells, threads=threads).count for threads in (1, 3)] == [
        3 if spoiled is None else 1
    ] * 2
