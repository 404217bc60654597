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
        self.leftovers: set[str] | None = None  # the files that the last run left

    def fill(self, names: FileNames, input: bytes) -> None:
        """Leave nothing of the last run, and write the files that the program expects."""
        files = {**dict.fromkeys(names.inputs, input), **names.copies}
        if self.leftovers is None or not self.leftovers <= files.keys():
            shutil.rmtree(self.root, ignore_errors=True)
            os.makedirs(self.path, exist_ok=True)
        self.leftovers = None
        for name, content in files.items():
            path = os.path.join(self.path, name)
            try:
                if "/" in name:
                    os.makedirs(os.path.dirname(path), exist_ok=True)
                # Truncating on opening would make some file systems write to the disk on closing.
                with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
                    file.write(content)
                    file.truncate()
            except (FileExistsError, IsADirectoryError, NotADirectoryError):
                continue  # one string of the source names the folder of another
            os.utime(path, (0, 0))  # any later time shows that the program wrote to it

    def written(self) -> list[str]:
        """The files that the program made or changed, as paths from its folder."""
        try:
            with os.scandir(self.path) as listing:
                entries = list(listing)
            is_untouched = all(entry.is_file() and not entry.stat().st_mtime for entry in entries)
            if is_untouched and len(os.listdir(self.root)) == 1:
                self.leftovers = {entry.name for entry in entries}
                return []
            paths = [path for path in self.root.rglob("*") if path.is_file() and path.stat().st_mtime]
        except OSError:
            return []  # it has removed its own folder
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
