"""Images as sheets: two pixels match if they are equal in every channel, or both fully transparent."""

import io
import struct
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from upsolve.errors import InputError, need
from upsolve.fold.grid import Grid, changed, check_size
from upsolve.fold.kernels.pixels import clear_transparent
from upsolve.fold.readers import exactness
from upsolve.fold.readers.cells import from_array
from upsolve.formats.source import Source, suffix_of
from upsolve.runtime.memory import require, zeros

FORMATS = {".png": "PNG", ".gif": "GIF", ".bmp": "BMP", ".webp": "WEBP", ".tif": "TIFF", ".tiff": "TIFF"}
_SAVING: dict[str, dict[str, Any]] = {"GIF": {"optimize": False}, "WEBP": {"lossless": True, "exact": True}}
_BAND = 1 << 17  # bytes


def read(source: Source) -> Any:
    """A loaded Pillow image."""
    pillow = need("PIL.Image", "images")
    data = source.read_bytes(text=False)
    if data[:3] == b"\xff\xd8\xff":  # JPEG
        raise InputError(exactness.LOSSY)
    # Pillow imports every format if it is asked for one that it has not imported, so the usual ones go first.
    with warnings.catch_warnings(action="ignore"), _decoding(""):
        try:
            image = pillow.open(io.BytesIO(data), formats=list(FORMATS.values()))
        except pillow.UnidentifiedImageError:
            raise InputError("is not a PNG, GIF, BMP, WebP or TIFF image that Pillow can read") from None
        except pillow.DecompressionBombError:
            raise InputError(exactness.TOO_LARGE) from None
        _load(image, "")
    return image


@contextmanager
def _decoding(subject: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (
        OSError,
        SyntaxError,
        ValueError,
        EOFError,
        IndexError,
        TypeError,
        KeyError,
        struct.error,
    ) as error:
        raise InputError(f"{subject}is damaged: {error}") from None


def _load(image: Any, subject: str) -> None:
    if fault := exactness.fault(image):
        raise InputError(subject + fault)
    require(12 * image.width * image.height, "this image")
    image.load()


def from_image(image: Any) -> Grid:
    """Colours are (red, green, blue, alpha) where there is a palette or a transparent colour.

    Every fully transparent pixel has 0 in each channel.
    """
    with _decoding("the image "):
        _load(image, "the image ")
    size, mode = image.size, image.mode
    check_size(image.height, image.width)
    grid = _pixels(image)
    if (size, mode) != (image.size, image.mode) or size != (grid.width, grid.height):
        raise changed()
    return grid


def _pixels(image: Any) -> Grid:
    if image.mode == "P" or (image.mode in ("L", "1") and "transparency" in image.info):
        return _from_palette(image)
    if image.mode == "PA" or (image.mode == "RGB" and "transparency" in image.info):
        image = image.convert("RGBA")
    if image.mode not in ("L", "LA", "RGB", "RGBA"):
        import numpy

        return from_array(numpy.asarray(image))
    (width, height), cell = image.size, len(image.mode)
    return Grid(
        height=height,
        width=width,
        data=_channels(image, width, height, cell),
        stride=width * cell,
        cell=cell,
        dtype="uint8",
        channels=(cell,) if cell > 1 else (),
    )


def _channels(image: Any, width: int, height: int, cell: int) -> memoryview:
    """A band of rows at a time, which stays in the cache through Pillow's several copies."""
    data, rows = zeros("B", height * width * cell), max(1, _BAND // (width * cell))
    for top in range(0, height, rows):
        bottom = min(top + rows, height)
        band, pixels = (
            data[top * width * cell : bottom * width * cell],
            image.crop((0, top, width, bottom)).tobytes(),
        )
        if len(pixels) != len(band):
            raise changed()
        band[:] = pixels
        if cell in (2, 4):
            clear_transparent(band, cell == 4)
    return data


def _from_palette(image: Any) -> Grid:
    """A palette may hold a colour twice, so each pixel becomes the first entry with its colour."""
    image = image.convert("L") if image.mode == "1" else image
    entries = image.crop((0, 0, 256, 1))
    entries.frombytes(bytes(range(256)))
    colours = entries.convert("RGBA").tobytes()
    palette = tuple(
        tuple(colours[at : at + 4]) if colours[at + 3] else (0, 0, 0, 0) for at in range(0, 1024, 4)
    )
    data = memoryview(image.tobytes().translate(bytes(map(palette.index, palette))))
    return Grid(height=image.height, width=image.width, data=data, stride=image.width, palette=palette)


def cropped(image: Any, rectangle: Sequence[int], path: str) -> bytes:
    """The file for a part of an image, in the format that `path` names, unless that would change a colour."""
    if (kind := FORMATS.get(suffix_of(path))) is None:
        raise InputError("is to be an image, so its name should end in .png, .gif, .bmp, .webp or .tif", path)
    top, left, height, width = rectangle
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        part = image.crop((left, top, left + width, top + height))
        try:
            part.save(file, kind, **_SAVING.get(kind, {}))
            exact = _are_alike(need("PIL.Image", "images").open(file), part)
        except (OSError, ValueError, TypeError, struct.error):
            exact = False
    if not exact:
        better = ".tif" if kind == "PNG" or image.mode in ("CMYK", "I", "F", "LAB") else ".png"
        raise InputError(f"as {kind} would not hold these pixels exactly; write a {better}", path)
    return file.getvalue()


def _are_alike(one: Any, other: Any) -> bool:
    if {one.mode, other.mode} <= {"1", "L", "LA", "P", "PA", "RGB", "RGBA"}:
        return _pixels(one.convert("RGBA")).data.tobytes() == _pixels(other.convert("RGBA")).data.tobytes()
    import numpy

    return one.mode[0] == other.mode[0] and numpy.array_equal(one, other)
