"""What a drawing is made of. Units are pixels, y runs down, and the renderer frames whatever is drawn."""

from collections.abc import Iterable
from math import hypot
from typing import NamedTuple

from rich.cells import cell_len

from upsolve.show.escaping import visible_unmarked

Point = tuple[float, float]
Bounds = tuple[float, float, float, float]  # left, top, right, bottom

WIDE, NARROW = 600, 280  # the width to aim for in a drawing that can wrap, and that on a phone


class Graphic(NamedTuple):
    style: str  # see theme.py; it also decides what lies on top
    bounds: Bounds
    outline: str = ""  # SVG path data; a graphic without any is a label
    text: str = ""
    align: str = "middle"
    colour: str = ""  # a fill of its own, as #rrggbb
    focus: bool = False  # see `focused`


def focused(*graphics: Graphic) -> list[Graphic]:
    """Mark what a step is about. A page scrolls to the first of these, and to as many others as fit."""
    return [graphic._replace(focus=True) for graphic in graphics]


def bounds_of(graphics: Iterable[Graphic]) -> Bounds:
    lefts, tops, rights, bottoms = zip(*(graphic.bounds for graphic in graphics), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def text_width(text: str, size: float) -> float:
    """An estimate, since the reader's font is not known."""
    text = visible_unmarked(text)
    return size * (0.58 * cell_len(text) + sum(map(_widening, text)))


def _widening(character: str) -> float:
    return 0.2 if character.isupper() or character in "mw…" else 0.09 * character.isdigit()


def label(
    style: str, x: float, y: float, text: str, size: float = 14, align: str = "middle", colour: str = ""
) -> Graphic:
    """Text centred on `y`, with its "start", "middle" or "end" at `x`."""
    width = text_width(text, size)
    left = x - width * {"start": 0, "middle": 0.5, "end": 1}[align]
    return Graphic(style, (left, y - size / 2, left + width, y + size / 2), "", text, align, colour)


def path(style: str, pattern: str, *points: Point, colour: str = "") -> Graphic:
    """`pattern` is SVG path data with {} for each point."""
    xs, ys = zip(*points, strict=True)
    outline = pattern.format(*(f"{round(x, 1):g} {round(y, 1):g}" for x, y in points))
    return Graphic(style, (min(xs), min(ys), max(xs), max(ys)), outline, colour=colour)


def line(style: str, start: Point, end: Point) -> Graphic:
    return path(style, "M{}L{}", start, end)


def box(
    style: str, x: float, y: float, width: float, height: float, radius: float = 0, colour: str = ""
) -> Graphic:
    right, bottom = x + width, y + height
    if not radius:
        return path(style, "M{}L{} {} {}Z", (x, y), (right, y), (right, bottom), (x, bottom), colour=colour)
    corner = f"L{{}}A{radius:g} {radius:g} 0 0 1 {{}}"
    points = [(right - radius, y), (right, y + radius), (right, bottom - radius), (right - radius, bottom)]
    points += [(x + radius, bottom), (x, bottom - radius), (x, y + radius), (x + radius, y)]
    return path(style, "M{}" + 4 * corner + "Z", points[-1], *points, colour=colour)


def badge(
    style: str, ink: str, x: float, y: float, text: str, size: float = 14, radius: float | None = None
) -> list[Graphic]:
    """A label in a box that fits it; without a `radius`, a circle or a pill."""
    height = 2 * size
    width = max(height, text_width(text, size) + 0.7 * size)
    frame = box(style, x - width / 2, y - height / 2, width, height, size if radius is None else radius)
    return [frame, label(ink, x, y, text, size)]


def arrow(style: str, head: str, start: Point, end: Point, bow: float = 0, gap: float = 15) -> list[Graphic]:
    """An arrow that stays `gap` away from both points. Its middle lies `bow` to one side."""
    (x, y), (far_x, far_y) = start, end
    sideways = 2 * bow / max(1, hypot(far_x - x, far_y - y))
    control = (x + far_x) / 2 + (far_y - y) * sideways, (y + far_y) / 2 - (far_x - x) * sideways
    tip, base = _towards(end, control, gap), _towards(end, control, gap + 8)
    across, down = (base[1] - tip[1]) / 2, (tip[0] - base[0]) / 2
    corners = (base[0] + across, base[1] + down), (base[0] - across, base[1] - down)
    shaft = path(style, "M{}Q{} {}", _towards(start, control, gap), control, base)
    return [shaft, path(head, "M{}L{} {}Z", tip, *corners)]


def _towards(start: Point, end: Point, distance: float) -> Point:
    share = distance / max(1, hypot(end[0] - start[0], end[1] - start[1]))
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
