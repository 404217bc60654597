"""Which creases an edge of the sheet can reach, and by which folds.

`radius` and `middle` come from creases.py. Like them, `reach` has an entry for each of creases 0 to n.
"""

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import check_signals
else:
    from upsolve.runtime.primitives import check_signals

# Bits of `reach`: the top (or left) edge can be folded to here; the bottom (or right) edge can.
NEAR = cy.declare(cy.const[cy.int], 1)
FAR = cy.declare(cy.const[cy.int], 2)
# The line after this crease cannot be left alone, although each of its edges can be reached.
NOT_ALONE = cy.declare(cy.const[cy.int], 4)

PATIENCE = cy.declare(cy.const[cy.int], 0x3FFFFFF)  # steps between looks for Ctrl-C


def sweep(radius: cy.const[cy.int][::1], reach: cy.uchar[::1]) -> tuple[int, int, int]:
    """Fill `reach`. Returns the number of reachable intervals, and the ends of the first shortest.

    An edge reaches a crease if it can fold there from the nearest crease that it reaches.
    """
    lines = len(radius) - 1
    edge: cy.Py_ssize_t = lines
    nears: cy.longlong = 1
    intervals: cy.longlong = 0
    low: cy.Py_ssize_t = 0
    shortest: cy.Py_ssize_t = lines + 1
    with cy.nogil:
        for crease in range(lines, 0, -1):
            reached: cy.bint = crease + radius[crease] >= edge
            edge = crease if reached else edge
            reach[crease] = FAR * reached
            if crease & PATIENCE == 0:
                check_signals()
        reach[0], edge = NEAR, 0
        for crease in range(1, lines + 1):
            if reach[crease]:
                intervals += nears
                if crease - edge < shortest:
                    low, shortest = edge, crease - edge
            if crease - radius[crease] <= edge:
                reach[crease] |= NEAR
                edge = crease
                nears += 1
            if crease & PATIENCE == 0:
                check_signals()
    return intervals, low, low + shortest


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def is_half_of_a_pair(radius: cy.const[cy.int][::1], reach: cy.uchar[::1], line: cy.Py_ssize_t) -> cy.bint:
    """Whether a line, both of whose edges are reached, equals a neighbour whose outer edge is too."""
    # A crease with a positive radius has a line on each side, so these indices exist.
    return (radius[line + 1] > 0 and reach[line + 2] & FAR != 0) or (
        radius[line] > 0 and reach[line - 1] & NEAR != 0
    )


def sweep_through(
    radius: cy.const[cy.int][::1], middle: cy.const[cy.int][::1], reach: cy.uchar[::1]
) -> tuple[int, int, int]:
    """`sweep`, with folds through cells too. A line is left alone only by folding a pair of equal lines."""
    lines = len(radius) - 1
    edge: cy.Py_ssize_t = lines
    earlier: cy.Py_ssize_t = -lines  # where the near edge was before `edge`; at first, too far to count
    nears: cy.longlong = 1
    intervals: cy.longlong = 0
    low: cy.Py_ssize_t = 0
    shortest: cy.Py_ssize_t = lines + 1
    with cy.nogil:
        for crease in range(lines, 0, -1):
            reached: cy.bint = crease + max(radius[crease], middle[crease - 1]) >= edge
            edge = crease if reached else edge
            reach[crease] = FAR * reached
            if crease & PATIENCE == 0:
                check_signals()
        reach[0], edge = NEAR, 0
        for crease in range(1, lines + 1):
            if reach[crease]:
                start: cy.Py_ssize_t = edge
                if edge == crease - 1 and lines > 1 and not is_half_of_a_pair(radius, reach, edge):
                    reach[edge] |= NOT_ALONE
                    start = earlier
                    intervals -= 1
                intervals += nears
                if crease - start < shortest:
                    low, shortest = start, crease - start
            if crease - max(radius[crease], middle[crease]) <= edge:
                reach[crease] |= NEAR
                earlier, edge = edge, crease
                nears += 1
            if crease & PATIENCE == 0:
                check_signals()
    return intervals, low, low + shortest


def route(
    radius: cy.const[cy.int][::1],
    middle: cy.const[cy.int][::1],
    start: cy.Py_ssize_t,
    target: cy.Py_ssize_t,
    other: cy.Py_ssize_t,
) -> list[int | float]:
    """The fewest creases that bring an edge from `start` to `target` while the other edge is at `other`."""
    direction: cy.Py_ssize_t = 1 if other > start else -1
    # The shortest route to the latest place reached. A later place that an earlier stop can fold to
    # makes the stops after that one useless, so each place is pushed and popped at most once.
    stops: list[int] = [start]
    creases: list[int | float] = []  # of the fold from each stop to the next
    place = start
    while place != target:
        place += direction
        room: cy.Py_ssize_t = (other - place) * direction
        plain: cy.Py_ssize_t = min(radius[place], room)
        # The line that a fold through cells would leave outermost. It exists: `place` is short of `other`.
        line: cy.Py_ssize_t = place if direction > 0 else place - 1
        longest: cy.Py_ssize_t = max(plain, min(middle[line], room - 1)) if len(middle) else plain
        kept = len(stops)
        while kept and (place - cy.cast(cy.Py_ssize_t, stops[kept - 1])) * direction <= longest:
            kept -= 1
        if kept < len(stops):
            del stops[kept + 1 :], creases[kept:]
            if (place - cy.cast(cy.Py_ssize_t, stops[kept])) * direction <= plain:
                creases.append(place)
            else:
                creases.append(line + 0.5)
            stops.append(place)
        if place & 0xFFFFF == 0:
            check_signals()
    return creases


def next_reached(reach: cy.const[cy.uchar][::1], crease: cy.Py_ssize_t, near: cy.bint) -> int:
    """The first crease from `crease` on that the near, or far, edge reaches; `len(reach)` if none."""
    while crease < len(reach) and not reach[crease] & (NEAR if near else FAR):
        crease += 1
    return crease


def reachable(reach: cy.const[cy.uchar][::1], low: cy.Py_ssize_t, high: cy.Py_ssize_t) -> bool:
    if high == low + 1 and reach[low] & NOT_ALONE:
        return False
    return reach[low] & NEAR != 0 and reach[high] & FAR != 0
