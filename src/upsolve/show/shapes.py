"""What a drawing is made of. Units are pixels, y runs down, and the renderer frames whatever is drawn."""

from typing import NamedTuple

from rich.cells import cell_len

from upsolve.show.escaping import visible

Point = tuple[float, float]


class Shape(NamedTuple):
    style: str  # see theme.py; it also decides what lies on top
    bounds: tuple[float, float, float, float]  # left, top, right, bottom
    outline: str = ""  # SVG path data; a shape without any is a label
    text: str = ""
    align: str = "middle"
    colour: str = ""  # a fill of its own, as #rrggbb


def text_width(text: str, size: float) -> float:
    """An estimate, since the reader's font is not known."""
    text = visible(text)
    return size * (0.58 * cell_len(text) + sum(map(_widening, text)))


def _widening(character: str) -> float:
    return 0.2 if character.isupper() or character in "mw…" else 0.09 * character.isdigit()


def label(
    style: str, x: float, y: float, text: str, size: float = 14, align: str = "middle", colour: str = ""
) -> Shape:
    """Text centred on `y`, with its "start", "middle" or "end" at `x`."""
    width = text_width(text, size)
    left = x - width * {"start": 0, "middle": 0.5, "end": 1}[align]
    return Shape(style, (left, y - size / 2, left + width, y + size / 2), "", text, align, colour)


def path(style: str, pattern: str, *points: Point, colour: str = "") -> Shape:
    """`pattern` is SVG path data with {} for each point."""
    xs, ys = zip(*points, strict=True)
    outline = pattern.format(*(f"{round(x, 1):g} {round(y, 1):g}" for x, y in points))
    return Shape(style, (min(xs), min(ys), max(xs), max(ys)), outline, colour=colour)


def line(style: str, start: Point, end: Point) -> Shape:
    return path(style, "M{}L{}", start, end)


def box(
    style: str, x: float, y: float, width: float, height: float, radius: float = 0, colour: str = ""
) -> Shape:
    right, bottom = x + width, y + height
    if not radius:
        return path(style, "M{}L{} {} {}Z", (x, y), (right, y), (right, bottom), (x, bottom), colour=colour)
    corner = f"L{{}}A{radius:g} {radius:g} 0 0 1 {{}}"
    points = [(right - radius, y), (right, y + radius), (right, bottom - radius), (right - radius, bottom)]
    points += [(x + radius, bottom), (x, bottom - radius), (x, y + radius), (x + radius, y)]
    return path(style, "M{}" + 4 * corner + "Z", points[-1], *points, colour=colour)


def badge(
    style: str, ink: str, x: float, y: float, text: str, size: float = 14, radius: float | None = None
) -> list[Shape]:
    """A label in a box that fits it; without a `radius`, a circle or a pill."""
    height = 2 * size
    width = max(height, text_width(text, size) + 0.7 * size)
    frame = box(style, x - width / 2, y - height / 2, width, height, size if radius is None else radius)
    return [frame, label(ink, x, y, text, size)]
