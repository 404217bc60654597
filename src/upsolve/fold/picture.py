"""The steps of a solution: the creases, the count, and the folds to a smallest sheet."""

from collections.abc import Hashable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy

from upsolve.errors import counted
from upsolve.fold.grid import Grid
from upsolve.fold.solver import Fold, Rectangle, Sheet
from upsolve.show.shapes import Point, Shape, box, label, line, path
from upsolve.show.story import Cell, Rows, Step, Story, listed, short
from upsolve.show.theme import as_hex, ink_on, swatch

MAX_FOLDS = 40
MAX_DRAWN = 120  # lines; a longer sheet is sampled
MAX_PRINTED, CORNER = 50, (6, 24)  # lines; of a longer sheet, so many rows and columns

_EDGES = (("row", "top", "bottom"), ("column", "left", "right"))


def describe(sheet: Sheet) -> Story:
    inks = _Inks(sheet.grid)
    drawing = _Drawing(sheet, inks)
    (height, width), smallest = sheet.shape, sheet.smallest
    part = Rectangle(0, 0, height, width)
    rules = (
        "A fold lays the smaller part on the larger, and every cell must land on its own colour. "
        "Crease c lies between lines c-1 and c."
    )
    rows, columns = sheet._rows.count, sheet._columns.count
    product = (
        "Folding away rows hides only copies of rows that stay, so it never changes which columns match, "
        "nor the other way round. Any range of rows therefore goes with any range of columns: "
        f"{rows:,} × {columns:,} = {sheet.count:,}."
    )
    steps = [
        Step("The sheet", rules, drawing.cells, grid=inks.printed(part)),
        Step("Creases between rows", _creases(sheet, 0), partial(drawing.creased, 0)),
        Step("Creases between columns", _creases(sheet, 1), partial(drawing.creased, 1)),
        Step("Rows times columns", product, partial(drawing.creased, 0, 1)),
    ]
    for number, fold in enumerate(sheet.folds[:MAX_FOLDS], 1):
        before, part = part, _folded(part, fold)
        across = fold.side in ("left", "right")
        moved = counted(before[2 + across] - part[2 + across], _EDGES[across][0])
        heading = f"Fold {number}: the {fold.side} part, at crease {fold.crease}"
        text = f"Folding {moved} over leaves {_size(part)}."
        steps.append(Step(heading, text, partial(drawing.folding, before, fold), grid=inks.printed(part)))
    ending = "No fold is possible, so the whole sheet is the only rectangle."
    if sheet.folds:
        ending = (
            f"After {counted(len(sheet.folds), 'fold')}, {_size(smallest)} is left, at row {smallest.top}, "
            f"column {smallest.left}. No folds leave less."
        )
    grid = inks.printed(smallest) if sheet.folds and part != smallest else ()
    steps.append(Step("A smallest sheet", ending, drawing.result, grid=grid))
    skipped = len(sheet.folds) - MAX_FOLDS
    sampled = f"The drawing samples the sheet and its creases, at {drawing.shown[0]} × {drawing.shown[1]}."
    return Story(
        f"This {height:,} × {width:,} sheet folds into {counted(sheet.count, 'rectangle')}",
        steps,
        [
            ("dashed", "valid crease"),
            ("arrowhead", "way it folds"),
            ("arrow", "fold"),
            ("blue-line", "what is left"),
        ],
        [f"The steps leave out the last {counted(skipped, 'fold')}."] if skipped > 0 else [],
        [sampled] if drawing.shown != sheet.shape else [],
    )


def _size(part: Rectangle) -> str:
    return f"{part.height:,} × {part.width:,}"


def _creases(sheet: Sheet, across: int) -> str:
    axis, (noun, near, far) = (sheet._rows, sheet._columns)[across], _EDGES[across]
    lines = sheet.shape[across]
    if axis.count == 1:
        return f"No crease has mirrored {noun}s as far as an edge, so there is 1 range of {noun}s: all."
    nears = listed(axis.reached(0, near=True))
    fars = listed(axis.reached(1, near=False))
    return (
        f"A crease is valid if the {noun}s on its two sides mirror each other as far as the edge that moves, "
        f"which an earlier fold may have brought nearer. The {near} edge can lie at {nears}; the {far} edge "
        f"at {fars} (0 and {lines} are the unfolded edges). Each pair of a {near} edge and a later {far} "
        f"edge can be reached: {axis.count:,} ranges of {noun}s."
    )


