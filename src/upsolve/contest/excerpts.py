"""Shows a little of a text that may be huge, binary, or full of terminal codes."""

from upsolve.errors import counted
from upsolve.show.escaping import visible

LINES, WIDTH = 30, 110


def is_short(text: bytes) -> bool:
    return len(text) <= LINES * WIDTH and text.count(b"\n") <= LINES


def excerpt(text: bytes, width: int = WIDTH, tail: bool = False) -> str:
    """Indented: all of a short text, and otherwise its first few lines, or with `tail` its last."""
    short, text = is_short(text), text.rstrip()
    if short:
        lines, width = text.split(b"\n"), len(text)
    else:
        lines = text.rsplit(b"\n", 8)[-8:] if tail else text.split(b"\n", 8)[:8]
    shown = [_clipped(line, width) for line in lines]
    if not short and tail:
        shown.insert(0, "...")
    elif not short:
        lines_in_all = counted(text.count(b"\n") + 1, "line")
        shown.append(f"... ({lines_in_all} and {len(text) + 1:,} bytes in all)")
    return "\n".join(f"    {line}" for line in (shown if text else ["(nothing)"]))


def one_line(text: bytes, width: int) -> str:
    """The start of a text, with a slash for each line break."""
    return _clipped(b" / ".join(text.strip()[: 2 * width + 2].splitlines()), width)


def _clipped(line: bytes, width: int) -> str:
    shown = visible(line[:width].decode(errors="replace").rstrip("\r"), "\t")
    return f"{shown}..." if len(line) > width else shown
