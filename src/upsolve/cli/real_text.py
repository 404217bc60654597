"""The command on real text: a line out for each line in, as they arrive."""

import json
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from types import SimpleNamespace
from typing import Any

from upsolve.cli.report import Report, tell
from upsolve.errors import InputError
from upsolve.formats.source import Source
from upsolve.problem.solution import Solution
from upsolve.segment.contest.format import story
from upsolve.segment.lexicon.ranking import check_count
from upsolve.segment.solver import Lexicon, Segmentation


def run(kind: str, settings: SimpleNamespace) -> Report | Iterable[str]:
    """`kind` is the option that names the dictionary."""
    if settings.best is not None:
        check_count(settings.best)
    if settings.file is None and settings.save:
        _lexicon(kind, settings)
        return []
    source = Source.open(settings.file, settings.encoding)  # before the dictionary, which may take a while
    lexicon = _lexicon(kind, settings)
    if settings.drawn:
        with source:
            return _first_line(lexicon, source, settings)
    return _stream(lexicon, source, settings)


def _first_line(lexicon: Lexicon, source: Source, settings: SimpleNamespace) -> Report:
    """One line is as much as can be explained or drawn."""
    lines = (line for block in _blocks(source) for line in block if line.strip())
    if (text := next(lines, None)) is None:
        raise InputError("has no text to explain or draw")
    notice = "only the first line of text is shown" if next(lines, None) else ""
    printed = _printed(lexicon, [text], settings).removesuffix("\n")
    fields = json.loads(printed.partition("\n")[0]) if settings.json else {"answer": printed}
    answer = fields.pop("answer")
    solution = Solution(answer=answer, fields=lambda: fields, story=lambda: story(lexicon, text))
    return Report(solution=solution, notice=notice)


def contest_best(entries: list[tuple[str, int]], text: str, settings: SimpleNamespace) -> list[str]:
    """For the contest's input, a line for each spelling: its cost and then its words."""
    found = Lexicon(entries).best(text, settings.best)
    if settings.json:
        return [_as_json(best) for best in found] or ['{"answer": -1, "pieces": null}\n']
    return [f"{best.cost} {' '.join(best.pieces)}\n" for best in found] or ["-1\n"]


def _lexicon(kind: str, settings: SimpleNamespace) -> Lexicon:
    given, unknown = getattr(settings, kind)[0], settings.unknown_cost
    if kind in ("model", "lexicon"):
        if unknown is not None:
            raise InputError(f"--unknown-cost cannot change what --{kind} gives")
        lexicon = Lexicon.from_model(given) if kind == "model" else Lexicon.load(given)
    elif kind == "language":
        lexicon = Lexicon.from_language(given, unknown_cost=unknown)
    else:
        lexicon = getattr(Lexicon, f"from_{kind}")(given, unknown_cost=unknown, encoding=settings.encoding)
    for path in settings.user or ():
        lexicon = lexicon.with_counts(path, encoding=settings.encoding)
    if settings.save:
        lexicon.save(settings.save)
        if lexicon.notice:
            tell(lexicon.notice)
    return lexicon


def _stream(lexicon: Lexicon, source: Source, settings: SimpleNamespace) -> Iterator[str]:
    with source:
        done = 0
        for lines in _blocks(source):
            try:
                yield _printed(lexicon, lines, settings, done)
            except InputError:  # go through the block again, to print what can be and name the line
                for number, line in enumerate(lines, done + 1):
                    try:
                        yield _printed(lexicon, [line], settings, number - 1)
                    except InputError as error:
                        raise source.error(error.cause, number) from None
            done += len(lines)


def _blocks(source: Source) -> Iterator[list[str]]:
    """The whole lines that have arrived, without their endings."""
    begun: list[str] = []
    for part in source.decoded():
        whole, newline, rest = part.rpartition("\n")
        if newline:
            yield "".join([*begun, whole, newline]).replace("\r\n", "\n").split("\n")[:-1]
            begun = []
        begun.append(rest)
    if last := "".join(begun):
        yield [last.removesuffix("\r")]


def _printed(lexicon: Lexicon, lines: list[str], settings: SimpleNamespace, done: int = 0) -> str:
    """The output for `lines`, which come after `done` others."""
    rows: list[Any]
    if settings.best is None and not settings.json:
        rows = (lexicon.encode_batch if settings.ids else lexicon.split_batch)(
            lines, threads=settings.threads
        )
    else:
        rows = []
        for number, line in enumerate(lines, done + 1):
            found = lexicon.best(line, settings.best) if settings.best else [lexicon.solve(line)]
            if not any(found):
                lexicon.split(line)  # raises, with the place
            for rank, best in enumerate(filter(None, found), 1):
                if settings.json:
                    rows.append(_as_json(best, **({"line": number, "rank": rank} if settings.best else {})))
                else:
                    rows.append(best.ids if settings.ids else best.pieces)
    if settings.json:
        return "".join(map(str, rows))
    if settings.ids:
        return "".join([" ".join(map(str, ids)) + "\n" for ids in rows])
    return "".join([" ".join(filterfalse(str.isspace, pieces)) + "\n" for pieces in rows])


def _as_json(best: Segmentation, **place: int) -> str:
    fields = {"answer": best.cost, "pieces": best.pieces, "ids": best.ids, "spans": best.spans}
    return json.dumps(fields | place, ensure_ascii=False) + "\n"
