import itertools
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from upsolve import InputError, cli, contest
from upsolve.catalogue import PROBLEMS, find
from upsolve.contest import checking
from upsolve.cycles import reference as cycles_reference
from upsolve.errors import OutOfMemory
from upsolve.formats.source import Source
from upsolve.game import reference as game_reference

CASES = {
    "fold": "2 4\n0110\n1001\n",
    "game": "2 3\n2 7 3\n9 1 2\n3 7 2\n2 3 1\n",
    "cycles": "9 6 2\n2 5\n5 9\n2 9\n1 3\n3 4\n4 6\n",
    "segment": "4\nab 5\ncd 10\nabc 100\nd 1\nabcd\n",
}


def solved(name, text):
    rules = find(name)
    return rules.solve(rules.read(Source.of(text))).output(witness=True)


@pytest.mark.parametrize(
    ("name", "output", "verdict"),
    [
        ("fold", "3", "accepted: the answer is 3"),
        ("fold", "3  0 2 2 2  1 left 2", "accepted"),  # not our own smallest sheet
        ("fold", "3  0 0 2 4  0", "bad witness: the folds leave 8 cells, but others leave only 4"),
        ("fold", "3  0 1 2 3  1 left 1", "bad witness: fold 1 (left 1): cell (0, 0) lands on (0, 1)"),
        ("fold", "3  0 2 2 2  2 left 2", "malformed output: after the answer: the witness promises 2 folds"),
        ("game", "3", "wrong answer: expected 2, but got 3"),
        ("game", "2.0", "malformed output: the answer should be a whole number, not '2.0'"),
        (
            "game",
            "2  0 0 1 0 0 1 0 2 1 1 1 2",
            "bad witness: move 2 (1 0) is not perfect play: 0 1 is better by 3",
        ),
        ("game", "2  0 0", "bad witness: the game stops after 1 of its 6 moves"),
        ("cycles", "1  9 5", "accepted"),
        ("cycles", "1  3 7", "bad witness: edge 3 7 is not in the graph"),
        ("cycles", "1  -1 99999999999", "bad witness: edge -1 99999999999 is not in the graph"),
        ("cycles", "1  3 4", "bad witness: protected vertex 2 is still on the cycle 2 9 5"),
        ("cycles", "1  2 5  3 4", "bad witness: the witness has 2 edges, but the answer is 1"),
        ("cycles", "1  2", "malformed output: after the answer: the witness should be pairs"),
        ("segment", "15 abc d", "bad witness: the words cost 101, but the answer is 15"),
        ("segment", "15 ab c d", "bad witness: word 2, 'c', is not in the dictionary"),
        ("segment", " \n", "malformed output: the output is empty"),
    ],
)
def test_it_says_why(name, output, verdict):
    assert str(contest.check(name, CASES[name], output)).startswith(verdict)


@pytest.mark.parametrize("name", PROBLEMS)
def test_our_witnesses_pass_however_they_are_laid_out(name):
    for shape, size in itertools.product(contest.shapes(name), (1, 2, 5, 9)):
        case = contest.generate(name, shape, size, size)
        output = b"\xef\xbb\xbf\r\n" + solved(name, case).replace(b"\n", b" \t\r\n\r\n")
        assert contest.check(name, case, output, solved(name, case), require_witness=True), case
    answer = solved(name, CASES[name]).split()[0]
    assert contest.check(name, CASES[name], answer)
    assert "no witness" in contest.check(name, CASES[name], answer, require_witness=True).reason


def test_a_game_is_accepted_only_if_every_move_is_perfect():
    cells, cancelled = list(itertools.product(range(3), repeat=2)), 0
    games = [[]]
    for _ in cells:
        games = [
            [*moves, (row, column)]
            for moves in games
            for row, column in cells
            if (row, column) not in moves
            and all(min(cell) < 0 or cell in moves for cell in ((row - 1, column), (row, column - 1)))
        ]
    for seed in range(6):
        a, b = tables = np.random.default_rng(seed).integers(0, 3, (2, 3, 3)).tolist()
        case, value = "3 3 " + " ".join(map(str, np.ravel(tables))), game_reference.solve(a, b)
        for moves in games:
            gains = [tables[at % 2][row][column] * (-1) ** at for at, (row, column) in enumerate(moves)]
            values = {
                sum(gains[:at]) + game_reference.play(a, b, frozenset(moves[:at]))[0] for at in range(10)
            }
            cancelled += sum(gains) == value and len(values) > 1
            output = " ".join(map(str, [value, *np.ravel(moves)]))
            assert bool(contest.check("game", case, output)) == (values == {value})
    assert cancelled


