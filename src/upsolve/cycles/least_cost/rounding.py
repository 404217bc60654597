"""Bounds are worked out in 64-bit integers, from costs that are rounded down, so they are exact."""

from __future__ import annotations

import numpy as np

from upsolve.cycles.least_cost.weighted import Array


class RoundedCosts:
    """`costs` in units of 2**shift, rounded down and below 2**bits. A bound for these is a true bound."""

    def __init__(self, costs: Array, ceiling: int, bits: int) -> None:
        """Only costs over `ceiling` may be lowered to fit."""
        self.shift = ceiling.bit_length() - bits
        capped = np.minimum(costs, (1 << ceiling.bit_length()) - 1)
        self.costs = (capped >> self.shift if self.shift > 0 else capped << -self.shift).astype(np.int64)

    def true_bound(self, bound: int) -> int:
        """Rounded up, since true costs are whole."""
        return bound << self.shift if self.shift > 0 else -(-bound >> -self.shift)

    def round_down(self, cost: int) -> int:
        return cost >> self.shift if self.shift > 0 else cost << -self.shift


def whole(values: Array, most: int) -> Array:
    """Any floats as integers from 0 to `most`."""
    return np.nan_to_num(values).clip(0, most).astype(np.int64)


def charge(multiples: Array, edges: Array, sizes: Array, size: int) -> tuple[Array, Array]:
    """Whole multiples of rows that are packed in `edges`, and their sum on each of `size` edges."""
    multiples = whole(multiples, 2**60 // (len(edges) + 1))
    paid = np.zeros(size, np.int64)
    np.add.at(paid, edges, np.repeat(multiples, sizes))
    return multiples, paid
