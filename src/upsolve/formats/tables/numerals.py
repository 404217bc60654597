"""Numbers as people write them in tables, read exactly."""

from __future__ import annotations

import re
from collections.abc import Callable

from upsolve.errors import InputError, quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from decimal import Decimal

_LONGEST = 400
_SPELLING = str.maketrans({"−": "-", "\xa0": " ", "\u202f": " ", "∞": "inf"})
# By decimal mark. Thousands may be set off by the other mark, a space or an apostrophe.
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?:(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} ']\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:e[-+]?\d{1,3})?|inf|infinity)",
        re.IGNORECASE | re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_PLAIN_COLUMN = re.compile(r"(?:-?[0-9]{1,99}+(?:\.[0-9]{1,99}+)?+\n)*+")
_BARE = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def _marks(cell: str) -> str:
    """The decimal marks with which a cell is a number."""
    cell = cell.translate(_SPELLING)
    return "".join(mark for mark, form in _FORMS.items() if len(cell) <= _LONGEST and form.fullmatch(cell))


def is_number(cell: str) -> bool:
    return (cell.isascii() and cell.isdigit()) or bool(_marks(cell))


def read_numbers(
    cells: list[str],
    noun: str,
    line_of: Callable[[int], int],
    trusted: str = ".",
    default: int | Decimal | None = None,
) -> list[int | Decimal]:
    """The cells of a column, which share one decimal mark. An empty one is `default`, if there is one.

    `1,234` is read as the other cells suggest. Failing that, it is an error unless its mark is `trusted`
    to mean what it does in English.
    """
    if default is not None and not all(cells):
        numbers = read_numbers([cell or "0" for cell in cells], noun, line_of, trusted)
        return [number if cell else default for cell, number in zip(cells, numbers, strict=True)]
    digits = "".join(cells)
    if digits.isascii() and digits.isdigit() and all(cells) and max(map(len, cells)) <= _LONGEST:
        return list(map(int, cells))
    from decimal import Decimal

    if "." in trusted and "\n" not in digits and _PLAIN_COLUMN.fullmatch("\n".join(cells) + "\n"):
        return list(map(Decimal, cells))

    def fault(cell: str, cause: str) -> InputError:
        return InputError(f"the {noun} {cause}", line=line_of(cells.index(cell)))

    marks = {cell: _marks(cell) for cell in dict.fromkeys(cells)}
    telling: dict[str, str] = {}  # the first cell that only one decimal mark fits, by that mark
    for cell, possible in marks.items():
        if not possible:
            raise fault(cell, f"{quote(cell)} is not a number" if cell else "is missing")
        if len(possible) == 1:
            telling.setdefault(possible, cell)
        if len(telling) > 1:
            raise fault(
                cell, f"{quote(cell)} has another decimal mark than {quote(next(iter(telling.values())))}"
            )
    mark = next(iter(telling), ".")
    for cell in marks:
        if not telling and any(sign in cell for sign in ".," if sign not in trusted):
            small, large = cell.replace(",", "."), re.sub("[.,]", "", cell)
            raise fault(cell, f"{quote(cell)} could be {small} or {large}: write {small}0 or {large}")
    values: dict[str, int | Decimal] = {}
    for cell in marks:
        bare = cell.translate(_SPELLING).translate(_BARE[mark])
        values[cell] = int(bare) if bare.lstrip("+-").isdigit() else Decimal(bare)
    return list(map(values.__getitem__, cells))
