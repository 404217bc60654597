"""Writes files whole or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from upsolve.errors import InputError
from upsolve.formats.source import is_zipped

Path = str | os.PathLike[str]


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends without an error."""
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".upsolve-{os.urandom(6).hex()}")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device cannot be replaced
            with open(path, "wb") as file:
                yield file
            return
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            yield file
        os.replace(draft, target)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", os.fspath(path)) from None
    finally:
        with suppress(OSError):
            os.unlink(draft)


def save(path: Path, data: bytes) -> None:
    """Write a whole file, zipped if its name ends in .gz."""
    if is_zipped(os.fspath(path)):
        import gzip

        data = gzip.compress(data, compresslevel=4, mtime=0)
    with replacing(path) as file:
        file.write(data)


def check_outputs(outputs: list[Path], inputs: list[Path | int]) -> None:
    """Refuse, before any work, outputs that have no folder or would overwrite an input or each other."""
    for index, output in enumerate(outputs):
        if not os.path.isdir(os.path.dirname(os.path.realpath(output))):
            raise InputError("cannot be written: its folder does not exist", os.fspath(output))
        if os.path.isfile(output) and any(_same_file(output, other) for other in inputs):
            raise InputError("is an input, and would be overwritten; choose another name", os.fspath(output))
        if any(os.path.realpath(output) == os.path.realpath(other) for other in outputs[:index]):
            raise InputError("is named for two outputs", os.fspath(output))


def _same_file(one: Path, other: Path | int) -> bool:
    return os.path.exists(other) and os.path.samefile(one, other)
