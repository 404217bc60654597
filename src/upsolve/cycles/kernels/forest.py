"""Union-find over batches of edges. Edge i is ends[2 * i] and ends[2 * i + 1], all valid vertices.

`drop[v]` is v less its parent, so untouched memory is already a forest of single vertices. The smaller
root always wins; with path halving that is O(log n) amortised at worst, and needs no second array.
"""

from __future__ import annotations

import cython as cy
from cython.cimports.upsolve.kernels.primitives import prefetch

AHEAD = cy.declare(cy.const[cy.int], 32)  # ends between a prefetch and the use of what it fetched


def narrow(values: cy.const[cy.longlong][::1], low: cy.int, high: cy.int, ends: cy.int[::1]) -> int:
    """Copy `values` to `ends`. Returns the index of the first outside `low` to `high`, or their number."""
    wrong: cy.longlong = 0
    with cy.nogil:
        for at in range(len(values)):
            ends[at] = values[at] & 0x7FFFFFFF
            wrong |= values[at] >> 31 | (ends[at] < low) | (ends[at] > high)
    if wrong:
        for at in range(len(values)):
            if not low <= values[at] <= high:
                return at
    return len(values)


def hold_back(
    ends: cy.int[::1],
    last_protected: cy.int,
    marks: cy.const[cy.uchar][::1],
    held: cy.int[::1],
    positions: cy.int[::1],
    first_position: cy.int,
) -> int:
    """Move the edges at protected vertices to `held`, close up the others, and return how many moved.

    A vertex is protected by its mark or, with no marks, by its number. `positions` may be empty.
    """
    moved: cy.Py_ssize_t = 0
    with cy.nogil:
        for edge in range(len(ends) // 2):
            one, other = ends[2 * edge], ends[2 * edge + 1]
            # Writing to both places costs less than a branch that cannot be predicted.
            held[2 * moved], held[2 * moved + 1] = one, other
            ends[2 * (edge - moved)], ends[2 * (edge - moved) + 1] = one, other
            if len(positions):
                positions[moved] = first_position + edge
            if len(marks):
                moved += marks[one] | marks[other]
            else:
                moved += min(one, other) <= last_protected
    return moved


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def root_of(drop: cy.int[::1], vertex: cy.Py_ssize_t) -> cy.Py_ssize_t:
    # Most roots are within two steps, and a step from a root goes nowhere, so those need no test.
    top = vertex - drop[vertex]
    top -= drop[top]
    while drop[top]:
        drop[top] += drop[top - drop[top]]
        top -= drop[top]
    return top


def join(drop: cy.int[::1], ends: cy.int[::1], positions: cy.int[::1]) -> int:
    """Add the edges in order. Those that close a cycle move to the front, and their number is returned."""
    closing: cy.Py_ssize_t = 0
    with cy.nogil:
        for edge in range(len(ends) // 2):
            if 2 * edge + 2 * AHEAD < len(ends):
                for end in range(2 * edge, 2 * edge + 2):
                    prefetch(cy.address(drop[ends[end + 2 * AHEAD - 1]]))
                    soon: cy.Py_ssize_t = ends[end + AHEAD]
                    prefetch(cy.address(drop[soon - drop[soon]]))
            one, other = ends[2 * edge], ends[2 * edge + 1]
            root, other_root = root_of(drop, one), root_of(drop, other)
            winner, loser = min(root, other_root), max(root, other_root)
            drop[loser if loser != winner else one] = loser - winner
            drop[one], drop[other] = one - winner, other - winner
            ends[2 * closing], ends[2 * closing + 1] = one, other
            if len(positions):
                positions[closing] = positions[edge]
            closing += root == other_root
    return closing


def put_smaller_first(ends: cy.int[::1]) -> None:
    for edge in range(len(ends) // 2):
        one, other = ends[2 * edge], ends[2 * edge + 1]
        ends[2 * edge], ends[2 * edge + 1] = min(one, other), max(one, other)
