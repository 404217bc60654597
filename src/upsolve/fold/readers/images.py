"""Images as sheets: a pixel is a cell, and two match if they are equal in every channel."""

from __future__ import annotations

import io
import struct
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from upsolve.errors import InputError, need
from upsolve.fold.grid import Grid, check_size
from upsolve.fold.readers.cells import from_array
from upsolve.formats.source import Source, suffix_of
from upsolve.runtime.memory import require

MAX_PIXELS = 10**8
FORMATS = {".png": "PNG", ".gif": "GIF", ".bmp": "BMP"}
_TOO_LARGE = f"has more than {MAX_PIXELS:,} pixels, the limit for an image"


def read(source: Source) -> Any:
    """A loaded Pillow image."""
    pillow = need("PIL.Image", "images")
    data = io.BytesIO(source.binary())
    try:
        with warnings.catch_warnings(action="ignore"):
            image = pillow.open(data, formats=list(FORMATS.values()))
            if image.width * image.height > MAX_PIXELS:
                raise InputError(_TOO_LARGE)
            require(12 * image.width * image.height, "this image")
            if getattr(image, "is_animated", False):
                raise InputError("is an animation; save one frame of it")
            if image.format == "PNG" and data.getbuffer()[24] == 16 and not image.mode.startswith("I"):
                raise InputError("has 16 bits a channel, of which Pillow reads 8; give fold.solve an array")
            image.load()
    except pillow.UnidentifiedImageError:
        raise InputError(
            "is not a PNG, GIF or BMP image; a lossy one, such as JPEG, has no exact colours"
        ) from None
    except pillow.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError, IndexError) as error:
        raise InputError(f"is a damaged image: {error}") from None
    return image


def from_image(image: Any) -> Grid:
    """Colours are (red, green, blue, alpha) where there is a palette or any transparency."""
    height, width = image.height, image.width
    check_size(height, width)
    if image.mode == "P" or (image.mode in ("L", "1") and "transparency" in image.info):
        return _from_palette(image)
    if image.mode == "PA" or (image.mode == "RGB" and "transparency" in image.info):
        image = image.convert("RGBA")
    if image.mode not in ("L", "RGB", "RGBA"):
        import numpy

        return from_array(numpy.asarray(image))
    cell = len(image.mode)
    data, channels = memoryview(image.tobytes()), (cell,) if cell > 1 else ()
    return Grid(
        height=height,
        width=width,
        data=data,
        stride=width * cell,
        cell=cell,
        dtype="uint8",
        channels=channels,
    )


def _from_palette(image: Any) -> Grid:
    """A palette may hold a colour twice, so each pixel becomes the first entry with its colour."""
    image = image.convert("L") if image.mode == "1" else image
    entries = image.crop((0, 0, 256, 1))
    entries.frombytes(bytes(range(256)))
    palette = tuple(zip(*[iter(entries.convert("RGBA").tobytes())] * 4, strict=True))
    data = memoryview(image.tobytes().translate(bytes(map(palette.index, palette))))
    return Grid(height=image.height, width=image.width, data=data, stride=image.width, palette=palette)


def cropped(image: Any, rectangle: Sequence[int], path: str) -> bytes:
    """The file for a part of an image, in the format that `path` names, unless that would change a colour."""
    if (kind := FORMATS.get(suffix_of(path))) is None:
        raise InputError("is to be an image, so its name should end in .png, .gif or .bmp", path)
    top, left, height, width = rectangle
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        part = image.crop((left, top, left + width, top + height))
        try:
            part.save(file, kind, **({"optimize": False} if kind == "GIF" else {}))
            saved = part if kind == "PNG" else sys.modules["PIL.Image"].open(file)
            exact = saved is part or (not part.mode.startswith("I") and _colours(saved) == _colours(part))
        except (OSError, ValueError, TypeError, struct.error):
            exact = False
    if not exact:
        raise InputError(f"as {kind} would not hold these pixels exactly; write a .png", path)
    return file.getvalue()


def _colours(image: Any) -> bytes:
    return bytes(image.convert("RGBA").tobytes())
