"""Makes the system provide memory that so far it has only promised."""

from __future__ import annotations

import cython as cy


def touch_pages(zeros: cy.uchar[::1]) -> None:
    with cy.nogil:
        for at in range(0, len(zeros), 4096):
            zeros[at] = 0
