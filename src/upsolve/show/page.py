"""A story as one self-contained page. It holds each shape once, marked with the steps that show it."""

from collections import defaultdict
from importlib.resources import files
from string import Template

from upsolve.show.shapes import Shape
from upsolve.show.story import Step, Story
from upsolve.show.svg import escaped, framed
from upsolve.show.theme import COLOURS, FONT


def as_page(story: Story) -> str:
    runs: dict[Shape, list[list[int]]] = defaultdict(list)  # each run's first and last step
    for number, step in enumerate(story.steps):
        for shape in step.draw():
            found = runs[shape]
            if found and found[-1][1] >= number - 1:
                found[-1][1] = number
            else:
                found.append([number, number])
    last = len(story.steps) - 1
    light, dark = (" ".join(f"--{name}: {pair[at]};" for name, pair in COLOURS.items()) for at in (0, 1))
    return Template(files(__package__).joinpath("page.html").read_text("utf-8")).substitute(
        title=escaped(story.title),
        font=FONT,
        light=light,
        dark=dark,
        drawing=framed(story, {shape: _timing(found, last) for shape, found in runs.items()}),
        steps="\n".join(map(_item, story.steps)),
        last=last,
        left_out=escaped(" ".join([*story.left_out, *story.not_drawn])),
    )


def _timing(runs: list[list[int]], last: int) -> str:
    """Where scripts cannot run, the last step shows."""
    if runs == [[0, last]]:
        return ""
    return f' data-steps="{runs}"' + ("" if runs[-1][1] == last else ' display="none"')


def _item(step: Step) -> str:
    rows = "".join(
        "<tr>" + "".join(f'<td class="{cell.style}">{escaped(cell.text)}</td>' for cell in row) + "</tr>"
        for row in step.table
    )
    table = f"<table>{rows}</table>" if rows else ""
    return f"<li><h2>{escaped(step.heading)}</h2><p>{escaped(step.text)}</p>{table}</li>"
