"""Union-find, alone or shared between threads. Edge i is ends[2 * i] and ends[2 * i + 1], all valid vertices.

A forest is an array of offsets: forest[v] is v less its parent, so untouched memory is a forest of single
vertices. The smaller root always wins; with path halving that is O(log n) amortised, and needs no sizes.

Threads can share a forest because a parent is always the smaller number. Whatever a thread reads, however
stale, is in the same tree. A vertex that has a parent may be pointed at any smaller vertex of its tree by a
plain store, and only a root needs a compare-and-swap.
"""

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import (
        atomic_load,
        atomic_store,
        compare_and_swap,
        prefetch_far,
    )
else:
    from upsolve.runtime.primitives import atomic_load, atomic_store, compare_and_swap, prefetch_far

AHEAD = cy.declare(cy.const[cy.int], 64)  # edges between a prefetch and the use of what it fetched


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def root_of(forest: cy.int[::1], vertex: cy.Py_ssize_t) -> cy.Py_ssize_t:
    offset: cy.int = atomic_load(forest, vertex)
    while offset:
        parent = vertex - offset
        above: cy.int = atomic_load(forest, parent)
        if not above:
            return parent
        atomic_store(forest, vertex, offset + above)
        vertex = parent - above
        offset = atomic_load(forest, vertex)
    return vertex


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def link(forest: cy.int[::1], one: cy.Py_ssize_t, other: cy.Py_ssize_t, shared: cy.bint) -> cy.bint:
    """Join two vertices' trees. Returns whether they were apart."""
    while True:
        one, other = root_of(forest, one), root_of(forest, other)
        if one == other:
            return False
        winner, loser = min(one, other), max(one, other)
        if not shared:
            forest[loser] = loser - winner
            return True
        if compare_and_swap(forest, loser, 0, loser - winner):
            return True


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def link_scattered(forest: cy.int[::1], one: cy.Py_ssize_t, other: cy.Py_ssize_t, shared: cy.bint) -> cy.bint:
    """`link` with few branches: most roots are within two steps, and a step from a root goes nowhere."""
    root, other_root = one, other
    for _ in range(2):
        root, other_root = root - atomic_load(forest, root), other_root - atomic_load(forest, other_root)
    root, other_root = root_of(forest, root), root_of(forest, other_root)
    winner, loser = min(root, other_root), max(root, other_root)
    apart: cy.bint = winner != loser
    if shared:
        if apart:
            apart = link(forest, winner, loser, True)
        if one != winner:  # another thread may have given the winner a parent
            atomic_store(forest, one, one - winner)
        if other != winner:
            atomic_store(forest, other, other - winner)
    else:
        forest[loser if apart else one] = loser - winner
        forest[one], forest[other] = one - winner, other - winner
    return apart


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def link_all(
    forest: cy.int[::1],
    ends: cy.const[cy.int][::1],
    closing: cy.int[::1],
    scattered: cy.bint,
    shared: cy.bint,
) -> cy.Py_ssize_t:
    count: cy.Py_ssize_t = 0
    for edge in range(len(ends) // 2):
        if scattered:
            if 2 * (edge + AHEAD) < len(ends):
                for side in range(2):
                    prefetch_far(cy.address(forest[ends[2 * (edge + AHEAD) + side]]))
                    soon: cy.Py_ssize_t = ends[2 * edge + AHEAD + side]
                    prefetch_far(cy.address(forest[soon - atomic_load(forest, soon)]))
            closing[count] = edge
            count += not link_scattered(forest, ends[2 * edge], ends[2 * edge + 1], shared)
        elif not link(forest, ends[2 * edge], ends[2 * edge + 1], shared):
            closing[count] = edge
            count += 1
    return count


def is_scattered(ends: cy.const[cy.int][::1]) -> bool:
    """Whether, in a sample, a quarter of the ends are far from the one an edge before."""
    leaps: cy.Py_ssize_t = 0
    for at in range(2, len(ends), 1021):
        leaps += not -256 <= ends[at] - ends[at - 2] <= 256
    return 4096 * leaps > len(ends)


def join(forest: cy.int[::1], ends: cy.const[cy.int][::1], closing: cy.int[::1], shared: cy.bint) -> int:
    """Add the edges in order, list in `closing` those that close a cycle, and return their number.

    `closing` has room for every edge. With `shared`, other threads may be doing the same.
    """
    scattered: cy.bint = is_scattered(ends)
    with cy.nogil:  # four calls, so that each gets a loop compiled for it
        if scattered and shared:
            count = link_all(forest, ends, closing, True, True)
        elif scattered:
            count = link_all(forest, ends, closing, True, False)
        elif shared:
            count = link_all(forest, ends, closing, False, True)
        else:
            count = link_all(forest, ends, closing, False, False)
    return count


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def unite(forest: cy.int[::1], one: cy.Py_ssize_t, other: cy.Py_ssize_t) -> cy.bint:
    """For other kernels: join two vertices' trees, and return whether they were apart."""
    return link(forest, one, other, False)


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def find(forest: cy.int[::1], vertex: cy.Py_ssize_t) -> cy.Py_ssize_t:
    """For other kernels: the smallest vertex in this one's tree."""
    return root_of(forest, vertex)