@given(st.integers(0, 10**6), st.data())
def test_any_smallest_safe_cut_is_accepted_and_no_other(seed, data):
    text = contest.generate("cycles", "multigraph", 4, seed)
    _, k, edges = find("cycles").read(Source.of(text))
    edges, protected = data.draw(st.permutations(edges.tolist())), range(1, k + 1)
    count = cycles_reference.solve(edges, protected)
    output = " ".join(map(str, [count, *np.ravel(edges[:count])]))
    assert bool(contest.check("cycles", text, output)) == cycles_reference.is_safe(edges[count:], protected)


def test_a_contest_size_witness():
    case = contest.generate("cycles", "random-half", 10**6, 1)
    assert contest.check("cycles", case, solved("cycles", case), require_witness=True)
    ring = contest.generate("cycles", "ring", 10**6, 1).replace("1000000 1000000 1", "1000002 1000001 1")
    assert (
        "still on the cycle 1 "
        in contest.check("cycles", ring + "1000001 1000002", "1 1000001 1000002").reason
    )


JUNK = st.sampled_from(
    [b"-1", b"0", b"2", b"9" * 18, b"9" * 5000, b"top", b"ab", b"\xff", b"\x1b[2J", b"\0", b"-"]
)


@given(st.sampled_from(list(PROBLEMS)), st.data())
def test_no_output_crashes_it(name, data):
    tokens = solved(name, CASES[name]).split()
    at = data.draw(st.integers(0, len(tokens)))
    tokens[at : at + data.draw(st.integers(0, 2))] = data.draw(
        st.lists(JUNK | st.binary(max_size=3), max_size=3)
    )
    verdict = str(contest.check(name, CASES[name], b" ".join(tokens)))
    assert verdict.isprintable()
    assert len(verdict) < 200


@pytest.mark.parametrize(
    ("name", "text", "rule"),
    [
        ("fold", "1 2\n0a\n", "row 0 has 'a'"),
        ("fold", "0" * 51, "m is 51, but must be from 1 to 50"),
        ("game", "1 2  1 2  3 -4", r"b\[0\]\[1\] is -4"),
        ("cycles", "2 0 0", "k is 0"),
        ("cycles", "2 1 1  2 2", "edge 2 2 is a self-loop"),
        ("cycles", "2 1 1  2 1", "smaller vertex first"),
        ("cycles", "2 2 1  1 2  1 2", "edge 1 2 is given more than once"),
        ("segment", "1 a 0 a", "the cost of 'a' is 0"),
        ("segment", "1 a 1 aB", "'B', in the text"),
    ],
)
def test_validation_names_the_rule(name, text, rule):
    contest.validate(name, CASES[name])
    with pytest.raises(InputError, match=rule):
        contest.validate(name, text)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {"in": CASES["cycles"], "good": "1 2 5", "count": "1", "bad": "2", "junk": "x", "empty": ""}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("cycles in good", 0),
        ("cycles in good good --require-witness", 0),
        ("cycles in good empty", 0),
        ("cycles in", 0),
        ("--help", 0),
        ("cycles in bad good", 1),
        ("cycles in junk", 2),
        *[(usage, 3) for usage in ("", "cycles", "cylces in", "cycles in good --fast", "cycles in in in in")],
        *[(f"cycles {fault}", 3) for fault in ("junk", "junk good", "in bad bad", "in missing", "- -")],
        ("cycles --icpc in good", 3),
        ("cycles --icpc in good missing", 3),
        ("cycles --icpc in", 42),
        ("cycles --icpc junk", 43),
        ("cycles --icpc in --max 5 n=3", 42),
        ("cycles --icpc missing.in", 3),
        ("cycles --judge poi in good", 0),
        ("cycles --judge poi in count", 1),
        ("cycles in count", 0),
        ("cycles --testset tests --group 2 in good good", 0),
        ("cycles in good good -appes", 3),
    ],
)
def test_exit_statuses(files, arguments, status):
    assert cli.run(["check", *arguments.split()]) == status


def test_a_fault_of_ours_does_not_blame_the_contestant(files, monkeypatch):
    monkeypatch.setattr(checking, "verdict_on", None)
    assert cli.run(["check", "cycles", "in", "good"]) == 3


