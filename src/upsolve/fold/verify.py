"""Checks a sequence of folds by making them, cell by cell."""

from collections.abc import Hashable, Iterable, Sequence

from upsolve.errors import Rejected, quote


def verify(
    rows: Sequence[Sequence[Hashable]], rectangle: Sequence[int], folds: Iterable[tuple[str, int]]
) -> int:
    """Return the area of `rectangle` if `folds` are legal and leave it; otherwise raise Rejected."""
    edges = {"top": 0, "bottom": len(rows), "left": 0, "right": len(rows[0])}
    for number, (side, crease) in enumerate(folds, 1):
        if side not in edges:
            raise Rejected(f"fold {number}: {quote(side)} is not top, bottom, left or right")
        name = f"fold {number} ({side} {quote(crease)})"
        flat = side in ("top", "bottom")
        low, high = (edges["top"], edges["bottom"]) if flat else (edges["left"], edges["right"])
        if not low < crease < high:
            raise Rejected(f"{name}: the crease is not inside the sheet, which now runs from {low} to {high}")
        moving = range(low, crease) if side in ("top", "left") else range(crease, high)
        if 2 * len(moving) > high - low:
            raise Rejected(f"{name}: the larger part would be folded onto the smaller")
        for row in moving if flat else range(edges["top"], edges["bottom"]):
            for column in range(edges["left"], edges["right"]) if flat else moving:
                under = (2 * crease - 1 - row, column) if flat else (row, 2 * crease - 1 - column)
                if rows[row][column] != rows[under[0]][under[1]]:
                    raise Rejected(f"{name}: cell {(row, column)} lands on {under}, of another colour")
        edges[side] = crease
    left = edges["top"], edges["left"], edges["bottom"] - edges["top"], edges["right"] - edges["left"]
    if tuple(rectangle) != left:
        raise Rejected(f"the folds leave the rectangle {left}, not {quote(tuple(rectangle), 80)}")
    return left[2] * left[3]
