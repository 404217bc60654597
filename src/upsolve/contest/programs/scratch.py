"""The scratch folder in which a program's file input and output work without touching the user's files."""

import os
import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

_STRING = re.compile(r"""(?=["']([\w./-]{1,80})["'])""")
_FILE_NAME = re.compile(r"(\.\./|\./)?([\w-]+/)*([\w-][\w.-]*\.[A-Za-z]\w{0,4}|in|input\d?|data)")
_INPUT_SUFFIX = re.compile(r"(?i)\.(in|inp|dat|txt)")
_OUTPUT = re.compile(r"(?i)(?<![a-z])(out|output|ans|answer|res|result|sol|ok)(?![a-z])")
_LOG = re.compile(r"(?i)(?<![a-z])(log|debug|dbg|err|error|errors|trace)(?![a-z])")
_CODE = re.compile(r"(?i).*\.(h|hpp|c|cpp|py|java)")
_MAX_NAMES = 40
_MAX_COPIED = 1 << 26


class FileNames:
    """The files that a program finds in its folder: `inputs` hold the case, and `copies` the user's data.

    `writes` says whether a file that it writes can be its output.
    """

    def __init__(
        self, inputs: Iterable[str] = (), copies: Mapping[str, bytes] | None = None, writes: bool = False
    ) -> None:
        self.inputs, self.copies, self.writes = frozenset(inputs), copies or {}, writes

    def learn_from(self, written: Iterable[str]) -> None:
        """A name that a macro builds is not in the source, but NAME.out shows that NAME.in was wanted."""
        stems = [name[:-4] for name in written if name.lower().endswith((".out", ".ans"))]
        if len(self.inputs) < 2 * _MAX_NAMES:
            self.inputs |= {stem + suffix for stem in stems for suffix in (".in", ".inp")}


def input_names(code: str) -> list[str]:
    """The files that source code may read, going by its strings."""
    strings = list(dict.fromkeys(_STRING.findall(code)))
    suffixes = [string for string in strings if _INPUT_SUFFIX.fullmatch(string)]
    suffixes += re.findall(r"""(?:\}|%s)(\.inp?)["']""", code)
    joined = [string + suffix for string in strings if "." not in string for suffix in suffixes]
    names = [name for name in strings + joined if _FILE_NAME.fullmatch(name) and not _CODE.fullmatch(name)]
    return [name for name in names if _is_input(name)][:_MAX_NAMES]


def _is_input(name: str) -> bool:
    return name.lower().endswith((".in", ".inp")) or not (_OUTPUT.search(name) or _LOG.search(name))


def copies_of(names: Iterable[str]) -> dict[str, bytes]:
    """Those of the files that the caller's folder has."""
    found = [name for name in names if os.path.isfile(name) and os.path.getsize(name) <= _MAX_COPIED]
    return {name: Path(name).read_bytes() for name in found}


class ScratchFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.path = os.fspath(root / "work")  # so that ../input.txt is inside too
        self.is_empty = False

    def fill(self, names: FileNames, input: bytes) -> None:
        """Leave nothing of the last run, and write the files that the program expects."""
        if not self.is_empty:
            shutil.rmtree(self.root, ignore_errors=True)
            os.makedirs(self.path, exist_ok=True)
        self.is_empty = False
        for name, content in {**dict.fromkeys(names.inputs, input), **names.copies}.items():
            path = Path(self.path, name)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            except (FileExistsError, IsADirectoryError, NotADirectoryError):
                continue  # one string of the source names the folder of another
            os.utime(path, (0, 0))  # any later time shows that the program wrote to it

    def written(self) -> list[str]:
        """The files that the program made or changed, as paths from its folder."""
        try:
            self.is_empty = not os.listdir(self.path) and len(os.listdir(self.root)) == 1
        except OSError:
            return []
        if self.is_empty:
            return []
        paths = [path for path in self.root.rglob("*") if path.is_file() and path.stat().st_mtime]
        return sorted(os.path.relpath(path, self.path) for path in paths)

    def output(self, written: list[str], printed: bytes, most: int) -> bytes:
        """A file that is named like an output; or else what was printed; or else any file but a log."""
        names = [name for name in written if not _LOG.search(name) or not printed.strip()]
        names = [name for name in names if os.path.getsize(os.path.join(self.path, name))]
        names.sort(key=lambda name: (bool(_LOG.search(name)), not _OUTPUT.search(name)))
        if not names or (printed.strip() and not _OUTPUT.search(names[0])):
            return printed
        with open(os.path.join(self.path, names[0]), "rb") as file:
            return file.read(min(most, os.fstat(file.fileno()).st_size))
