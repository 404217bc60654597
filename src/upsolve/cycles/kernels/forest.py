"""Union-find over batches of edges. Edge i is ends[2 * i] and ends[2 * i + 1], all valid vertices.

`drop[v]` is v less its parent, so untouched memory is already a forest of single vertices. The smaller
root always wins; with path halving that is O(log n) amortised at worst, and needs no second array.
"""

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import prefetch_far
else:
    from upsolve.runtime.primitives import prefetch_far

AHEAD = cy.declare(cy.const[cy.int], 64)  # edges between a prefetch and the use of what it fetched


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
    mixed_only: cy.bint,
    held: cy.int[::1],
    positions: cy.int[::1],
    first_position: cy.int,
) -> int:
    """Move the edges at protected vertices to `held`, close up the others, and return how many moved.

    A vertex is protected by its mark or, with no marks, by its number. With `mixed_only`, an edge between
    two vertices that are protected by number stays. `positions` may be empty.
    """
    moved: cy.Py_ssize_t = 0
    last_kept: cy.int = last_protected if mixed_only else -1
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
                moved += (min(one, other) <= last_protected) & (max(one, other) > last_kept)
    return moved


def count_protected(ends: cy.const[cy.int][::1], last_protected: cy.int) -> int:
    count: cy.int = 0
    for at in range(len(ends)):
        count += ends[at] <= last_protected
    return count


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def root_of(drop: cy.int[::1], vertex: cy.Py_ssize_t) -> cy.Py_ssize_t:
    while drop[vertex]:
        parent = vertex - drop[vertex]
        if not drop[parent]:
            return parent
        drop[vertex] += drop[parent]
        vertex = parent - drop[parent]
    return vertex


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def unite(drop: cy.int[::1], one: cy.Py_ssize_t, other: cy.Py_ssize_t, scattered: cy.bint) -> cy.bint:
    """Join two vertices' trees. Returns whether they were one already.

    Where edges are `scattered`, branches cannot be predicted, so steps and stores that may do nothing
    take their place: most roots are within two steps, and a step from a root goes nowhere.
    """
    root, other_root = one, other
    for _ in range(2 if scattered else 0):
        root, other_root = root - drop[root], other_root - drop[other_root]
    root, other_root = root_of(drop, root), root_of(drop, other_root)
    winner, loser = min(root, other_root), max(root, other_root)
    if scattered:
        drop[loser if loser != winner else one] = loser - winner
        drop[one], drop[other] = one - winner, other - winner
    elif loser != winner:
        drop[loser] = loser - winner
    return loser == winner


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def join_all(
    drop: cy.int[::1], ends: cy.int[::1], positions: cy.int[::1], scattered: cy.bint
) -> cy.Py_ssize_t:
    closing: cy.Py_ssize_t = 0
    for edge in range(len(ends) // 2):
        if scattered and 2 * (edge + AHEAD) < len(ends):
            for side in range(2):
                prefetch_far(cy.address(drop[ends[2 * (edge + AHEAD) + side]]))
                soon: cy.Py_ssize_t = ends[2 * edge + AHEAD + side]
                prefetch_far(cy.address(drop[soon - drop[soon]]))
        one, other = ends[2 * edge], ends[2 * edge + 1]
        closes = unite(drop, one, other, scattered)
        if scattered or closes:
            ends[2 * closing], ends[2 * closing + 1] = one, other
            if len(positions):
                positions[closing] = positions[edge]
            closing += closes
    return closing


def join(drop: cy.int[::1], ends: cy.int[::1], positions: cy.int[::1]) -> int:
    """Add the edges in order. Those that close a cycle move to the front, and their number is returned."""
    leaps: cy.Py_ssize_t = 0  # in a sample of ends, those far from the one an edge before
    with cy.nogil:
        for at in range(2, len(ends), 1021):
            leaps += not -256 <= ends[at] - ends[at - 2] <= 256
        if 4096 * leaps > len(ends):  # two calls, so that each gets a loop compiled for it
            closing = join_all(drop, ends, positions, True)
        else:
            closing = join_all(drop, ends, positions, False)
    return closing


def put_smaller_first(ends: cy.int[::1]) -> None:
    for edge in range(len(ends) // 2):
        one, other = ends[2 * edge], ends[2 * edge + 1]
        ends[2 * edge], ends[2 * edge + 1] = min(one, other), max(one, other)
