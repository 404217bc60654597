"""Reads words and their numbers, from files as people keep them or from Python data."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from upsolve.errors import InputError, quote
from upsolve.formats.source import Source
from upsolve.segment.kernels.wordlist import read_lines

if TYPE_CHECKING:
    from upsolve.formats.tables import Table

Columns = tuple[list[str], list[Any]]

_BLANKS = " \t\r"  # a word may hold or be any other space
_COUNT_FIRST = re.compile(r"^[ \t]*(\d+)[ \t]+([^\r\n]+)", re.MULTILINE)
_SEPARATED = re.compile(r'[^\s,;] *[,;] *"?[-\d]|^"[^"\t]+"\t', re.MULTILINE)  # or quoted, as in a table
_TAGS = frozenset({"n", "nr", "ns", "nt", "nz", "v", "vn", "x", "eng"})  # jieba's for names in ASCII
_WORD_HEADERS = frozenset(
    {"word", "words", "term", "token", "piece", "text", "lemma", "ngram", "phrase", "词"}
)
_NUMBER_HEADERS = {
    "cost": frozenset({"cost", "costs", "price", "weight"}),
    "count": frozenset({"count", "counts", "frequency", "freq", "occurrences", "n", "词频"}),
}


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def pairs(entries: Any, bare_words: bool = False) -> Columns:
    """The words and numbers of a mapping or of pairs. With `bare_words`, a word alone has None."""
    _refuse_open_file(entries)
    if hasattr(entries, "items"):
        entries = entries.items()
    if isinstance(entries, str | bytes) or not hasattr(entries, "__iter__"):
        raise InputError(f"a dictionary is a mapping or (word, number) pairs, not {quote(entries)}")
    words: list[str] = []
    numbers = []
    for entry in entries:
        try:
            word, number = (entry, None) if bare_words and isinstance(entry, str) else _not_text(entry)
        except (TypeError, ValueError):
            raise InputError(f"entry {len(words)} is {quote(entry)}, not a (word, number) pair") from None
        words.append(word)
        numbers.append(number)
    return words, numbers


def _refuse_open_file(source: object) -> None:
    if hasattr(source, "readline"):
        raise InputError("pass the dictionary's path, not an open file")


def _not_text(entry: Any) -> Any:
    return None if isinstance(entry, str) else entry


def numbered_words(source: Any, name: str, encoding: str | None, optional: bool = False) -> Columns:
    """The words and each one's `name`, "cost" or "count". If that is `optional`, it may be None."""
    if not is_path(source):
        words, numbers = pairs(source, optional)
        for word, number in zip(words, numbers, strict=True) if name == "count" else ():
            if not (optional and number is None) and (fault := _fault(number, name)):
                raise InputError(f"the count of {quote(word)} {fault}")
        return words, numbers
    with Source.open(source, encoding) as file:
        words, numbers = _from_text(file, file.text(), name, optional)
        if not words and not optional:
            raise InputError(f"has no words: each line should be `word {name}`")
        return words, numbers


def ranked_words(source: Any, encoding: str | None) -> list[str]:
    if not is_path(source):
        _refuse_open_file(source)
        if isinstance(source, set | frozenset | bytes | Mapping) or not hasattr(source, "__iter__"):
            raise InputError(f"a ranked list is words in order, commonest first, not {quote(source)}")
        return list(source)
    with Source.open(source, encoding) as file:
        words = [line for _, line in _lines(file.text())]
        if not words:
            raise InputError("has no words: each line should be one, the commonest first")
        if all(map(_has_number_field, words[len(words) > 2 :])):  # the first may be a header
            raise InputError("every line has a number in it: a ranked list is the words alone, unlike counts")
        return words


def _has_number_field(line: str) -> bool:
    fields = re.split(r"[\s,;]+", line)
    return len(fields) > 1 and any(_number(field) is not None for field in fields)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n" if "\n" in text else "\r"), 1):
        if line := line.strip(_BLANKS):
            yield number, line


def _from_lines(text: str, name: str, optional: bool) -> Columns:
    """`word number`, where the word may hold spaces; a count may have a tag after it, or come first."""
    text = text if "\n" in text else text.replace("\r", "\n")
    tagged = name == "count"
    if tagged and not optional and _counts_come_first(text):
        text = _COUNT_FIRST.sub(r"\2 \1", text)
    first_line = 1 + text.count("\n", 0, len(text) - len(text.lstrip()))

    def read_unusual(line: str, line_number: int) -> tuple[str, float | None] | None:
        if line_number == first_line and _is_header(line.split(), name):
            return None
        word, last = _last_field(line)
        if tagged and word and last.isascii() and last.isalpha() and _number(last) is None:
            if _last_field(word)[0] and _number(_last_field(word)[1]) is not None:
                word, last = _last_field(word)
            elif optional and last.islower() and (last in _TAGS or not word.isascii()):
                return word, None  # a tag with no count; an English phrase keeps its last word
        number = _number(last) if word else None
        if number is None or (optional and last.isalpha()):
            if optional:
                return line, None
            raise InputError(f"{quote(line)} should be a word and then its {name}", line=line_number)
        if fault := _fault(number, name):
            raise InputError(f"the {name} of {quote(word)} {fault}", line=line_number)
        return word, number

    return read_lines(text, tagged, read_unusual)


