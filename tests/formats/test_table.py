import csv
import gzip
import io
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upsolve import InputError
from upsolve.formats import source
from upsolve.formats.source import Source
from upsolve.formats.tables import Table, as_list, records
from upsolve.formats.tables import table as table_module

cells = st.text("ab1 ,;\t\"'\n=-+@é#", min_size=1, max_size=5).filter(lambda cell: cell.strip() == cell)
rows = st.lists(st.lists(cells, min_size=2, max_size=2), min_size=1, max_size=6)


def read(text, name="table.csv", comments=True):
    return Table(Source.of(text, name), text.encode(), lambda row, *_: row[:2] == ["x", "y"], comments)


@given(rows, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_reads_what_the_csv_module_writes(rows, separator, quoting):
    rows = [[cell.lstrip("'") or "a" for cell in row] for row in rows]
    rows = [[cell.strip() or "a" for cell in row] for row in rows]
    if separator == "\t":  # a line break in the first cell looks like TSV without quoting
        rows = [[row[0], row[1]] for row in rows if "\n" not in "".join(row)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([["x", "y"], *rows])
    assert [row for _, row in read(text.getvalue(), comments=False).rows()] == rows


@given(rows, st.sampled_from(",;"))
def test_what_is_written_is_no_formula_and_reads_back(rows, separator):
    text = records.joined([["x", "y"], *rows], separator)
    table = read(text, comments=False)
    assert [row for _, row in table.rows()] == rows
    assert table.subset([1] * len(rows)).decode() == text
    for row in csv.reader(io.StringIO(text), delimiter=separator):
        for cell in row:
            assert cell[0] not in "=+@"
            assert cell[0] != "-" or not cell[1:].strip("1,")


@given(
    st.lists(
        st.lists(
            st.sampled_from(
                ["a", "b", "07"] * 9 + ["", " a", "b\xa0", '"c d"', '" e"', '"', "#", "'=a", '"a\nb"', "% c"]
            ),
            min_size=2,
            max_size=3,
        ),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from(",;\t "),
    st.sampled_from(["\n", "\r\n", "\n\n", "\r"]),
    st.booleans(),
)
def test_arrow_agrees_or_declines(rows, separator, ending, wide):
    rows = [["x", "y", "z"], *[[*row, "1"][: 2 + wide] if row[0] != "07" else row for row in rows]]
    text = ending.join(separator.join(row) for row in [rows[0][: 2 + wide], *rows[1:]]) + ending

    def outcome(large):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(table_module, "LARGE", large)
            try:
                table = read(text, "table.txt")
                return list(map(as_list, table.columns([0, table.width - 1]))), table.subset([0, 1, 1, 0])
            except InputError as error:
                return str(error)

    assert outcome(0) == outcome(1 << 20)


@pytest.mark.parametrize("row", ["a,b\n", "a;b\r\n", "a\tb\n", "a b\n", "a, b\n", '"a","b"\n'])
def test_arrow_takes_regular_tables(monkeypatch, row):
    monkeypatch.setattr(table_module, "LARGE", 0)
    one, other = read("# a comment\n" + row * 3, "table.txt").columns([0, 1])
    assert (one.to_pylist(), other.to_pylist()) == (["a"] * 3, ["b"] * 3)


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("1 20 007", "1 20 7"),
        ("1,5 2 1,234", "1.5 2 1.234"),
        ("1.5 1,234 1.234", "1.5 1234 1.234"),
        ("1.234,5 1.000 0,125", "1234.5 1000 0.125"),
        ("1\xa0234,5 −2 +3", "1234.5 -2 3"),
        ("1e3 inf 0.1", "1000 inf 0.1"),
    ],
)
def test_numbers_are_exact(column, values):
    table = read("x;y\n" + "".join(f"a;{cell}\n" for cell in column.split(" ")))
    assert table.numbers(table.columns([1])[0], "cost") == list(map(Decimal, values.split()))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x;y\na;2\n\nb;1,234\n", "line 4: the cost '1,234' could be 1.234 or 1234"),
        ("x;y\na;1.234\n", "line 2: the cost '1.234' could be"),
        ("x;y\na;1,5\nb;2.5\n", "line 3: the cost '2.5' has another decimal mark than '1,5'"),
        ('x,y\n"a\nb",1\nc,NaN\n', "line 4: the cost 'NaN' is not a number"),
        ("x,y\na,1e99999999\n", "line 2: the cost '1e99999999' is not a number"),
        ("x,y\na,1\nb\n", "line 3: the cost is missing"),
        ("x,y\na,1,5\n", "line 2: this row has 3 cells, but the table has 2 columns"),
        ('x,y\na,1\n"b,2\nc,3\n', "line 3: a quote is never closed"),
        ('x,y\n"a,1\n"b",2\n', "line 2: a quote is never closed"),
        ("x\0,\0y\0", "NUL"),
    ],
)
def test_bad_tables(text, message):
    with pytest.raises(InputError, match=message):
        table = read(text)
        table.numbers(table.columns([1])[0], "cost")


def test_a_zip_bomb_is_refused(on_file, monkeypatch):
    monkeypatch.setattr(source, "MAX_UNZIPPED", 1 << 20)
    bomb = gzip.compress(b"a b\n" * (1 << 20))
    for name in "bomb.csv.gz", "bomb.graphml.gz":
        status, _, err = on_file("cycles", bomb, "--protect-all", name=name)
        assert (status, "unzips to more than" in err) == (2, True)
