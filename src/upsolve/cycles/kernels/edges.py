"""Checks, splits and filters batches of edges. Edge i is ends[2 * i] and ends[2 * i + 1]."""

# vector levels: v3

from __future__ import annotations

import cython as cy


def narrow(values: cy.const[cy.longlong][::1], low: cy.int, high: cy.int, ends: cy.int[::1]) -> int:
    """Copy `values` to `ends`. Returns the index of the first outside `low` to `high`, or their number."""
    outside: cy.longlong = 0  # negative once any value is
    wide: cy.longlong = 0  # has a high bit once any value is negative or past 31 bits
    with cy.nogil:
        for at in range(len(values)):
            end: cy.longlong = values[at] & 0x7FFFFFFF
            ends[at] = cy.cast(cy.int, end)
            outside |= (end - low) | (high - end)
            wide |= values[at]
    if outside < 0 or wide >> 31:
        for at in range(len(values)):
            value = values[at]
            if not low <= value <= high:
                return at
            ends[at] = cy.cast(cy.int, value)  # again, since another thread may have changed a caller's array
    return len(values)


def count_up_to(ends: cy.const[cy.int][::1], last: cy.int) -> int:
    count: cy.int = 0
    with cy.nogil:
        for at in range(len(ends)):
            count += ends[at] <= last
    return count


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def split_all(
    ends: cy.const[cy.int][::1],
    last_protected: cy.int,
    marks: cy.const[cy.uchar][::1],
    by_marks: cy.bint,
    hold_all: cy.bint,
    free: cy.int[::1],
    held: cy.int[::1],
    indices: cy.int[::1],
) -> cy.Py_ssize_t:
    count: cy.Py_ssize_t = 0
    last_free: cy.int = -1 if hold_all else last_protected
    for edge in range(len(ends) // 2):
        one, other = ends[2 * edge], ends[2 * edge + 1]
        # Writing to both places costs less than a branch that cannot be predicted.
        held[2 * count], held[2 * count + 1], indices[count] = one, other, edge
        free[2 * (edge - count)], free[2 * (edge - count) + 1] = one, other
        if by_marks:
            count += (marks[one] | marks[other]) != 0
        else:
            count += (min(one, other) <= last_protected) & (max(one, other) > last_free)
    return count


def split(
    ends: cy.const[cy.int][::1],
    last_protected: cy.int,
    marks: cy.const[cy.uchar][::1],
    hold_all: cy.bint,
    free: cy.int[::1],
    held: cy.int[::1],
    indices: cy.int[::1],
) -> int:
    """Copy the edges at protected vertices to `held`, with their indices, and the others to `free`.

    Returns how many are held. Each output has room for every edge. A vertex is protected by its mark or,
    with no marks, by its number; an edge between two of the latter is held only with `hold_all`.
    """
    with cy.nogil:  # two calls, so that each gets a loop compiled for it
        if len(marks):
            count = split_all(ends, last_protected, marks, True, hold_all, free, held, indices)
        else:
            count = split_all(ends, last_protected, marks, False, hold_all, free, held, indices)
    return count


def count_starting_up_to(ends: cy.const[cy.int][::1], chosen: cy.const[cy.int][::1], last: cy.int) -> int:
    """How many of the edges at the indices `chosen` have a first end of at most `last`."""
    count: cy.int = 0
    with cy.nogil:
        for at in range(len(chosen)):
            count += ends[2 * chosen[at]] <= last
    return count


def take_edges(ends: cy.const[cy.int][::1], chosen: cy.const[cy.int][::1], taken: cy.int[::1]) -> None:
    """Copy the edges at the indices `chosen`. If those rise, `taken` may overlap `ends` from before."""
    with cy.nogil:
        for at in range(len(chosen)):
            if not 0 <= chosen[at] < len(ends) // 2:  # a pickle may have supplied them
                with cy.gil:
                    raise IndexError(chosen[at])
            one, other = ends[2 * chosen[at]], ends[2 * chosen[at] + 1]
            taken[2 * at], taken[2 * at + 1] = one, other


def take_items(items: cy.const[cy.int][::1], chosen: cy.const[cy.int][::1], taken: cy.int[::1]) -> None:
    """`take_edges` for one number an edge."""
    with cy.nogil:
        for at in range(len(chosen)):
            taken[at] = items[chosen[at]]


def shift(indices: cy.const[cy.int][::1], first: cy.int, positions: cy.int[::1]) -> None:
    with cy.nogil:
        for at in range(len(indices)):
            positions[at] = first + indices[at]


def put_smaller_first(ends: cy.int[::1]) -> None:
    for edge in range(len(ends) // 2):
        one, other = ends[2 * edge], ends[2 * edge + 1]
        ends[2 * edge], ends[2 * edge + 1] = min(one, other), max(one, other)
