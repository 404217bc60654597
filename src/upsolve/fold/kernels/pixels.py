"""Makes every fully transparent pixel the same."""

from __future__ import annotations

import cython as cy


def clear_transparent(data: cy.uchar[::1], has_colour: cy.bint) -> None:
    """Pixels are RGBA if `has_colour`, and otherwise grey and alpha. Those with no alpha become all 0."""
    shown: cy.uchar
    with cy.nogil:
        if has_colour:
            for pixel in range(len(data) // 4):
                shown = 255 * (data[4 * pixel + 3] != 0)
                for channel in range(4):
                    data[4 * pixel + channel] &= shown
        else:
            for pixel in range(len(data) // 2):
                data[2 * pixel] &= 255 * (data[2 * pixel + 1] != 0)
