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


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(-1, check=False)
def mark_far(
    radius: cy.const[cy.int][::1], middle: cy.const[cy.int][::1], through: cy.bint, reach: cy.uchar[::1]
) -> cy.int:
    """An edge reaches a crease if it can fold there from the nearest crease that it reaches."""
    edge: cy.Py_ssize_t = len(radius) - 1
    for crease in range(len(radius) - 1, 0, -1):
        longest: cy.int = max(radius[crease], middle[crease - 1]) if through else radius[crease]
        reached: cy.bint = crease + longest >= edge
        edge = crease if reached else edge
        reach[crease] = FAR * reached
        if crease & PATIENCE == 0:
            check_signals()
    return 0


def sweep(radius: cy.const[cy.int][::1], reach: cy.uchar[::1]) -> tuple[int, int, int]:
    """Fill `reach`. Returns the number of reachable intervals, and the ends of the first shortest."""
    lines = len(radius) - 1
    edge: cy.Py_ssize_t = 0
    nears: cy.longlong = 1
    intervals: cy.longlong = 0
    low: cy.Py_ssize_t = 0
    shortest: cy.Py_ssize_t = lines + 1
    with cy.nogil:
        mark_far(radius, radius, False, reach)
        reach[0] = NEAR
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
def has_both(reach: cy.const[cy.uchar][::1], low: cy.Py_ssize_t, high: cy.Py_ssize_t) -> cy.uchar:
    """1 if the near edge reaches `low` and the far edge `high`, and otherwise 0."""
    return (reach[low] & NEAR != 0) & (reach[high] & FAR != 0)


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def mark_unpaired(radius: cy.const[cy.int][::1], reach: cy.uchar[::1]) -> cy.Py_ssize_t:
    """Set NOT_ALONE, in a strip of two or more lines. Returns how many lines have it."""
    lines = len(radius) - 1
    count: cy.Py_ssize_t = 0
    with_last: cy.uchar = 0  # whether this line and the one before are an equal pair that is reached
    for line in range(lines):
        with_next: cy.uchar = (radius[line + 1] > 0) & has_both(reach, line, min(line + 2, lines))
        unpaired: cy.uchar = has_both(reach, line, line + 1) & ~(with_last | with_next)
        reach[line] |= NOT_ALONE * unpaired
        count += unpaired
        with_last = with_next
    return count


def sweep_through(
    radius: cy.const[cy.int][::1], middle: cy.const[cy.int][::1], reach: cy.uchar[::1]
) -> tuple[int, int, int]:
    """`sweep`, with folds through cells too. A line is left alone only by folding a pair of equal lines.

    In a strip of few colours these folds reach creases at random, so the passes avoid branches.
    """
    lines = len(radius) - 1
    edge: cy.Py_ssize_t = 0
    nears: cy.longlong = 1
    intervals: cy.longlong = 0
    with cy.nogil:
        mark_far(radius, middle, True, reach)
        reach[0] = NEAR
        for crease in range(1, lines + 1):
            intervals += nears * (reach[crease] != 0)
            reached: cy.bint = crease - max(radius[crease], middle[crease]) <= edge
            edge = crease if reached else edge
            reach[crease] |= NEAR * reached
            nears += reached
            if crease & PATIENCE == 0:
                check_signals()
        if lines > 1:
            intervals -= mark_unpaired(radius, reach)
    low, high = first_shortest(reach)
    return intervals, low, high


def first_shortest(reach: cy.const[cy.uchar][::1]) -> tuple[int, int]:
    for line in range(len(reach) - 1):
        if has_both(reach, line, line + 1) & (reach[line] & NOT_ALONE == 0):
            return line, line + 1
    edge: cy.Py_ssize_t = 0  # the last place of the near edge that is at least two lines back
    low: cy.Py_ssize_t = 0
    shortest: cy.Py_ssize_t = len(reach)
    for crease in range(2, len(reach)):
        edge = crease - 2 if reach[crease - 2] & NEAR else edge
        if (reach[crease] & FAR != 0) & (crease - edge < shortest):
            low, shortest = edge, crease - edge
            if shortest == 2:
                break
    return low, low + shortest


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
