"""Which creases mirror the lines around them.

A line is a row or a column. With n lines, `radius` has an entry for creases 0 to n.
`radius[c]` is the number of lines on each side of crease c that match their mirror images.

For folds through cells, `middle[c]` is the same for the middle of line c, which is crease c + 0.5 and does
not count itself. `middle` is as long as `radius`, or else empty, when such folds are not allowed.
"""

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import (
        check_signals,
        load_word,
        same_bytes,
        trailing_zeros,
    )
else:
    from upsolve.runtime.primitives import check_signals, load_word, same_bytes, trailing_zeros

BAND = cy.declare(cy.const[cy.int], 16)  # rows that are compared together, column against column
FEW = cy.declare(cy.const[cy.int], 64)  # mirrors that are tested one by one on a row
PATIENCE = cy.declare(cy.const[cy.int], 0x3FFFFFF)  # steps between looks for Ctrl-C


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def same_lines(
    data: cy.const[cy.uchar][::1],
    starts: cy.longlong[::1],
    parts: cy.Py_ssize_t,
    one: cy.Py_ssize_t,
    other: cy.Py_ssize_t,
    size: cy.Py_ssize_t,
) -> cy.bint:
    """Whether the `size` bytes at `one` and at `other` are equal, after each of the first `parts` starts."""
    differs: cy.int = 0
    if size == 1:
        for part in range(parts):
            differs |= data[starts[part] + one] ^ data[starts[part] + other]
    elif size <= 4:
        for part in range(parts):
            for byte in range(size):
                differs |= data[starts[part] + one + byte] ^ data[starts[part] + other + byte]
    else:
        for part in range(parts):
            if not same_bytes(data, starts[part] + one, starts[part] + other, size):
                return False
    return differs == 0


@cy.cfunc
@cy.nogil
@cy.exceptval(-1, check=False)
def measure(
    data: cy.const[cy.uchar][::1],
    starts: cy.longlong[::1],
    parts: cy.Py_ssize_t,
    step: cy.Py_ssize_t,
    size: cy.Py_ssize_t,
    radius: cy.int[::1],
    gap: cy.Py_ssize_t,
    fresh: cy.bint,
) -> cy.int:
    """Manacher's algorithm on lines `step` bytes apart. Returns whether any radius is positive.

    `gap` is the number of lines between a mirror's halves: 0, or 1 to measure `middle`.
    Unless `fresh`, `radius` is that of other parts of the same lines, and can only shrink.
    """
    lines = len(radius) - 1
    centre: cy.Py_ssize_t = 0
    frontier: cy.Py_ssize_t = 0  # centre + radius[centre], the furthest line that any mirror reaches
    work: cy.Py_ssize_t = 0
    positive: cy.Py_ssize_t = 0
    for crease in range(1, lines):
        most: cy.Py_ssize_t = min(crease, lines - gap - crease) if fresh else radius[crease]
        known: cy.Py_ssize_t = 0
        if crease < frontier:  # so the mirror image of this crease is at least centre - radius[centre] >= 0
            known = min(radius[2 * centre - crease], frontier - crease)
        if crease + known >= frontier:
            while known < most and same_lines(
                data, starts, parts, (crease - known - 1) * step, (crease + gap + known) * step, size
            ):
                known += 1
            centre, frontier = crease, crease + known
        radius[crease] = known
        positive |= known
        work += size * parts + 8
        if work > PATIENCE:
            work = 0
            check_signals()
    return positive != 0


