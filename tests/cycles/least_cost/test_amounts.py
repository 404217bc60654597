import math
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from upsolve import InputError, cycles
from upsolve.cycles.least_cost.amounts import Amounts


def total(costs):
    """Every self-loop at a protected vertex is cut."""
    return cycles.solve([(0, 0)] * len(costs), costs=costs).cost


@pytest.mark.parametrize(
    ("costs", "expected"),
    [
        ([], 0),
        ([0, 0], 0),
        ([0.1, 0.2], 0.3),
        ([1, 0.1, np.float64(0.2), -0.0], 1.3),
        (np.array([0.1, 0.2], np.float32), 0.3),
        ([np.float32(0.1), np.int8(2)], 2.1),
        (pd.Series([0.1, 0.2], index=[5, 3]), 0.3),
        ([Decimal("0.10"), Decimal("1E+2"), 0.2], Decimal("100.30")),
        ([Decimal("1e40"), Decimal("1e-40")], Decimal("1" + "0" * 40 + "." + "0" * 39 + "1")),
        ([2**63 - 1, 2**63 - 2], 2**64 - 3),
        (np.array([2**64 - 1, 2], np.uint64), 2**64 + 1),
        (np.array([127, 126], np.int8), 253),
        ([10**300, 1], 10**300 + 1),
        ([5e-324, 1e308], 1e308),
        (range(4), 6),
    ],
)
def test_costs_add_up_as_written(costs, expected):
    with localcontext(prec=3):
        cost = total(costs)
    assert (cost, type(cost), str(cost)) == (expected, type(expected), str(expected))


@given(st.lists(st.floats(0, 1e300) | st.integers(0, 10**17).map(lambda whole: whole / 1000), max_size=4))
def test_units_are_in_exact_proportion_to_the_written_costs(costs):
    amounts = Amounts(costs, len(costs))
    unit = Fraction(amounts.unit, 10**amounts.places)
    assert [units * unit for units in amounts.units.tolist()] == [Fraction(repr(cost)) for cost in costs]


def test_infinity_leaves_integers_exact():
    assert cycles.solve([(1, 2)] * 2, costs=[math.inf, 2**62 + 1]).cost == 2**62 + 1


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ([1, -1], "edge 1 is negative: -1"),
        ([1.0, -math.inf], "edge 1 is negative"),
        ([1, math.nan], "edge 1 is not a number"),
        (np.array([math.nan, 1]), "edge 0 is not a number"),
        ([1, Decimal("sNaN")], "edge 1 is not a number"),
        ([1, None], "edge 1 is missing"),
        (np.ma.array([1, 2], mask=[0, 1]), "edge 1 is masked"),
        ([1, pd.NA], "edge 1 is <NA>"),
        ([1, "2"], "edge 1 is '2', not an int"),
        ([True, 1], "edge 0 is True"),
        (np.array([1j, 2]), "edge 0 is"),
        ([[1], [2]], "edge 0 is"),
        (np.ones((2, 1)), r"shape \(m,\)"),
        ([1], "1 cost for 2 edges"),
        ({0: 1, 1: 2}, "should be a sequence"),
        (5, "should be a sequence"),
        ([1, 10**400], "edge 1 has more than 400 digits"),
        ([1, Decimal("1e999999999")], "edge 1 has more than 400 digits"),
        ([1, Decimal("1e-999999999")], "edge 1 has more than 400 digits"),
        ([1e308, 1e308], "more than a float can hold"),
    ],
)
def test_bad_costs_are_named(costs, message):
    with pytest.raises(InputError, match=message):
        cycles.solve([(1, 2), (2, 3)], costs=costs)
