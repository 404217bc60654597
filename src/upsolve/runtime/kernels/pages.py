"""Pages of memory that the system has promised, and has yet to provide."""

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import catch_bus_error
else:
    from upsolve.runtime.primitives import catch_bus_error


def touch_pages(zeros: cy.uchar[::1]) -> None:
    with cy.nogil:
        for at in range(0, len(zeros), 4096):
            zeros[at] = 0


def exit_on_missing_page(message: bytes, status: cy.int) -> None:
    """A mapped file that is cut short ends the process in any case. Make it end with this message."""
    catch_bus_error(message, status)
