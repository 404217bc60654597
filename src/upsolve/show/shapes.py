"""The former name of graphics.py."""

from upsolve.show.graphics import Graphic as Shape
from upsolve.show.graphics import Point, box, label, line, path, text_width

__all__ = ["Point", "Shape", "box", "label", "line", "path", "text_width"]
