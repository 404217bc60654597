"""A player's scores, from a table."""

from upsolve.errors import InputError, quote
from upsolve.formats.source import Source
from upsolve.formats.tables.matrix import read_matrix


def read_scores(source: Source) -> list[list[int]]:
    table, rows = read_matrix(source, "score", numeric=True)
    width, cells = len(rows[0]), [cell for row in rows for cell in row]
    scores = []
    for at, number in enumerate(table.numbers(cells, "score", width, whole=True)):
        if not (fits := -(2**63) <= number < 2**63) or number != int(number):
            fault = "is not a whole number" if fits else "does not fit in 64 bits"
            raise InputError(f"the score {quote(cells[at])} {fault}", line=table.line_of(at // width))
        scores.append(int(number))
    return [scores[start : start + width] for start in range(0, len(scores), width)]
