"""Turns vertices into numbers and back. What comes from a caller is checked as it is copied."""

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import check_signals
else:
    from upsolve.runtime.primitives import check_signals


def number_ends(edges: list[object], numbers: dict[object, int], ends: cy.int[::1]) -> int:
    """Fill `ends`, adding new vertices to `numbers`. Stops at the first edge that is no pair of hashables."""
    edge: cy.Py_ssize_t
    for edge in range(len(ends) // 2):
        pair = edges[edge]
        if not isinstance(pair, tuple) and isinstance(pair, (str, bytes, dict)):
            return edge
        try:
            one, other = pair
            ends[2 * edge] = number_of(one, numbers)
            ends[2 * edge + 1] = number_of(other, numbers)
        except (TypeError, ValueError):
            return edge
        if edge & 0xFFFF == 0:
            check_signals()
    return len(edges)


@cy.cfunc
@cy.exceptval(-1)
def number_of(vertex: object, numbers: dict[object, int]) -> cy.int:
    number = numbers.get(vertex)
    if number is None:
        if vertex != vertex:
            raise ValueError
        number = numbers[vertex] = len(numbers)
    return number


def copy_ends(edges: list[tuple[int, int]], order: cy.int, ends: cy.int[::1]) -> bool:
    """Fill `ends` from as many pairs of numbers. Returns whether all are vertices below `order`."""
    edge: cy.Py_ssize_t
    one: cy.int
    other: cy.int
    for edge in range(len(ends) // 2):
        one, other = edges[edge]
        if not (0 <= one < order and 0 <= other < order):
            return False
        ends[2 * edge], ends[2 * edge + 1] = one, other
    return True


def parse_ends(rows: list[str], order: cy.int, ends: cy.int[::1]) -> int:
    """Fill `ends` from rows that start with two numbers from 1 to `order`, which become vertices from 0.

    Stops at the first row that does not, and returns how many ends are filled.
    """
    filled: cy.Py_ssize_t = 0
    while filled < len(ends):
        row: str = rows[filled // 2]
        at: cy.Py_ssize_t = 0
        for _ in range(2):
            number: cy.longlong = 0
            while at < len(row) and row[at].isspace():
                at += 1
            while at < len(row) and 48 <= ord(row[at]) <= 57 and number <= order:
                number, at = 10 * number + ord(row[at]) - 48, at + 1
            if not 1 <= number <= order or (at < len(row) and not row[at].isspace()):
                return filled
            ends[filled] = cy.cast(cy.int, number - 1)
            filled += 1
    return filled


def mark_numbers(numbers: cy.const[cy.longlong][::1], marks: cy.uchar[::1]) -> int:
    """Mark the vertices that are `numbers`. Returns the place of the first that is no vertex, or -1."""
    stranger: cy.Py_ssize_t = -1
    with cy.nogil:
        for at in range(len(numbers)):
            if 0 <= numbers[at] < len(marks):
                marks[numbers[at]] = 1
            elif stranger < 0:
                stranger = at
    return stranger


def numbered_pairs(ends: cy.const[cy.int][::1]) -> tuple:
    pairs: list = [None] * (len(ends) // 2)
    for edge in range(len(ends) // 2):
        pairs[edge] = ends[2 * edge], ends[2 * edge + 1]
        if edge & 0xFFFF == 0:
            check_signals()
    return tuple(pairs)