@pytest.mark.parametrize("error", [OutOfMemory("it would need 9 GB"), MemoryError()])
@pytest.mark.parametrize(
    ("step", "arguments"), [("check_witness", "in good"), ("validate", "--icpc in"), ("validate", "in")]
)
def test_our_lack_of_memory_is_no_verdict(files, monkeypatch, capfd, error, step, arguments):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(type(find("cycles")), step, fail)
    assert cli.run(["check", "cycles", *arguments.split()]) == 3
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize(
    ("output", "lenient", "strict"),
    [
        ("1\n2 3\n", True, "accepted"),
        ("1\n", True, "bad witness: the answer is right, but no witness"),
        ("1\n3 2\n", True, "bad witness: edge 3 2 must have the smaller vertex first"),
        ("1\n+2 3\n", True, "malformed output: poi cannot read '+2'"),
        ("1\r\n2 3\r\n", True, "malformed output: poi cannot read '\\r'"),
        ("01\n2 3\n", True, "malformed output: poi cannot read '01'"),
        ("1\n2 3\n1 2\n", False, "bad witness"),
    ],
)
def test_poi_is_stricter_than_the_default(output, lenient, strict):
    triangle = "3 3 1\n1 2\n2 3\n1 3\n"
    assert bool(contest.check("cycles", triangle, output)) == lenient
    assert str(contest.check("cycles", triangle, output, judge="poi")).startswith(strict)
    assert contest.check("cycles", "1 0 1\n", "0\n", judge="poi")


@pytest.mark.parametrize("name", PROBLEMS)
def test_strict_validation_refuses_any_other_layout(name):
    text = CASES[name]
    contest.validate(name, text, strict=True)
    others = [text[:-1], text + "\n", "\ufeff" + text, text.replace("\n", "\r\n"), text.replace(" ", "  ")]
    others += [text.replace("\n", " \n"), "0" + text] + [" ".join(text.split()) + "\n"] * (name != "fold")
    for other in others:
        contest.validate(name, other)
        with pytest.raises(InputError, match=r"line \d+: has .* where the contest's layout"):
            contest.validate(name, other, strict=True)


def test_an_icpc_input_validator_takes_arguments(command):
    assert command("check", "cycles", "--icpc", "--max_n", "9", "a", "b", stdin=CASES["cycles"])[0] == 42
    assert command("check", "cycles", "--icpc", "small", stdin=" ".join(CASES["cycles"].split()))[0] == 43


def test_testlibs_report(files):
    assert cli.run(["check", "cycles", "in", "bad", "good", "report"]) == 1
    assert (files / "report").read_text() == "expected 1, but got 2"
    (files / "tag").write_text("<é>", encoding="utf-8")
    for output, status, outcome in (
        ("good", 0, "accepted"),
        ("none", 3, "fail"),
        ("tag", 2, "presentation-error"),
    ):
        assert cli.run(["check", "cycles", "in", output, "good", "report", "-appes"]) == status
        result = ElementTree.parse(files / "report").getroot()
        assert (result.tag, result.attrib) == ("result", {"outcome": outcome})
    assert result.text.endswith("not '<é>'")


@pytest.mark.skipif(sys.platform == "win32", reason="closes streams through a shell")
@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("check cycles in good >&-", 3),
        ("check cycles 2>&-", 3),
        ("generate nothing 2>&-", 2),
        ("grade game >&-", 2),
        ("stress fold --size=1 --cases=1 -- echo 1 >/dev/null 2>&- <&-", 0),
    ],
)
def test_closed_streams(files, arguments, status):
    done = subprocess.run(
        f"{shlex.quote(sys.executable)} -m upsolve {arguments}", shell=True, capture_output=True
    )
    assert (done.returncode, done.stdout, b"Traceback" in done.stderr) == (status, b"", False)


def test_a_flood_is_malformed(monkeypatch):
    monkeypatch.setattr(checking, "MAX_OUTPUT", 1 << 20)
    assert "longer than 1 MB" in contest.check("game", CASES["game"], "2" + " " * 2**21).reason


def test_as_an_icpc_validator(files, command):
    arguments = "check", "cycles", "--icpc", "in", "empty", "./", "case_sensitive"
    assert command(*arguments, stdin="1\r\n5 9\r\n")[0] == 42
    assert command(*arguments, stdin="1 3 7")[0] == 43
    assert (files / "judgemessage.txt").read_text() == "bad witness: edge 3 7 is not in the graph\n"


@pytest.mark.parametrize(("output", "status"), [("1 5 9", 0), ("1 3 4", 1)])
def test_through_online_judge_tools(files, output, status):
    oj = pytest.importorskip("onlinejudge_command.main")
    (files / "test").mkdir()
    (files / "test" / "one.in").write_text(CASES["cycles"])
    (files / "test" / "one.out").write_text("1\n2 5\n")
    judge = shlex.join([sys.executable, "-m", "upsolve", "check", "cycles"])
    parser = oj.get_parser()
    arguments = parser.parse_args(["test", "--command", f"echo {output}", "--judge-command", judge])
    assert oj.run_program(arguments, parser) == status  # unlike `main`, this does not look for updates
