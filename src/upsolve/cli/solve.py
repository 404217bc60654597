"""`upsolve fold|game|cycles|segment`."""

from __future__ import annotations

import sys
from types import SimpleNamespace

from upsolve.cli import tell
from upsolve.errors import InputError
from upsolve.parallel import thread_count
from upsolve.problem import PROBLEMS, Option, Problem, Report
from upsolve.result import story_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from upsolve.problem import Text
    from upsolve.show import Story

COMMON = (
    Option("file", "the input (default: standard input)", role="input", nargs="?", metavar="FILE"),
    Option("--witness", "print the solution after the answer", action="store_true"),
    Option("--json", "print the answer and the solution as one JSON object", action="store_true"),
    Option("--explain", "walk through the solution after the answer", action="store_true"),
    Option("--picture", "draw it: OUT.svg, or OUT.html to step through", role="output", metavar="OUT"),
    Option("--encoding", "the encoding of text files (default: UTF-8)", metavar="NAME"),
    Option("--threads", "default: UPSOLVE_THREADS, or all usable cores", type=int, metavar="N"),
)


def main(name: str, arguments: list[str]) -> int:
    problem = Problem(name)
    settings = _settings(problem, arguments)
    report = problem.command.run(settings)
    if not isinstance(report, Report):
        if settings.drawn:
            raise InputError("--explain and --picture show one solution, and these options do not give one")
        _write(report)
        return 0
    if settings.drawn:
        _show(story_of(name, report.subject), report, settings)
    else:
        _answer(report, settings)
    if report.notice:
        tell(report.notice)
    return report.status


def _answer(report: Report, settings: SimpleNamespace) -> None:
    if settings.json:
        _write(_as_json({"answer": report.answer, **report.fields()}))
    else:
        witness = report.witness() if settings.witness else ()
        _write([f"{report.answer}\n"])
        _write(witness)


def _show(story: Story, report: Report, settings: SimpleNamespace) -> None:
    from upsolve import show

    try:  # a closed pipe must not cost the picture, nor a failed picture the answer
        if settings.picture is not None:
            show.save(story, settings.picture)
    finally:
        _answer(report, settings)
    if settings.explain:
        _write(["\n", show.as_text(story, terminal=True)])


def _settings(problem: Problem, arguments: list[str]) -> SimpleNamespace:
    options = COMMON + problem.command.OPTIONS
    settings = SimpleNamespace(**{option.name: option.default for option in options})
    switches = {option.flag: option.name for option in options if option.default is False}
    others = [argument for argument in arguments if argument not in switches]
    if len(others) <= 1 and not any(argument.startswith("-") for argument in others):
        # A file and switches need no parser.
        settings.file = others[0] if others else None
        vars(settings).update({switches[flag]: True for flag in arguments if flag in switches})
    else:
        from upsolve.cli import usage

        parser = usage.parser(problem.name, PROBLEMS[problem.name], problem.command.EXAMPLES)
        for option in options:
            parser.add_argument(option.flag, **option.details)
        parser.parse_intermixed_args(arguments, settings)
    settings.threads = thread_count(settings.threads)
    settings.drawn = settings.explain or settings.picture is not None  # the report needs its subject
    if settings.explain and settings.json:
        raise InputError("--explain is for a person and --json for a program; choose one")
    if settings.picture is not None:
        from upsolve.show import check_name

        check_name(settings.picture)
    if outputs := _files(settings, options, "output"):
        from upsolve.files import check_outputs

        check_outputs([*outputs], [0, *_files(settings, options, "input")])
    return settings


def _files(settings: SimpleNamespace, options: Iterable[Option], role: str) -> list[str]:
    given = [getattr(settings, option.name) for option in options if option.role == role]
    return [path for value in given if value for path in (value if isinstance(value, list) else [value])]


def _as_json(fields: dict[str, object]) -> Iterator[Text]:
    import json

    for index, (key, value) in enumerate(fields.items()):
        yield f'{", " if index else "{"}"{key}": '
        yield value if isinstance(value, bytes) else json.dumps(value, ensure_ascii=False)
    yield "}\n"


def _write(parts: Iterable[Text]) -> None:
    """Write UTF-8, whatever the locale, and each part as soon as it is ready."""
    for part in parts:
        sys.stdout.buffer.write(part.encode(errors="backslashreplace") if isinstance(part, str) else part)
        sys.stdout.buffer.flush()
