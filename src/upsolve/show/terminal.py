"""A story as text, coloured where a terminal wants that."""

import os
import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from upsolve.show.escaping import visible_unmarked
from upsolve.show.story import Story, StyledText, TextGrid
from upsolve.show.theme import STYLES, ink_on

WIDTH = 88


class Writer:
    """Makes lines for standard output if `terminal`, and otherwise plain ones."""

    def __init__(self, terminal: bool = False) -> None:
        self.console = Console(force_jupyter=False)
        self.room = self.console.width if terminal and self.console.is_terminal else sys.maxsize
        self.width = min(WIDTH, self.room)
        self.coloured = terminal and not os.environ.get("NO_COLOR")

    def _line(self, text: Text) -> str:
        if not self.coloured:
            return text.plain.rstrip() + "\n"
        with self.console.capture() as capture:
            self.console.print(text, soft_wrap=True)
        return capture.get().rstrip(" \n") + "\n"

    def paragraph(self, words: str, style: str = "ink", indent: int = 0) -> str:
        text = Text(visible_unmarked(words), STYLES[style].terminal)
        lines = text.wrap(self.console, max(20, self.width - indent)) if words else ()
        return "".join(" " * indent + self._line(line) for line in lines)

    def listing(self, code: Sequence[str]) -> str:
        lines = (Text.assemble((f"{number:4}  ", "dim"), line) for number, line in enumerate(code, 1))
        return "".join(map(self._line, lines))

    def grid(self, rows: TextGrid, gap: int = 1) -> str:
        """Columns are aligned to the right. Those that a terminal has no room for follow below."""
        columns = zip_longest(*rows, fillvalue=StyledText(""))
        widths = [max(cell_len(visible_unmarked(cell.text)) for cell in column) for column in columns]
        fitting = max(2, bisect_right([*accumulate(width + gap for width in widths)], self.room - 4))
        if fitting < len(widths):
            labels = 0 if rows[0][0].text else 1  # an empty corner heads a column of row labels
            rest = [[*row[:labels], *row[fitting:]] for row in rows]
            return self.grid([row[:fitting] for row in rows], gap) + "\n" + self.grid(rest, gap)
        lines = []
        for row in rows:
            line = Text("    ")
            for cell, width in zip(row, widths, strict=False):
                text, style = visible_unmarked(cell.text), STYLES[cell.style or "ink"].terminal
                if cell.colour:
                    style = f"{ink_on(cell.colour)} on {cell.colour}"
                line.append(" " * (width - cell_len(text)) + text + " " * gap, style)
            lines.append(self._line(line))
        return "".join(lines)


def as_text(story: Story, terminal: bool = False) -> str:
    return "\n".join(_blocks(story, Writer(terminal)))


def _blocks(story: Story, writer: Writer) -> Iterator[str]:
    yield writer.paragraph(story.title, "strong")
    if story.code:
        yield writer.listing(story.code)
    for step in story.steps:
        words = writer.paragraph(step.heading, "strong")
        if step.line:
            words += writer.paragraph(f"line {step.line}: {story.code[step.line - 1].strip()}", "soft", 2)
        words += writer.paragraph(step.text, indent=2)
        yield words + writer.grid(step.table, gap=3) + writer.grid(step.grid)
    if story.left_out:
        yield writer.paragraph(" ".join(story.left_out), "soft")
