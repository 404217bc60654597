"""`upsolve fold`."""

from __future__ import annotations

from upsolve.cli.report import Report
from upsolve.cli.solve import Command, Option, execute
from upsolve.errors import InputError
from upsolve.fold import solve
from upsolve.fold.contest import format as contest
from upsolve.formats.source import Source, suffix_of
from upsolve.formats.suffixes import TABLE_SUFFIXES as _TABLES
from upsolve.result import replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import SimpleNamespace

    from upsolve.fold import Sheet
    from upsolve.formats.tables import Table

EXAMPLES = r"""printf '2 4\n0110\n1001\n' | upsolve fold     `n m`, which is optional, then n rows
upsolve fold --witness sheet.in               also a smallest sheet, and the folds to it
echo '{"10", "11"}' | upsolve fold            as TopCoder writes it
upsolve fold tiles.png --output motif.png     an image, a pixel a cell; also write its smallest sheet
upsolve fold colours.csv                      a table of colour names"""

OPTIONS = (
    Option("--packed", "rows hold six cells to a character, as in TopCoder's Div1", action="store_true"),
    Option("--blanks", "in a table, an empty cell is a colour too", action="store_true"),
    Option("--worksheet", "the one to read, if a workbook has several", metavar="NAME"),
    Option(
        "--output",
        "write the smallest sheet, as an image or in the input's format",
        role="output",
        metavar="OUT",
    ),
)
_IMAGES = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".webp", ".tif", ".tiff")  # the later ones to be refused
_SIGNATURES = (b"\x89PNG", b"GIF87a", b"GIF89a", b"\xff\xd8\xff")


def main(arguments: list[str]) -> int:
    return execute(Command(name="fold", examples=EXAMPLES, options=OPTIONS, run=run), arguments)


def run(settings: SimpleNamespace) -> Report:
    with Source.open(settings.file, settings.encoding) as source:
        is_image = source.suffix in _IMAGES or source.starts_with(_SIGNATURES)
        is_table = source.suffix in _TABLES and not is_image
        if settings.packed and (is_image or is_table):
            raise InputError("--packed is for the contest's text, not for an image or a table")
        if settings.output is not None and not is_image and suffix_of(settings.output) in _IMAGES:
            raise InputError("can be an image only if the sheet is one", settings.output)
        if is_image:
            from upsolve.fold.readers import images

            image = images.read(source)
            sheet = solve(image, threads=settings.threads)
        elif is_table:
            from upsolve.fold.readers.charts import read_chart
            from upsolve.formats.tables import lookalikes

            table, rows, _ = read_chart(source, settings.blanks, settings.worksheet)
            sheet = solve(rows, threads=settings.threads)
        else:
            sheet = solve(contest.read(source, settings.packed, settings.threads), threads=settings.threads)
    solution = contest.solution(sheet)
    notice = lookalikes(sheet.grid.palette or (), "colours") if is_table else ""
    if settings.output is None:
        return Report(solution=solution, notice=notice)
    from upsolve.formats.files import save

    if is_image:
        save(settings.output, images.cropped(image, sheet.smallest, settings.output))
    else:
        save(settings.output, _as_text(sheet, suffix_of(settings.output), table if is_table else None))
    with_shape = replace(solution, fields=lambda: {**solution.fields(), "shape": sheet.shape})
    return Report(solution=with_shape, notice=notice)


def _as_text(sheet: Sheet, suffix: str, table: Table | None) -> bytes:
    """The smallest sheet, as a table or as the contest's input."""
    if table or suffix in _TABLES:
        from upsolve.formats.tables import joined

        separator = "\t" if suffix == ".tsv" else table.separator.strip(" ") if table else ""
        text = joined(sheet.core, separator or ",").encode()
        return table.encoded(text) if table else text
    rows = [row if isinstance(row, str) else " ".join(row) for row in sheet.core]
    return "\n".join([f"{len(rows)} {sheet.smallest.width}", *rows, ""]).encode()
