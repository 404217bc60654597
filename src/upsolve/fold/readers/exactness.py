"""Knows an image whose pixels, as Pillow gives them, are not the exact colours of one picture."""

from contextlib import suppress
from typing import Any

MAX_PIXELS = 10**8
TOO_LARGE = f"has more than {MAX_PIXELS:,} pixels, the limit for an image"
LOSSY = (
    "is compressed with loss, so it has no exact colours; use the PNG or other original that it was made from"
)

_LOSSY_FORMATS = ("JPEG", "MPO", "AVIF", "HEIF")
_LOSSY_TIFF = ("jpeg", "tiff_jpeg", "webp")
_BITS_PER_SAMPLE, _SAMPLES_PER_PIXEL = 258, 277  # TIFF's tags


def fault(image: Any) -> str | None:
    """What is wrong, to follow the image's name. An image that was made in memory has no file to doubt."""
    if image.width * image.height > MAX_PIXELS:
        return TOO_LARGE
    if image.format in _LOSSY_FORMATS or (image.format == "WEBP" and _is_lossy_webp(image)):
        return LOSSY
    if image.format == "TIFF" and image.info.get("compression") in _LOSSY_TIFF:
        return LOSSY
    if getattr(image, "is_animated", False):
        several = "has several pages" if image.format == "TIFF" else "is an animation"
        return f"{several}; save one frame of it"
    read = 32 if image.mode.startswith(("I", "F")) else 8
    if (bits := _bits_stored(image)) > read:
        return f"has {bits} bits a channel, of which Pillow reads {read}; give fold.solve an array"
    if image.format == "TIFF" and image.tag_v2.get(_SAMPLES_PER_PIXEL, 1) > len(image.getbands()):
        return "has more channels than Pillow reads; give fold.solve an array"
    return None


def _bits_stored(image: Any) -> int:
    """In each channel of the file; 8 stands for any number up to 8, and for not knowing."""
    if image.format == "TIFF":
        return int(max(image.tag_v2.get(_BITS_PER_SAMPLE, (8,))))
    if image.format == "PNG":
        return 16 if _stored(image, 24, 1) == b"\x10" else 8
    if image.format == "SGI":
        return 16 if _stored(image, 3, 1) == b"\x02" else 8
    if image.format == "PPM" and image.mode == "RGB":
        lines = _stored(image, 0, 4096).splitlines()
        header = b" ".join(line.partition(b"#")[0] for line in lines).split()
        return 16 if len(header) > 3 and header[3].isdigit() and int(header[3][:6]) > 255 else 8
    return 8


def _is_lossy_webp(image: Any) -> bool:
    """Its pixels are in a chunk called `VP8 ` or, without loss, `VP8L`. Others may come first."""
    at = 12
    while _stored(image, 0, 4) == b"RIFF" and len(chunk := _stored(image, at, 8)) == 8:
        if chunk.startswith((b"VP8 ", b"VP8L", b"ANMF")):
            return chunk.startswith(b"VP8 ")
        size = int.from_bytes(chunk[4:], "little")
        at += 8 + size + size % 2
    return False


def _stored(image: Any, start: int, size: int) -> bytes:
    """Bytes of the image's file, if that can still be read. Pillow keeps no record of these facts."""
    # Loading drops `fp`, and closes a file that Pillow opened itself. A PNG keeps a caller's file as `_fp`.
    file: Any = getattr(image, "fp", None) or vars(image).get("_fp")
    with suppress(OSError, ValueError, AttributeError):
        position = file.tell()
        file.seek(start)
        data = bytes(file.read(size))
        file.seek(position)
        return data
    with suppress(OSError), open(getattr(image, "filename", ""), "rb") as file:
        file.seek(start)
        return bytes(file.read(size))
    return b""
