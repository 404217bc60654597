"""Zeroed arrays for the kernels, and a refusal before one that would not fit."""

from __future__ import annotations

import gc
import os

from upsolve.errors import OutOfMemory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ITEM_SIZES = {"B": 1, "H": 2, "i": 4, "I": 4, "q": 8, "Q": 8, "d": 8}
_HUGE_PAGE = 2 << 20
_ALWAYS_FITS = 128 << 20


def zeros(kind: str, count: int) -> memoryview:
    """`count` zeros of a `struct` type. A large array takes memory only where it is touched."""
    size = count * ITEM_SIZES[kind]
    item: Any = kind
    if size < _HUGE_PAGE // 2:
        return memoryview(bytearray(size)).cast(item)
    import mmap

    if not hasattr(mmap, "MADV_HUGEPAGE"):
        return memoryview(mmap.mmap(-1, size)).cast(item)
    try:
        pages = mmap.mmap(-1, size + _HUGE_PAGE, mmap.MAP_PRIVATE)
    except OSError as error:
        raise MemoryError from error
    try:  # noqa: SIM105 (contextlib is slow to import)
        pages.madvise(mmap.MADV_HUGEPAGE)  # far fewer page faults and TLB misses
    except OSError:
        pass
    return memoryview(pages)[:size].cast(item)


def claim(array: memoryview, threads: int) -> None:
    """Have the system provide a fresh array's pages now, on all threads, and not later on one."""
    from upsolve.runtime.kernels.pages import touch_pages
    from upsolve.runtime.threads import pipeline

    data, step = array.cast("B"), 2 * _HUGE_PAGE
    pipeline(
        range(0, len(data), step), lambda start: touch_pages(data[start : start + step]), threads=threads
    )


def filled(kind: str, values: list[int] | list[float]) -> memoryview:
    from array import array

    return memoryview(array(kind, values))


def grown(array: memoryview, count: int) -> memoryview:
    """A copy of `array` with zeros after it, `count` items in all."""
    larger = zeros(array.format, count)
    larger[: len(array)] = array
    return larger


def require(size: int, job: str) -> None:
    """Refuse `job` unless `size` bytes are available."""
    if size > _ALWAYS_FITS and size > (free := available()):
        raise OutOfMemory(f"{job} would need {amount(size)} of memory, and {amount(free)} is available")


def available() -> int:
    """The bytes that this process can still use, as far as the system tells."""
    limits = [1 << 46]
    if free := _number_after("MemAvailable:", "/proc/meminfo"):
        limits.append(free * 1024)
    elif hasattr(os, "sysconf"):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    if container := _number_after("", "/sys/fs/cgroup/memory.max"):
        limits.append(container - _number_after("anon ", "/sys/fs/cgroup/memory.stat"))
    limits.append(_number_after("Max address space", "/proc/self/limits"))
    return min(filter(None, limits))


def _number_after(label: str, path: str) -> int:
    try:
        with open(path) as lines:
            return next(int(line[len(label) :].split()[0]) for line in lines if line.startswith(label))
    except (OSError, ValueError, StopIteration):
        return 0


def amount(size: int) -> str:
    for unit, scale in (("MB", 10**6), ("GB", 10**9), ("TB", 10**12), ("PB", 10**15), ("EB", 10**18)):
        if size < 1000 * scale:
            return f"{size / scale:.3g} {unit}"
    return "more than 1000 EB"


class CollectorPaused:
    """While millions of lists or tuples are made, the cycle collector would search them often, in vain."""

    def __enter__(self) -> None:
        self.was_enabled = gc.isenabled()
        gc.disable()

    def __exit__(self, *error: object) -> None:
        if self.was_enabled:
            gc.enable()