def measure_rows(
    data: cy.const[cy.uchar][::1],
    stride: cy.Py_ssize_t,
    size: cy.Py_ssize_t,
    radius: cy.int[::1],
    gap: cy.Py_ssize_t,
) -> None:
    """Fill `radius` for rows of `size` bytes, `stride` bytes apart."""
    starts: cy.longlong[::1] = memoryview(bytearray(8)).cast("q")
    with cy.nogil:
        measure(data, starts, 1, stride, size, radius, gap, True)


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def list_stretches(radius: cy.int[::1], gap: cy.Py_ssize_t, stretches: cy.longlong[:, ::1]) -> cy.Py_ssize_t:
    """Each mirror that reaches past all earlier ones, as (first new line, that line's image, new lines).

    These pairs of equal lines imply all the others. Returns their number, or FEW + 1 if it is more than FEW.
    """
    count: cy.Py_ssize_t = 0
    covered: cy.Py_ssize_t = 0
    for crease in range(1, len(radius) - 1):
        end: cy.Py_ssize_t = crease + gap + radius[crease]
        if radius[crease] and end > covered:
            if count == FEW:
                return FEW + 1
            first: cy.Py_ssize_t = max(covered, crease + gap)
            stretches[count, 0] = first
            stretches[count, 1] = 2 * crease + gap - 1 - first
            stretches[count, 2] = end - first
            count, covered = count + 1, end
    return count


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def keeps_mirrors(
    data: cy.const[cy.uchar][::1],
    start: cy.Py_ssize_t,
    cell: cy.Py_ssize_t,
    stretches: cy.longlong[:, ::1],
    count: cy.Py_ssize_t,
) -> cy.bint:
    """Whether the row at `start` has each stretch equal to its image. Eight bytes must follow the row."""
    for stretch in range(count):
        one: cy.Py_ssize_t = start + stretches[stretch, 0] * cell
        image: cy.Py_ssize_t = start + stretches[stretch, 1] * cell
        length: cy.Py_ssize_t = stretches[stretch, 2]
        if cell == 1:
            byte: cy.uchar = 0
            for at in range(length):
                byte |= data[one + at] ^ data[image - at]
            if byte:
                return False
        elif cell <= 8:
            word: cy.ulonglong = 0
            for at in range(length):
                word |= load_word(data, one + at * cell) ^ load_word(data, image - at * cell)
            if word and trailing_zeros(word) < 8 * cell:  # later bytes belong to other cells
                return False
        else:
            for at in range(length):
                if not same_bytes(data, one + at * cell, image - at * cell, cell):
                    return False
    return True


def measure_columns(
    data: cy.const[cy.uchar][::1],
    stride: cy.Py_ssize_t,
    cell: cy.Py_ssize_t,
    row_radius: cy.const[cy.int][::1],
    row_middle: cy.const[cy.int][::1],
    radius: cy.int[::1],
    gap: cy.Py_ssize_t,
) -> None:
    """Fill `radius` for columns of `cell` bytes, as seen in the rows that `row_radius` has an entry for."""
    starts: cy.longlong[::1] = memoryview(bytearray(8 * BAND)).cast("q")
    mirrored: cy.Py_ssize_t = 0  # rows before this, from the latest crease on, repeat earlier rows
    parts: cy.Py_ssize_t = 0
    work: cy.Py_ssize_t = 0
    fresh: cy.bint = True
    stretches: cy.longlong[:, ::1] = memoryview(bytearray(8 * 3 * FEW)).cast("q", (FEW, 3))
    count: cy.Py_ssize_t = FEW + 1
    last_start: cy.Py_ssize_t = len(data) - (len(radius) - 1) * cell - 8  # that `keeps_mirrors` may be given
    with cy.nogil:
        for row in range(len(row_radius)):
            mirrored = max(mirrored, row + row_radius[row])
            start: cy.Py_ssize_t = row * stride
            if row >= mirrored or not row:
                work += len(radius) + 8
                if (
                    count > FEW
                    or start > last_start
                    or not keeps_mirrors(data, start, cell, stretches, count)
                ):
                    starts[parts] = start
                    parts += 1
            if len(row_middle):
                mirrored = max(mirrored, row + 1 + row_middle[row])
            if parts == BAND or (parts and row == len(row_radius) - 1):
                if not measure(data, starts, parts, cell, cell, radius, gap, fresh):
                    break
                fresh, parts = False, 0
                count = list_stretches(radius, gap, stretches)
            if work > PATIENCE:
                work = 0
                check_signals()


def keep_least(radius: cy.int[::1], other: cy.const[cy.int][::1]) -> None:
    for crease in range(len(radius)):
        radius[crease] = min(radius[crease], other[crease])
