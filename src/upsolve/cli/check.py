"""`upsolve check`. Its exit status is testlib's, or with --icpc an ICPC validator's."""

import sys
from argparse import Namespace
from pathlib import Path

from upsolve.catalogue import find
from upsolve.cli import usage
from upsolve.cli.report import tell
from upsolve.contest import checking
from upsolve.errors import InputError
from upsolve.formats.files import replacing
from upsolve.formats.source import Source
from upsolve.problem import verdict as verdicts

EXAMPLES = """\
upsolve check cycles graph.in mine.out             0 accepted, 1 wrong, 2 malformed, 3 not the output's fault
./a.out < graph.in | upsolve check cycles graph.in -
upsolve check cycles graph.in                      whether the input keeps the contest's rules
oj test --judge-command 'upsolve check cycles'
upsolve check cycles --icpc INPUT ANSWER FEEDBACK_DIR < OUTPUT     42 accepted, 43 rejected"""

WRONG, MALFORMED, FAILED, ICPC_ACCEPTED, ICPC_REJECTED = 1, 2, 3, 42, 43


def main(arguments: list[str]) -> int:
    """To a judge, statuses 1 and 2 blame the contestant, so no fault of ours or the jury's may give them."""
    try:
        return _run(arguments)
    except SystemExit as stop:
        return FAILED if stop.code else 0
    except (InputError, OSError) as error:
        tell(str(error))
    except Exception as error:
        tell(f"the check failed: {error!r}")
    return FAILED


def _run(arguments: list[str]) -> int:
    parser = usage.tool_parser("check", EXAMPLES)
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="INPUT [OUTPUT [ANSWER]]; - is standard input")
    add(
        "--icpc", action="store_true", help="be an ICPC output validator; with one file or none, an input one"
    )
    add("--encoding", metavar="NAME", help="the encoding of INPUT (default: UTF-8)")
    given = parser.parse_intermixed_args(arguments)
    files = given.files
    if given.icpc and len(files) >= 3:  # any further words are flags for a validator that compares tokens
        if not Path(files[2]).is_dir():
            raise InputError("is not a folder; --icpc takes INPUT ANSWER FEEDBACK_DIR", files[2])
        verdict = _check(given, files[0], "-", files[1])
        with replacing(Path(files[2], "judgemessage.txt")) as file:
            file.write(f"{verdict}\n".encode())
        return ICPC_ACCEPTED if verdict else ICPC_REJECTED
    if len(files) not in ((0, 1) if given.icpc else (1, 2, 3)):
        parser.error("give INPUT ANSWER FEEDBACK_DIR" if given.icpc else "give INPUT [OUTPUT [ANSWER]]")
    if len(files) < 2:
        return _validate(given, files[0] if files else "-")
    verdict = _check(given, *files)
    sys.stdout.buffer.write(f"{verdict}\n".encode())
    sys.stdout.buffer.flush()
    return 0 if verdict else MALFORMED if verdict.kind == verdicts.MALFORMED else WRONG


def _check(given: Namespace, input: str, output: str, answer: str | None = None) -> verdicts.Verdict:
    if [input, output, answer].count("-") > 1:
        raise InputError("only one of the files can be standard input")
    find(given.problem).judge(given.judge)
    with Source.open(input, given.encoding) as source, Source.open(output) as printed:
        jury = None if answer is None else Source.open(answer)
        return checking.check(given.problem, source, printed, jury, require_witness=given.require_witness)


def _validate(given: Namespace, input: str) -> int:
    judge = find(given.problem).judge(given.judge)
    source = Source.open(input, given.encoding)
    try:
        checking.validate(given.problem, source, judge=judge.name)
    except InputError as error:
        tell(str(error))
        return ICPC_REJECTED if given.icpc else FAILED
    print(f"valid: the input keeps {judge.name}'s rules", flush=True)
    return ICPC_ACCEPTED if given.icpc else 0