def _last_field(line: str) -> tuple[str, str]:
    cut = max(line.rfind(" "), line.rfind("\t")) + 1
    return line[:cut].rstrip(_BLANKS), line[cut:]


def _counts_come_first(text: str) -> bool:
    """As `uniq -c` writes them: every line starts with a number, and some have no other."""
    return all(_COUNT_FIRST.match(line) for _, line in _lines(text[:4096].rpartition("\n")[0])) and (
        all(_COUNT_FIRST.match(line) for _, line in _lines(text))
        and not all(any(_number(part) is not None for part in line.split()[1:]) for _, line in _lines(text))
    )


def _is_header(cells: list[str], name: str) -> bool:
    names = {cell.strip().casefold() for cell in cells}
    return bool(names & _WORD_HEADERS and names & _NUMBER_HEADERS[name]) and not any(
        map(str.isdecimal, names)
    )


def _number(text: str) -> float | None:
    if "_" in text or len(text) > 400:
        return None
    try:
        return int(text) if text.lstrip("+-").isdecimal() else float(text)
    except ValueError:
        return None


def _fault(number: Any, name: str) -> str | None:
    try:
        if number != number:
            return "is NaN"
        if name == "count" and not 0 <= number < math.inf:
            return f"is {quote(number)}, but must be finite and not negative"
        if number != math.inf and not (
            abs(number) < 2**61 if isinstance(number, int) else math.fabs(number) < 1e300
        ):
            return f"is {quote(number)}, which is too large"
    except (TypeError, ValueError):
        return f"is {quote(number)}, not a number"
    return None


def _from_text(file: Source, text: str, name: str, optional: bool) -> Columns:
    """A table, whatever its file is called, or else lines."""
    named = file.suffix in (".csv", ".tsv")
    if named or _SEPARATED.search(text, 0, 1 << 12):
        table = _as_table(file, text, name)
        quoted = table.separator == "\t" and text.count('"', 0, 1 << 12) >= text.count("\n", 0, 1 << 12)
        chosen = (table.separator in ",;" or quoted) and _find_columns(table, name)
        if named or (chosen and (table.header or chosen == [0, 1])):
            return _from_table(table, name, optional)
    try:
        words, numbers = _from_lines(text, name, optional)
        if "\t" in text and (split := next((word for word in words if "\t" in word), None)):
            line = 1 + text.count("\n", 0, text.find(split))
            raise InputError(
                f"{quote(split)} is several columns: add a header with `word` and `{name}`", line=line
            )
        return words, numbers
    except InputError:
        table = _as_table(file, text, name)  # a title or a decimal comma may have been in the way
        decimal_comma = table.width == 2 and any("," in row[-1] for row in table.sample)
        if (table.header or decimal_comma or table.separator == "\t") and _find_columns(table, name):
            return _from_table(table, name, optional)
        raise


def _as_table(file: Source, text: str, name: str) -> Table:
    from upsolve.formats.tables import Table

    return Table(file, text.encode(), lambda row, below, on_top: _is_header(row, name), comments=False)


def _find_columns(table: Table, name: str) -> list[int] | None:
    """The words' and the numbers'. Without known headings, they must be the only ones that could be."""
    from upsolve.formats.tables import is_number

    if table.header:
        headings = [heading.casefold() for heading in table.header]
        kinds = _WORD_HEADERS, _NUMBER_HEADERS[name]
        # Beside `word`, a column called `text` or `lemma` is something else.
        found = [
            [headings.index(usual)]
            if usual in headings
            else [at for at, h in enumerate(headings) if h in kind]
            for usual, kind in zip(("word", name), kinds, strict=True)
        ]
        return found[0] + found[1] if len(found[0]) == len(found[1]) == 1 else None
    rows = [row for row in table.sample if len(row) >= table.width]
    rows = rows[len(rows) > 1 :]
    numeric = [at for at in range(table.width) if 2 * sum(is_number(row[at]) for row in rows) > len(rows)]
    if table.width == 2 and numeric:
        return [1 - numeric[-1], numeric[-1]]
    return [0, 1] if numeric == [1] else None


def _from_table(table: Table, name: str, optional: bool) -> Columns:
    from upsolve.formats.tables import as_list, is_number

    if not table.sample:
        return [], []
    if optional and table.width == 1:
        return (words := as_list(table.columns([0])[0])), [None] * len(words)
    if not (chosen := _find_columns(table, name)):
        raise InputError(
            f"needs two columns, a word and its {name}, or else a header with `word` and `{name}`"
        )
    if not table.header and len(table.sample) > 1:
        heading = (table.sample[0] + [""] * table.width)[chosen[1]]
        if heading[:1].isalpha() and not is_number(heading) and _number(heading) is None:
            table.take_header()
    words, cells = map(as_list, table.columns(chosen))
    if not all(words):
        raise InputError("the word is missing", line=table.line_of(words.index("")))
    exact = table.numbers([cell or "0" for cell in cells] if optional else cells, name, whole=name == "count")
    numbers: list[Any] = [number if isinstance(number, int) else float(number) for number in exact]
    if not 0 <= min(numbers) <= max(numbers) < 2**61:
        for row, number in enumerate(numbers):
            if fault := _fault(number, name):
                raise InputError(f"the {name} of {quote(words[row])} {fault}", line=table.line_of(row))
    if optional:
        numbers = [number if cell else None for number, cell in zip(numbers, cells, strict=True)]
    return words, numbers
