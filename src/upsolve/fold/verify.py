"""Checks a sequence of folds by making them, cell by cell."""

from collections.abc import Hashable, Iterable, Sequence
from math import ceil, floor

from upsolve.errors import Rejected, quote


def verify(
    rows: Sequence[Sequence[Hashable]],
    rectangle: Sequence[int],
    folds: Iterable[tuple[str, float]],
    through_cells: bool = False,
) -> int:
    """Return the area of `rectangle` if `folds` are legal and leave it; otherwise raise Rejected."""
    edges = {"top": 0, "bottom": len(rows), "left": 0, "right": len(rows[0])}
    for number, (side, crease) in enumerate(folds, 1):
        if side not in edges:
            raise Rejected(f"fold {number}: {quote(side)} is not top, bottom, left or right")
        name = f"fold {number} ({side} {quote(crease)})"
        flat, near = side in ("top", "bottom"), side in ("top", "left")
        low, high = (edges["top"], edges["bottom"]) if flat else (edges["left"], edges["right"])
        if not low < crease < high:
            raise Rejected(f"{name}: the crease is not inside the sheet, which now runs from {low} to {high}")
        if crease % 1 not in ((0, 0.5) if through_cells else (0,)):
            allowed = "on a grid line, nor halfway between two" if through_cells else "on a grid line"
            raise Rejected(f"{name}: the crease is not {allowed}")
        moving = range(low, floor(crease)) if near else range(ceil(crease), high)
        if not moving:
            raise Rejected(f"{name}: the crease runs through the outermost cells, so nothing moves")
        if len(moving) > (high - ceil(crease) if near else floor(crease) - low):
            raise Rejected(f"{name}: the larger part would be folded onto the smaller")
        mirror = int(2 * crease) - 1  # a line and the one on which it lands add up to this
        for row in moving if flat else range(edges["top"], edges["bottom"]):
            for column in range(edges["left"], edges["right"]) if flat else moving:
                under = (mirror - row, column) if flat else (row, mirror - column)
                if rows[row][column] != rows[under[0]][under[1]]:
                    raise Rejected(f"{name}: cell {(row, column)} lands on {under}, of another colour")
        edges[side] = floor(crease) if near else ceil(crease)
    left = edges["top"], edges["left"], edges["bottom"] - edges["top"], edges["right"] - edges["left"]
    if tuple(rectangle) != left:
        raise Rejected(f"the folds leave the rectangle {left}, not {quote(tuple(rectangle), 80)}")
    return left[2] * left[3]
