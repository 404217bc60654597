"""Lays tokens out in a model's rows: a window of each text within the template, and then padding.

Row r takes the tokens from `windows[4 * r]` to `windows[4 * r + 1]` of its first text, and the next two
numbers say the same of its second. Slot s of the template is `slots[2 * s]`, which is 0 or 1 for a text and
-1 for a special token, and `slots[2 * s + 1]`, the value to write there or COPIED.
"""

from __future__ import annotations

import cython as cy

Item = cy.fused_type(cy.int, cy.longlong)

COPIED = -2  # in place of a value: each token's own
COPY = cy.declare(cy.int, COPIED)


def lay_out(
    out: Item[::1],
    ends: cy.const[cy.longlong][::1],
    windows: cy.const[cy.longlong][::1],
    slots: cy.const[cy.int][::1],
    values: cy.const[cy.int][::1],
    step: cy.Py_ssize_t,
    pad: cy.int,
    pads_left: cy.bint,
) -> None:
    """Row r ends at `out[ends[r]]`, and is long enough. Token t's own value is `values[step * t]`."""
    start: cy.Py_ssize_t = 0
    with cy.nogil:
        for row in range(len(ends)):
            spare: cy.Py_ssize_t = ends[row] - start
            for slot in range(0, len(slots), 2):
                window = 4 * row + 2 * slots[slot]
                spare -= windows[window + 1] - windows[window] if slots[slot] >= 0 else 1
            at = repeat(out, start, spare if pads_left else 0, pad)
            for slot in range(0, len(slots), 2):
                window = 4 * row + 2 * slots[slot]
                if slots[slot] < 0:
                    at = repeat(out, at, 1, slots[slot + 1])
                elif slots[slot + 1] != COPY:
                    at = repeat(out, at, windows[window + 1] - windows[window], slots[slot + 1])
                else:
                    for token in range(windows[window], windows[window + 1]):
                        out[at] = values[step * token]
                        at += 1
            start = repeat(out, at, ends[row] - at, pad)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def repeat(out: Item[::1], at: cy.Py_ssize_t, count: cy.Py_ssize_t, value: cy.int) -> cy.Py_ssize_t:
    for index in range(at, at + count):
        out[index] = value
    return at + count
