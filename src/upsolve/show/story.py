"""The description of a solution, from which its text, picture and page are all made.

Every string here is plain text. A renderer passes it through `visible`, and then quotes it for its medium.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from upsolve.errors import quote
from upsolve.show.shapes import Shape


class Cell(NamedTuple):
    text: str
    style: str = ""  # see theme.py
    colour: str = ""  # a background, as #rrggbb


Rows = Sequence[Sequence[Cell]]


class Step(NamedTuple):
    heading: str
    text: str
    draw: Callable[[], Iterable[Shape]]  # the whole drawing at this step; text alone never calls it
    table: Rows = ()  # its first row is the header
    grid: Rows = ()  # what stands for the drawing in a terminal


class Story(NamedTuple):
    title: str
    steps: Sequence[Step]  # the last one's drawing is the picture
    legend: Sequence[tuple[str, str]]  # a style, and what it marks
    left_out: Sequence[str] = ()  # sentences that hold for the text and the drawing
    not_drawn: Sequence[str] = ()  # and for the drawing alone


def short(value: object, most: int = 24) -> str:
    """A user's word, name or number, cut in the middle if it is long."""
    text = quote(value) if isinstance(value, int) else str(value)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"


def listed(items: Iterable[object], most: int = 12) -> str:
    """As in "1, 2 and 3". Only the items that are shown are taken."""
    words = [str(item) for item in islice(items, most + 1)]
    if len(words) > most:
        words[-1] = "more"
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
