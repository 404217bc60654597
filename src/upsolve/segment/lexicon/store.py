"""The file that a lexicon is saved in, and pickled as. docs/real-text.md gives the format."""

from __future__ import annotations

import json
import struct
import zlib
from contextlib import suppress

from upsolve.errors import InputError
from upsolve.formats.source import MAX_UNZIPPED, Source, is_zipped, path_name
from upsolve.runtime.memory import ITEM_SIZES, zeros
from upsolve.runtime.threads import pipeline, thread_count
from upsolve.segment.kernels.builder import rises_strictly
from upsolve.segment.lexicon.engine import Engine, by_rules
from upsolve.segment.lexicon.settings import Model, Settings, SpaceRules
from upsolve.segment.lexicon.words import Words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAGIC = b"\x89upsolve-lexicon"
VERSION = 2
_PREFIX = struct.Struct(
    "<16sIIQQ"
)  # the magic, the version, the CRC-32 and size of the rest, the header's size
_ALIGNMENT = 64


def parts(engine: Engine) -> list[Any]:
    """The file's bytes, in parts."""
    words = engine.words
    text = memoryview(words.text.encode(errors="surrogatepass"))
    arrays = engine.tables | {"text": text, "offsets": words.offsets, "costs": words.costs}
    listing = [[name, array.format, len(array)] for name, array in arrays.items()]
    bounds = {"longest": engine.automaton.longest, "steepest": engine.steepest}
    header = json.dumps({"settings": engine.settings, "arrays": listing} | bounds, default=vars).encode()
    body, size = [header], len(header)
    for array in arrays.values():
        body += bytes(-(_PREFIX.size + size) % _ALIGNMENT), array  # type: ignore[arg-type]
        size += len(body[-2]) + array.nbytes
    checksum = 0
    for part in body:
        checksum = zlib.crc32(part, checksum)
    return [_PREFIX.pack(MAGIC, VERSION, checksum, size, len(header)), *body]


def save(engine: Engine, path: Any) -> None:
    from upsolve.formats import files

    name, data = path_name(path), b"".join(parts(engine))
    if len(data) > MAX_UNZIPPED and is_zipped(name):
        raise InputError("this lexicon is too large to load from a zipped file", name)
    files.save(name, data)


def load(source: Any) -> Engine:
    if isinstance(source, bytes | bytearray | memoryview):
        data = zeros("B", memoryview(source).nbytes)  # a copy of our own, which cannot change once checked
        data[:] = memoryview(source).cast("B")
        return _checked(data)
    with Source.open(source) as file:
        return _checked(file.binary())


def _checked(data: memoryview) -> Engine:
    if not data or not MAGIC.startswith(data[: len(MAGIC)]):
        raise InputError("is not a lexicon that upsolve saved")
    if len(data) < _PREFIX.size:
        raise InputError("this lexicon is cut off")
    _, version, checksum, size, header_size = _PREFIX.unpack_from(data)
    if not 1 <= version <= VERSION:
        raise InputError(
            f"this lexicon has format version {version}, and this upsolve reads up to version {VERSION}"
        )
    if len(data) < _PREFIX.size + size:
        raise InputError(f"this lexicon is cut off: it has {len(data):,} of {_PREFIX.size + size:,} bytes")
    engines: list[Engine] = []

    def check_sum() -> None:
        if len(data) > _PREFIX.size + size or zlib.crc32(data[_PREFIX.size :]) != checksum:
            raise InputError("this lexicon is corrupt: its checksum does not match")

    def check_tables() -> None:
        with suppress(ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
            if _is_sound(engine := _unpacked(data, _PREFIX.size + header_size, version)):
                engines.append(engine)

    pipeline([check_sum, check_tables], lambda check: check(), threads=thread_count(None))
    if not engines:
        raise InputError("this lexicon is corrupt: its tables do not fit together")
    return engines[0]


def _unpacked(data: memoryview, at: int, version: int) -> Engine:
    header = json.loads(bytes(data[_PREFIX.size : at]))
    if version == 1:
        header = _from_version_1(header)
    arrays = {}
    for name, kind, count in header["arrays"]:
        start = at + -at % _ALIGNMENT
        at = start + count * ITEM_SIZES[kind]
        if not start <= at <= len(data):
            raise ValueError(name)
        arrays[name] = data[start:at].cast(kind)
    text = str(arrays.pop("text"), "utf-8", "surrogatepass")
    words = Words(text=text, offsets=arrays.pop("offsets"), costs=arrays.pop("costs"))
    return Engine(words, _settings(header["settings"]), arrays, header["longest"], header["steepest"])


def _from_version_1(header: dict[str, Any]) -> dict[str, Any]:
    """It kept the bounds among the settings, and one value of `joins` stood for all that a model does."""
    settings = header["settings"]
    bounds = {name: settings.pop(name) for name in ("longest", "steepest")}
    if settings["joins"] == "model":
        settings.update(joins="unknowns", ties="rounded", normalised_pieces=True)
    return header | bounds


def _settings(fields: dict[str, Any]) -> Settings:
    if model := fields.get("model"):
        ids = {name: tuple(model[name]) for name in ("control", "user_defined", "bytes")}
        spaces = {name: SpaceRules(**model[name]) for name in ("normalizer", "denormalizer")}
        fields["model"] = Model(**model | ids | spaces)
    return Settings(**fields)


def _is_sound(engine: Engine) -> bool:
    """A checksum stops accidents; this stops a file made to send a kernel out of bounds."""
    words, settings, model = engine.words, engine.settings, engine.settings.model
    count = len(words.costs)
    if not (
        words.costs.format in "qd"
        and len(words.offsets) == count + 1
        and (words.offsets[0], words.offsets[-1]) == (0, len(words.text))
        and rises_strictly(words.offsets)
        and engine.automaton.is_sound(count, engine.steepest, zeros("B", len(engine.tables["nodes"]) // 4))
        and by_rules(settings, engine.tables).is_sound()
        and (settings.joins == "unknowns") == settings.normalised_pieces == bool(model)
        and (settings.ties != "rounded" or (bool(model) and words.floating))
        and engine.tables["entries"][1] == (settings.unknown_cost is not None)
        and engine.tables["entries"][5] == 0
    ):
        return False
    if model:
        named = [model.unknown_id, *model.bytes, *model.control, *model.user_defined]
        if len(model.bytes) not in (0, 256) or not all(0 <= piece < count for piece in named):
            return False
    return engine.splitter is not None  # which checks the types of the rest
