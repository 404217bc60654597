"""The rules transcribed: try every fold of every rectangle reached. For small sheets."""

from collections.abc import Hashable, Iterator, Sequence

Rows = Sequence[Sequence[Hashable]]
Rectangle = tuple[int, int, int, int]


def solve(rows: Rows, through_cells: bool = False) -> int:
    return len(rectangles(rows, through_cells))


def rectangles(rows: Rows, through_cells: bool = False) -> set[Rectangle]:
    """Every (top, left, height, width) that folds can leave."""
    reached = {(0, 0, len(rows), len(rows[0]))}
    waiting = list(reached)
    while waiting:
        fresh = set(_after_one_fold(rows, waiting.pop(), through_cells)) - reached
        reached |= fresh
        waiting += fresh
    return reached


def _after_one_fold(rows: Rows, rectangle: Rectangle, through_cells: bool) -> Iterator[Rectangle]:
    top, left, height, width = rectangle
    across = [list(row[left : left + width]) for row in rows[top : top + height]]
    for start, size in _parts_left(across, through_cells):
        yield top + start, left, size, width
    for start, size in _parts_left(list(zip(*across, strict=True)), through_cells):
        yield top, left + start, height, size


def _parts_left(lines: Sequence[object], through_cells: bool) -> Iterator[tuple[int, int]]:
    """The (start, size) that each fold leaves. `kept` is 1 if the crease runs through a line, which stays."""
    for kept in (0, 1) if through_cells else (0,):
        for crease in range(1, len(lines) - kept):
            before, after = lines[:crease], lines[crease + kept :]
            if all(one == other for one, other in zip(reversed(before), after, strict=False)):
                if len(before) <= len(after):
                    yield crease, kept + len(after)
                if len(after) <= len(before):
                    yield 0, len(before) + kept
