import os

import pytest

from upsolve.formats import source

LARGE = {"fold": "1000 1000\n" + ("01" * 500 + "\n") * 1000, "cycles": "2 300000 1\n" + "1 2\n" * 300_000}


@pytest.mark.skipif(not hasattr(os, "preadv"), reason="elsewhere a file is read as a stream")
@pytest.mark.parametrize("problem", LARGE)
def test_a_file_that_is_cut_short_while_it_is_read(on_file, monkeypatch, problem):
    read_at = source.Source.read_at

    def cut_and_read(self, position, room):
        os.truncate(self.name, 5000)
        read_at(self, position, room)

    monkeypatch.setattr(source.Source, "read_at", cut_and_read)
    assert on_file(problem, LARGE[problem]) == (
        2,
        "",
        "upsolve: case.in: was cut short while it was being read\n",
    )


def test_what_was_read_outlives_the_file(tmp_path):
    (path := tmp_path / "sheet").write_text(LARGE["fold"], newline="\n")
    with source.Source.open(path) as file:
        data = file.whole(threads=2)
    path.write_text("")
    assert data == LARGE["fold"].encode()
