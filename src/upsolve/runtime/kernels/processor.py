"""Asks the processor which instructions it has, and the system which registers it saves."""

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import cpuid, xgetbv
else:
    from upsolve.runtime.primitives import cpuid, xgetbv


def features() -> tuple[int, int, int, int]:
    """ECX of CPUID leaf 1, EBX of leaf 7, ECX of leaf 0x80000001, and XCR0."""
    basic = cpuid(1, 2)
    has_xgetbv = basic >> 27 & 1  # OSXSAVE
    return basic, cpuid(7, 1), cpuid(0x80000001, 2), xgetbv() if has_xgetbv else 0
