"""Reads a sparse matrix in CSR form: row r has entries in columns[starts[r]:starts[r + 1]]."""

from __future__ import annotations

import cython as cy


def upper_triangle(
    starts: cy.const[cy.int][::1],
    columns: cy.const[cy.int][::1],
    unmatched: cy.int[::1],
    ends: cy.int[::1],
    entries: cy.int[::1],
    mirrors: cy.int[::1],
) -> int:
    """List the entries on and above the diagonal, each with its place and its mirror image's.

    Returns their number, or -1 unless the rows are sorted, without duplicates, and symmetric in shape.
    Rows are taken in order, so the mirror image of (row, column) is the next `unmatched` entry of row
    `column`. `unmatched` has an item for each row; `entries` and `mirrors` one for each entry, `ends` two.
    """
    order: cy.Py_ssize_t = len(unmatched)
    count: cy.Py_ssize_t = 0
    row: cy.Py_ssize_t
    at: cy.Py_ssize_t
    for row in range(order):
        if not 0 <= starts[row] <= starts[row + 1] <= len(columns):
            return -1
        unmatched[row] = starts[row]
    for row in range(order):
        previous: cy.Py_ssize_t = row - 1
        for at in range(unmatched[row], starts[row + 1]):
            column: cy.Py_ssize_t = columns[at]
            if not previous < column < order:
                return -1
            mirror = unmatched[column]
            if mirror == starts[column + 1] or columns[mirror] != row:
                return -1
            unmatched[column] += 1
            ends[2 * count], ends[2 * count + 1] = row, column
            entries[count], mirrors[count] = at, mirror
            count, previous = count + 1, column
    return count
