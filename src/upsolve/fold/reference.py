"""The rules transcribed: try every fold of every rectangle reached. For small sheets."""

from collections.abc import Hashable, Iterator, Sequence

Rows = Sequence[Sequence[Hashable]]
Rectangle = tuple[int, int, int, int]


def solve(rows: Rows) -> int:
    return len(rectangles(rows))


def rectangles(rows: Rows) -> set[Rectangle]:
    """Every (top, left, height, width) that folds can leave."""
    reached = {(0, 0, len(rows), len(rows[0]))}
    waiting = list(reached)
    while waiting:
        fresh = set(_after_one_fold(rows, *waiting.pop())) - reached
        reached |= fresh
        waiting += fresh
    return reached


def _after_one_fold(rows: Rows, top: int, left: int, height: int, width: int) -> Iterator[Rectangle]:
    across = [list(row[left : left + width]) for row in rows[top : top + height]]
    for start, size in _halves_left(across):
        yield top + start, left, size, width
    for start, size in _halves_left(list(zip(*across, strict=True))):
        yield top, left + start, height, size


def _halves_left(lines: Sequence[object]) -> Iterator[tuple[int, int]]:
    for crease in range(1, len(lines)):
        before, after = lines[:crease], lines[crease:]
        if all(one == other for one, other in zip(reversed(before), after, strict=False)):
            if len(before) <= len(after):
                yield crease, len(after)
            if len(after) <= len(before):
                yield 0, len(before)
