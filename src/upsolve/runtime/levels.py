"""Chooses among the builds of a kernel, by the vector instructions that this machine has.

On x86-64 Linux every kernel is built for level v2 (128-bit vectors). One that gains from v3 (AVX2) or v4
(AVX-512) has a line such as `# vector levels: v3 v4`, and setup.py compiles it again into a folder for each.
Its package calls `prefer_widest(__path__)`, so the usual import finds the widest build that can run.
Elsewhere, and uncompiled, there is one level: "portable". UPSOLVE_VECTORS names a level to use instead.
"""

from __future__ import annotations

import os

from upsolve.errors import InputError, quote
from upsolve.runtime.kernels.processor import features

# What each level adds to the one before, as bits of the four words of `features`. setup.py has the flags.
_NEEDS = {
    # SSE3, SSSE3, SSE4.1, SSE4.2, POPCNT
    "v2": (1 | 1 << 9 | 1 << 19 | 1 << 20 | 1 << 23, 0, 0, 0),
    # FMA, MOVBE, AVX, F16C; BMI1, AVX2, BMI2; LZCNT; the XMM and YMM registers
    "v3": (1 << 12 | 1 << 22 | 1 << 28 | 1 << 29, 1 << 3 | 1 << 5 | 1 << 8, 1 << 5, 0b110),
    # AVX-512 F, DQ, CD, BW and VL; the mask and ZMM registers
    "v4": (0, 1 << 16 | 1 << 17 | 1 << 28 | 1 << 30 | 1 << 31, 0, 0b1110_0000),
}


def supported(words: tuple[int, ...]) -> list[str]:
    """The levels that a machine with these features can run, narrowest first."""
    if not any(words):
        return ["portable"]
    levels = []
    for level, needs in _NEEDS.items():
        if any(word & need != need for word, need in zip(words, needs, strict=True)):
            break
        levels.append(level)
    return levels


SUPPORTED = supported(features())


def in_use() -> str:
    """UPSOLVE_VECTORS, or else the widest level. Raises InputError for one that cannot run here."""
    if not SUPPORTED:
        raise InputError("this build needs a processor with SSE4.2 and POPCNT (x86-64-v2)")
    given = os.environ.get("UPSOLVE_VECTORS", "").strip()
    level = given.lower().removeprefix("x86-64-") or SUPPORTED[-1]
    if level not in SUPPORTED:
        raise InputError(f"UPSOLVE_VECTORS is {quote(given)}, but this machine runs {', '.join(SUPPORTED)}")
    return level


def describe() -> str:
    """The level in use, for `--version`."""
    level = in_use()
    return f"vector level: {level if level == 'portable' else f'x86-64-{level}'}"


def prefer_widest(path: list[str]) -> None:
    """Put the wider levels' folders at the front of a package's `__path__`."""
    home = path[-1]
    for level in SUPPORTED[1 : SUPPORTED.index(in_use()) + 1]:
        path.insert(0, f"{home}{os.sep}{level}")
