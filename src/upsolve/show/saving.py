"""Writes a story to a file."""

import os

from upsolve.errors import InputError
from upsolve.formats.files import Path, replacing
from upsolve.show.page import as_page
from upsolve.show.story import Story
from upsolve.show.svg import as_svg

_FORMATS = {".svg": as_svg, ".html": as_page, ".htm": as_page}


def check_name(path: Path) -> str:
    """The ending of a picture's name, if it is a known one."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in _FORMATS:
        raise InputError("a picture's name must end in .svg or .html", os.fspath(path))
    return suffix


def save(story: Story, path: Path) -> None:
    """Write the picture or the page, as the name's ending says."""
    content = _FORMATS[check_name(path)](story)
    with replacing(path) as file:
        file.write(content.encode())