def _folded(part: Rectangle, fold: Fold) -> Rectangle:
    edges = {"top": part.top, "left": part.left}
    edges |= {"bottom": part.top + part.height, "right": part.left + part.width, fold.side: fold.crease}
    top, left, bottom, right = edges.values()
    return Rectangle(top, left, bottom - top, right - left)


class _Inks:
    """Each cell's symbol and fill. Pixels keep their own colours."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.known: dict[Hashable, Cell] = {}
        kind = numpy.dtype(grid.dtype)
        depth = kind.itemsize if kind.kind == "u" and kind.itemsize <= 2 else 0
        self.white = 65535 if depth == 2 else 255
        # One channel of 8 or 16 bits is a grey image, unless its numbers are small enough to be labels.
        self.grey = False
        if depth == grid.cell:
            levels = numpy.frombuffer(grid.data, kind)
            self.grey = levels[:: len(levels) // 9973 + 1].max() > self.white // 8

    def cell(self, row: int, column: int) -> Cell:
        colour = self.grid.colour(row, column)
        if colour not in self.known:
            number = len(self.known)
            symbol = str(int(colour)) if isinstance(colour, bool) else short(colour)
            if isinstance(colour, tuple) or len(symbol) > 3:
                symbol = chr(ord("A") + number % 26) + str(number // 26 or "")
            self.known[colour] = Cell(symbol, colour=self._real(colour) or swatch(number))
        return self.known[colour]

    def _real(self, colour: Any) -> str:
        """For grey or RGB channels, perhaps with an opacity, as they look on white."""
        colour = (colour,) * 3 if self.grey else colour
        if not (isinstance(colour, tuple) and 2 <= len(colour) <= 4):
            return ""
        full = 1 if isinstance(colour[0], float) else self.white
        if not all(isinstance(part, int | float) and 0 <= part <= full for part in colour):
            return ""
        parts = [part / full for part in colour]
        opacity = 1 if len(parts) == 3 else parts.pop()
        return as_hex(*(1 - opacity * (1 - part) for part in (parts * 3)[:3]))

    def printed(self, part: Rectangle) -> Rows:
        height, width = part[2:] if max(part[2:]) <= MAX_PRINTED else CORNER
        rows = range(part.top, part.top + part.height)[:height]
        columns = range(part.left, part.left + part.width)[:width]
        grid = [[self.cell(row, column) for column in columns] for row in rows]
        if more := part.width - len(columns):
            grid[0].append(Cell(f"… {counted(more, 'more column')}", "soft"))
        if more := part.height - len(rows):
            grid[-1].append(Cell(f"… {counted(more, 'more row')}", "soft"))
        return grid


class _Drawing:
    """Pairs here are (for rows, for columns); `across` picks one."""

    def __init__(self, sheet: Sheet, inks: _Inks) -> None:
        self.sheet, self.inks = sheet, inks
        longest = max(*sheet.shape, MAX_DRAWN)
        self.shown = tuple(min(lines, max(24, lines * MAX_DRAWN // longest)) for lines in sheet.shape)
        self.cell = min(48, 480 // max(self.shown))
        self.extent = tuple(max(32, lines * self.cell) for lines in self.shown)

    def _point(self, across: int, crease: float, along: float) -> Point:
        offset = crease * self.extent[across] / self.sheet.shape[across]
        return (offset, along) if across else (along, offset)

    def _box(self, style: str, part: Rectangle) -> Shape:
        x, y = self._point(1, part.left, 0)[0], self._point(0, part.top, 0)[1]
        return box(style, x, y, self._point(1, part.width, 0)[0], self._point(0, part.height, 0)[1])

    def _patches(
        self, rows: list[int], columns: list[int], top: float, tall: float, wide: float
    ) -> list[Shape]:
        shapes = []
        for down, row in enumerate(rows):
            for along, column in enumerate(columns):
                cell, x, y = self.inks.cell(row, column), along * wide, top + down * tall
                shapes.append(box("patch", x, y, wide, tall, colour=cell.colour))
                if min(wide, tall) >= 16 and not isinstance(self.sheet.grid.colour(row, column), tuple):
                    size = wide * min(0.5, 1.1 / len(cell.text or " "))
                    ink = ink_on(cell.colour)
                    shapes.append(label("symbol", x + wide / 2, y + tall / 2, cell.text, size, colour=ink))
        return [*shapes, box("line", 0, top, len(columns) * wide, len(rows) * tall)]

    @cached_property
    def _backdrop(self) -> list[Shape]:
        samples = zip(self.sheet.shape, self.shown, strict=True)
        rows, columns = ([at * lines // shown for at in range(shown)] for lines, shown in samples)
        shapes = self._patches(rows, columns, 0, self.extent[0] / len(rows), self.extent[1] / len(columns))
        for across, lines in enumerate(self.sheet.shape):
            room = (10 + 8 * len(str(lines)) if across else 18) * lines / self.extent[across]
            step = next(
                unit * 10**power for power in range(11) for unit in (1, 2, 5) if unit * 10**power >= room
            )
            for crease in range(0, lines + 1, step):
                x, y = self._point(across, crease, -20 if across else -14)
                shapes.append(label("soft", x, y, str(crease), 12, "middle" if across else "end"))
        return shapes

    def cells(self) -> list[Shape]:
        return self._backdrop

    def _crease(self, style: str, halo: str, across: int, crease: int) -> list[Shape]:
        ends = self._point(across, crease, 0), self._point(across, crease, self.extent[not across])
        return [line(halo, *ends), line(style, *ends)]

    def _valid(self, across: int, near: bool) -> Iterator[int]:
        """The creases that one edge can reach, but only one of those that would be drawn in one place."""
        axis, lines = (self.sheet._rows, self.sheet._columns)[across], self.sheet.shape[across]
        crease = 1
        while (crease := next(axis.reached(crease, near), lines)) < lines:
            yield crease
            crease += 1 if lines == self.shown[across] else 9 * lines // self.extent[across] + 1

    def creased(self, *axes: int) -> Iterator[Shape]:
        """An arrowhead beside each crease shows which way the fold goes."""
        yield from self._backdrop
        for across in axes:
            for near in True, False:
                creases = list(self._valid(across, near))
                for crease in creases:
                    if len(creases) <= 16 or self.cell >= 16:
                        yield from self._crease("dashed", "halo", across, crease)
                    x, y = self._point(across, crease, -6 if near else self.extent[not across] + 6)
                    tip = 4 if near else -4
                    corners = [(-4, -tip), (4, -tip), (0, tip)]
                    points = [(x + b, y + a) if across else (x + a, y + b) for a, b in corners]
                    yield path("arrowhead", "M{}L{} {}Z", *points)

    def _left(self, part: Rectangle) -> Iterator[Shape]:
        veil = self._box("veil", Rectangle(0, 0, *self.sheet.shape))
        top, left, height, width = part
        hole = self._box("veil", Rectangle(top, left + width, height, -width))  # wound the other way
        yield veil._replace(outline=veil.outline + hole.outline)
        yield self._box("wide-halo", part)
        yield self._box("blue-line", part)

    def folding(self, before: Rectangle, fold: Fold) -> Iterator[Shape]:
        across = fold.side in ("left", "right")
        yield from self._backdrop
        yield from self._left(_folded(before, fold))
        yield self._box("dotted", before)
        near, start = fold.side in ("top", "left"), before[across]
        moved = (start if near else start + before[2 + across]) - fold.crease
        middle = self._point(not across, before[not across] + before[3 - across] / 2, 0)[across]
        x, y = self._point(across, fold.crease, middle)
        reach = max(14, abs(self._point(across, moved, 0)[not across]) * 0.6) * (1 if near else -1)
        turn, head = min(40, abs(reach)), 9 if near else -9
        # Along the fold's direction, and across it.
        offsets = [
            (-reach, turn / 4),
            (0, -turn),
            (reach, turn / 4),
            (reach - 1.3 * head, turn / 4 - 2),
            (reach + head / 9, turn / 4 - 12),
        ]
        points = [(x + a, y + b) if across else (x + b, y + a) for a, b in offsets]
        for style in "wide-halo", "arrow":
            yield path(style, "M{}Q{} {}M{}L{} {}", *points[:4], points[2], points[4])

    def result(self) -> Iterator[Shape]:
        smallest = self.sheet.smallest
        yield from self.creased(0, 1)
        yield from self._left(smallest)
        left, top, right, bottom = self._box("line", smallest).bounds
        if self.cell < 16 and self.sheet.folds and min(right - left, bottom - top) <= 32:
            rows = list(range(smallest.top, smallest.top + smallest.height)[:12])
            columns = list(range(smallest.left, smallest.left + smallest.width)[:24])
            whole = (len(rows), len(columns)) == smallest[2:]
            words = f"{'The' if whole else 'A corner of the'} smallest sheet, {_size(smallest)}"
            yield label("blue", 0, self.extent[0] + 34, words, 14, "start")
            yield from self._patches(rows, columns, self.extent[0] + 50, 20, 20)
