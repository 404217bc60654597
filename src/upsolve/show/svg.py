"""A story's drawing as SVG. The light colours are plain attributes, which every SVG program reads."""

import html
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from math import ceil

from upsolve.show.escaping import visible
from upsolve.show.shapes import Shape, box, label, line, path, text_width
from upsolve.show.story import Story
from upsolve.show.theme import COLOURS, FONT, STYLES

_MARGIN, _LEAST_WIDTH = 16, 300


def escaped(text: str) -> str:
    return html.escape(visible(text))


def as_svg(story: Story) -> str:
    """The last step's drawing, with the title, the legend and what was left out."""
    shapes = dict.fromkeys(story.steps[-1].draw(), "")
    return framed(story, shapes, story.title, " ".join([*story.left_out, *story.not_drawn]))


def framed(story: Story, shapes: Mapping[Shape, str], heading: str = "", footnote: str = "") -> str:
    """`shapes` gives each one's extra attributes."""
    left, top, right, bottom = _bounds(shapes)
    spare = max(0, _LEAST_WIDTH - (right - left)) / 2
    left, right = left - spare, right + spare
    scale = max(1, (right - left) / 640)  # a wide drawing gets shrunk, and its captions must survive that
    around: list[Shape] = []
    for row, words in enumerate(reversed(_wrapped(heading, right - left, 16 * scale))):
        around.append(label("strong", left, top - (24 + 22 * row) * scale, words, 16 * scale, "start"))
    used = {shape.style for shape in shapes}
    legend = [entry for entry in story.legend if entry[0] in used]
    around += _legend(legend, left, right, bottom + 26 * scale, scale)
    bottom = _bounds([*shapes, *around])[3]
    for row, words in enumerate(_wrapped(footnote, right - left, 12 * scale)):
        around.append(label("soft", left, bottom + (20 + 17 * row) * scale, words, 12 * scale, "start"))
    everything = {**shapes, **dict.fromkeys(around, "")}
    left, top, right, bottom = _bounds(everything)
    x, y = round(left - _MARGIN), round(top - _MARGIN)
    width, height = round(right - left + 2 * _MARGIN), round(bottom - top + 2 * _MARGIN)
    layers: dict[str, list[str]] = {name: [] for name in STYLES}
    for shape, extra in everything.items():
        layers[shape.style].append(_element(shape, extra))
    layers = {name: elements for name, elements in layers.items() if elements}
    dark = "".join(f".upsolve-{name}{{{_paint(name, True, '{}:{};')}}}" for name in {"blank": [], **layers})
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x} {y} {width} {height}" width="{width}" '
            f'height="{height}" font-family="{FONT}" text-anchor="middle" role="img">',
            f"<title>{escaped(story.title)}</title>",
            f"<style>@media (prefers-color-scheme: dark){{{dark}}}</style>",
            _group("blank", [f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="8"/>']),
            *(_group(name, elements) for name, elements in layers.items()),
            "</svg>\n",
        ]
    )


def _bounds(shapes: Iterable[Shape]) -> tuple[float, float, float, float]:
    lefts, tops, rights, bottoms = zip(*(shape.bounds for shape in shapes), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _wrapped(text: str, width: float, size: float) -> list[str]:
    """Lines of about equal length."""
    lines = ceil(text_width(text, size) / width)
    return textwrap.wrap(text, len(text) // lines + 6) if text else []


def _legend(
    legend: list[tuple[str, str]], left: float, right: float, y: float, scale: float
) -> Iterator[Shape]:
    x, size = left, 13 * scale
    for style, meaning in legend:
        width = 2.3 * size + text_width(meaning, size)
        if x > left and x + width > right:
            x, y = left, y + 1.7 * size
        if STYLES[style].fill == "none":
            yield line(style, (x, y), (x + 1.8 * size, y))
        elif style == "arrowhead":
            yield path(
                style, "M{}L{} {}Z", (x + size, y - size / 3), (x + size, y + size / 3), (x + 1.7 * size, y)
            )
        else:
            yield box(
                style, x + 0.7 * size, y - size / 2, size, size, 2 if style == "blue-node" else size / 2
            )
        yield label("soft", x + 2.3 * size, y, meaning, size, "start")
        x += width + 0.6 * size


def _paint(name: str, dark: bool, form: str) -> str:
    fill, stroke = (COLOURS[colour][dark] for colour in STYLES[name][:2])
    return form.format("fill", fill) + form.format("stroke", stroke)


def _group(name: str, elements: list[str]) -> str:
    attributes = _paint(name, False, '{}="{}" ') + STYLES[name].extra
    return "\n".join([f'<g class="upsolve-{name}" {attributes.strip()}>', *elements, "</g>"])


def _element(shape: Shape, extra: str) -> str:
    if shape.colour:
        extra += f' fill="{shape.colour}"'
    if shape.outline:
        return f'<path d="{shape.outline}"{extra}/>'
    left, top, right, bottom = shape.bounds
    x, size = {"start": left, "middle": (left + right) / 2, "end": right}[shape.align], bottom - top
    if shape.align != "middle":
        extra += f' text-anchor="{shape.align}"'
    place = f'x="{x:.1f}" y="{top + 0.85 * size:.1f}" font-size="{size:.3g}"'
    return f"<text {place}{extra}>{escaped(shape.text)}</text>"
