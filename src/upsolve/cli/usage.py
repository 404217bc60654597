"""Help and argument parsing. Importing argparse takes longer than solving a sample, so this loads late."""

import argparse
from typing import NoReturn

from upsolve import __version__
from upsolve.runtime import levels

EXAMPLES = """\
upsolve fold sheet.in                 the answer alone, as a judge wants it
upsolve cycles --witness < graph.in   the answer, then the edges to remove
upsolve game --json board.in          the same as one JSON object
upsolve stress cycles -- mine.cpp     the smallest input on which a program fails
upsolve segment --help                a command's input, options and examples"""


def parser(command: str, summary: str, examples: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        prog=f"upsolve {command}".strip(),
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog="examples:\n  " + examples.replace("\n", "\n  "),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def main(arguments: list[str], commands: dict[str, str]) -> NoReturn:
    """Handle a command line that does not start with a command."""
    top = parser("", "solve four problems exactly, and show the work", EXAMPLES)
    top.add_argument("--version", action="version", version=f"upsolve {__version__} ({levels.describe()})")
    choices = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in commands.items():
        choices.add_parser(name, help=summary)
    top.parse_args(arguments or ["--help"])
    top.error("the command must come first")
