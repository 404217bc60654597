"""`upsolve stress`."""

import sys

from upsolve.cli import usage
from upsolve.cli.progress import ProgressBar
from upsolve.contest.stressing.search import CASES, SECONDS, SHRINK_SECONDS, stress
from upsolve.formats.source import Source

EXAMPLES = """\
upsolve stress cycles -- mine.cpp                    compile it, and look for a failure
upsolve stress game --save failures -- java Main     any command; keep what is found
upsolve stress segment -- solution.py                LeetCode's or TopCoder's class gets a driver
upsolve stress fold --size 8 -- ./brute              only small cases"""


def main(arguments: list[str]) -> int:
    parser = usage.tool_parser("stress", EXAMPLES)
    parser.usage = "upsolve stress PROBLEM [options] -- COMMAND..."
    add = parser.add_argument
    add("program", nargs="*", metavar="COMMAND", help="a command, or a .cpp, .c or .py file")
    add("--time-limit", type=float, metavar="S", help="for each case (default: 2)")
    add("--memory-limit", type=float, metavar="MB", help="default: the judge's")
    add("--stack-limit", type=float, metavar="MB", help="default: the judge's")
    add("--cases", type=int, metavar="N", help=f"stop after so many (default: {CASES}, or {SECONDS} s)")
    add("--seconds", type=float, metavar="S", help="start no case after so long")
    add("--shrink-seconds", type=float, default=SHRINK_SECONDS, metavar="S", help="default: %(default)s")
    add("--size", type=int, metavar="N", help="the largest cases (default: the judge's limit)")
    add("--seed", type=int, default=0, metavar="N", help="another seed gives other cases (default: 0)")
    add(
        "--input",
        dest="inputs",
        action="append",
        default=[],
        metavar="FILE",
        help="run only this (repeatable)",
    )
    add("--beyond", action="store_true", help="also try inputs that break the contest's rules")
    add("--flags", help="replace the compiler's flags, as in --flags='-O1 -fsanitize=undefined'")
    add("--save", metavar="DIR", help="write a failure there, as NAME.in and NAME.ans")
    add("--threads", type=int, metavar="N", help="default: UPSOLVE_THREADS, or all usable cores")
    split = arguments.index("--") if "--" in arguments else len(arguments)
    given = parser.parse_intermixed_args(arguments[:split])
    given.program += arguments[split + 1 :]
    if not given.program:
        parser.error("name the program to test, after --")
    given.inputs = [Source.open(path) for path in given.inputs]
    with ProgressBar("Testing") as progress:
        outcome = stress(**vars(given), progress=progress)
    sys.stdout.buffer.write(f"{outcome}\n".encode())
    return 0 if outcome else 1
