"""Costs as whole multiples of one unit, so that sums and comparisons are exact."""

from __future__ import annotations

import math
from collections.abc import Mapping, Set
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from typing import Any

import numpy as np

from upsolve.cycles.least_cost.weighted import Array
from upsolve.errors import InputError, counted, quote

MAX_DIGITS = 400  # on each side of the decimal point; any float fits
_EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)
_TOO_LARGE = 10**MAX_DIGITS


class Amounts:
    """`units` has a whole number for each edge. An edge that is `uncuttable` outweighs all the others."""

    def __init__(self, costs: Any, edges: int) -> None:
        self.given = _as_array(costs, edges)
        kinds = _kinds(self.given)
        _refuse(self.given, _is_nan(self.given), "is not a number")
        _refuse(self.given, self.given < 0, "is negative")
        self.uncuttable = self.given == math.inf
        finite = np.where(self.uncuttable, 0, self.given)
        if finite.dtype == object:  # infinity is a float, but says nothing of the others
            kinds = _kinds(finite)
        self.kind: type = Decimal if Decimal in kinds else float if float in kinds else int
        units, self.places = _scaled(finite)
        self.unit = max(int(np.gcd.reduce(units, initial=0)), 1)
        units //= self.unit
        ceiling = int(units.max(initial=0)) * edges + 1
        self.units = units.astype(np.int64 if ceiling * (1 + int(self.uncuttable.sum())) < 2**62 else object)
        total = int(self.units.sum())
        self.units[self.uncuttable] = total + 1
        if self.value(total) == math.inf:
            raise InputError("the costs add up to more than a float can hold; give them as Decimal or int")

    def value(self, units: int) -> Any:
        """A number of units, as the kind of number that the costs were given in."""
        return self.kind(Decimal(units * self.unit).scaleb(-self.places, _EXACT))


def _as_array(costs: Any, edges: int) -> Array:
    """A copy, of 64-bit numbers or of Python's own."""
    if isinstance(costs, bytes | Mapping | Set) or not hasattr(costs, "__iter__"):
        raise InputError(f"costs should be a sequence with a number for each edge, not {quote(costs)}")
    if np.ma.is_masked(costs):
        _refuse(costs, costs.mask, "is masked")
    if hasattr(costs, "__array__") or isinstance(costs, memoryview):
        array = np.array(costs)
    else:
        array = np.fromiter(costs, object)
    if array.ndim != 1:
        raise InputError(f"an array of costs has shape (m,), not {array.shape}")
    if len(array) != edges:
        raise InputError(f"{counted(len(array), 'cost')} for {counted(edges, 'edge')}: give one for each")
    if array.dtype.kind == "f":  # through text, since a float32's 0.1 is not a float64's
        return array if array.dtype == float else array.astype(str).astype(float)
    if array.dtype.kind in "iu":
        return array.astype(np.int64 if array.max(initial=0) < 2**63 else object)
    if array.dtype != object or not _kinds(array) <= {int, float, Decimal}:
        array = np.fromiter(map(_plain, array, range(edges)), object)
    if _kinds(array) == {float}:
        return array.astype(float)
    return array


def _plain(cost: Any, edge: int) -> int | float | Decimal:
    if isinstance(cost, float | np.floating):
        return float(str(cost))
    if isinstance(cost, Decimal):
        return Decimal(cost)
    if isinstance(cost, int | np.integer) and not isinstance(cost, bool | np.timedelta64):
        return int(cost)
    fault = "is missing" if cost is None else f"is {quote(cost)}, not an int, float or Decimal"
    raise InputError(f"the cost of edge {edge} {fault}")


def _kinds(array: Array) -> set[type]:
    return set(map(type, array if array.dtype == object else array[:1].tolist()))


def _is_nan(array: Array) -> Array:
    if array.dtype != object:
        return np.isnan(array)
    return np.array([cost.is_nan() if type(cost) is Decimal else cost != cost for cost in array], bool)


def _refuse(costs: Array, wrong: Array, fault: str) -> None:
    if wrong.any():
        edge = int(wrong.argmax())
        raise InputError(f"the cost of edge {edge} {fault}: {quote(costs[edge : edge + 1].tolist()[0])}")


def _scaled(costs: Array) -> tuple[Array, int]:
    """The costs with the decimal point moved until all are whole, and by how many places."""
    if costs.dtype == np.int64:
        return costs, 0
    if costs.dtype == float:
        for places in range(16):
            if costs.max(initial=0) >= 10.0 ** (15 - places):  # up to 15 digits, a float has one spelling
                break
            whole = np.rint(costs * 10.0**places)
            if (whole / 10.0**places == costs).all():
                return whole.astype(np.int64), places
    too_long = f"has more than {MAX_DIGITS} digits before or after the point"
    if costs.dtype == object:
        if _kinds(costs) == {int} and costs.max() < 2**63:
            return costs.astype(np.int64), 0
        limits = {int: _TOO_LARGE, float: math.inf, Decimal: Decimal(_TOO_LARGE)}
        _refuse(costs, np.array([cost >= limits[type(cost)] for cost in costs], bool), too_long)
    written = [Decimal(repr(cost) if type(cost) is float else cost) for cost in costs.tolist()]
    if costs.dtype == float:  # a float is written with at most 17 digits
        places = max(0, 16 - written[np.where(costs > 0, costs, math.inf).argmin()].adjusted())
    else:
        lengths = np.array([-int(cost.as_tuple().exponent) for cost in written], int)
        _refuse(costs, lengths > MAX_DIGITS, too_long)
        places = int(lengths.max(initial=0))
    units = np.array([int(cost.scaleb(places, _EXACT)) for cost in written], object)
    return units.astype(np.int64) if units.max(initial=0) < 2**63 else units, places
