import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from upsolve import InputError, cli, contest, fold
from upsolve.contest.excerpts import excerpt

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
compiles = pytest.mark.skipif(not shutil.which("g++"), reason="needs a C++ compiler")

SOLUTIONS = Path(__file__).parents[2] / "examples" / "solutions"
ONE_CELL = "1 1\n0\n"


def count(text):
    return fold.solve(text.split()[2:]).count


def once(script, input=ONE_CELL, **options):
    return contest.stress("fold", ["sh", "-c", script], inputs=[input], shrink_seconds=0, **options)


def still_running(pid_file):
    return [pid for pid in pid_file.read_text().split() if os.path.exists(f"/proc/{pid}")]


def test_a_function_that_is_right():
    outcome = contest.stress("fold", count, cases=100)
    assert (bool(outcome), outcome.cases) == (True, 100)
    assert "Slowest: " in str(outcome)
    assert "budget ended" not in str(outcome)
    assert "budget ended" in str(contest.stress("fold", count, cases=5))


def test_a_failure_is_shrunk_in_the_same_way_on_any_number_of_threads():
    def flawed(text):
        rows = text.split()[2:]
        assert len(rows) < 7 or "1" not in "".join(rows), "too tall"
        return count(text) + (rows == ["1"] * 3)  # another failure, which shrinking must not slip into

    tall = "9 3\n" + "101\n" * 9
    outcomes = [contest.stress("fold", flawed, inputs=[tall], threads=threads) for threads in (1, 3)]
    assert outcomes[0] == outcomes[1] == pickle.loads(pickle.dumps(outcomes[0]))
    assert outcomes[0].failure.input.count("\n") == 8
    assert str(outcomes[0].failure.verdict) == "crash: it exited with status 1"
    assert "AssertionError: too tall" in str(outcomes[0])


def test_a_failure_that_needs_a_large_case_shrinks_to_its_edge():
    def narrow(text):
        return count(text) if int(text.split()[1]) <= 32 else 0

    assert contest.stress("fold", narrow, cases=100).failure.input == f"1 33\n{'0' * 33}\n"
    hurried = contest.stress("fold", narrow, cases=100, shrink_seconds=0.001)
    assert "The time to shrink ran out" in str(hurried)


def test_inputs_are_legal_unless_beyond():
    def strict(text):
        contest.validate("cycles", text)
        return "0"

    assert contest.stress("cycles", strict, cases=30, size=2)
    assert contest.stress("cycles", strict).failure.input == "3 3 1\n1 2\n1 3\n2 3\n"
    assert contest.stress("cycles", strict, size=2, beyond=True).failure.verdict.kind == "crash"
    with pytest.raises(InputError, match=r"k is 0.*--beyond allows it"):
        contest.stress("cycles", strict, inputs=["1 0 0"])


@pytest.mark.parametrize(
    ("script", "options", "verdict"),
    [
        ("kill -FPE $$", {}, "crash: it was ended by SIGFPE"),
        ("kill -SEGV $$", {}, "crash: it was ended by SIGSEGV"),
        ("echo 1; exit 3", {}, "crash: it exited with status 3"),
        ("while :; do :; done", {"time_limit": 0.1}, "time-out"),
        ("sleep 100", {"time_limit": 0.01}, "time-out"),
        ("yes", {"time_limit": 20}, "too much output"),
        ("yes >&2", {"time_limit": 20}, "too much output"),
        ("tail /dev/zero", {"time_limit": 20, "memory_limit": 50}, "too much memory"),
        ("echo 1", {"require_witness": True}, "bad witness"),
        (r"printf '\033[2J\377'; printf '\033[2J' >&2", {}, "malformed output"),
    ],
)
def test_verdicts(script, options, verdict):
    outcome = once(script, **options)
    assert str(outcome.failure.verdict).startswith(verdict)
    assert len(str(outcome)) < 3000
    assert "\x1b" not in str(outcome)


def test_layout_and_unread_input_are_no_fault():
    assert once(r"printf '\r\n 1 \r\n\r\n'", contest.generate("fold", "random", 600, 1), beyond=True)


def test_a_time_out_that_does_not_repeat_alone_is_no_failure(tmp_path):
    assert once(f"mkdir {tmp_path}/first && sleep 100; echo 1", time_limit=0.2)


def test_the_memory_figure_is_the_programs_own():
    ballast = b"x" * (200 << 20)
    assert once("echo 1").memory < 20
    assert contest.stress("fold", count, cases=2).memory < 50
    assert 60 < contest.stress("fold", lambda text: min(1, len(ballast[: 80 << 20])), cases=1).memory < 130


def test_children_are_ended_even_in_a_session_of_their_own(tmp_path):
    pids = tmp_path / "pids"
    script = f"setsid sh -c 'echo $$ >> {pids}; exec sleep 100' & until [ -s {pids} ]; do sleep 0.01; done; "
    assert once(script + f"sleep 100 & echo $! >> {pids}; echo 1")
    assert len(pids.read_text().split()) == 2
    assert not still_running(pids)


@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_ending_the_command_ends_the_program(tmp_path, ending):
    ending = signal.Signals[ending]
    pids = tmp_path / "pids"
    script = f"trap '' INT TERM; setsid sleep 100 & echo $$ $! >> {pids}; wait"
    arguments = [
        sys.executable,
        "-m",
        "upsolve",
        "stress",
        "game",
        "--time-limit=30",
        "--",
        "sh",
        "-c",
        script,
    ]
    with subprocess.Popen(
        arguments, stderr=subprocess.PIPE, env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as process:
        while not (pids.exists() and pids.read_text()) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(ending)
        assert (
            process.communicate(timeout=30)[1] == b""
        )  # the supervisors hold this pipe until they have tidied up
    assert process.returncode == (130 if ending == signal.SIGINT else -ending)
    assert not still_running(pids)


def test_the_report_saves_and_reproduces(command, tmp_path):
    program = SOLUTIONS / "segment_greedy.py"
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    (tmp_path / "case").write_text("3 a 1 aa 3 b 1 aab")
    for options in ["--save", "a b"], ["--time-limit=5", "--shrink-seconds=0"]:
        status, report, _ = command(
            "stress", "segment", "--input=case", *options, "--", program, cwd=tmp_path
        )
        assert status == 1
        assert "leetcode's rules" in report
        again = subprocess.run(
            report.splitlines()[-1], shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert (again.returncode, again.stdout.split("\nCase")[0]) == (1, report.split("\nCase")[0])
    answer, case = sorted((tmp_path / "a b").iterdir())
    assert (case.read_text(), answer.read_text()) == ("2\na 1\naa 3\naa\n", "2\n")


DIV1_PYTHON = """
from upsolve import fold
class BoardFolding:
    def howMany(self, n: int, m: int, paper: Tuple[str, ...]):
        digits = string.digits + string.ascii_letters + "#@"
        return fold.solve([[digits.index(row[j // 6]) >> j % 6 & 1 for j in range(m)] for row in paper]).count
"""
DIV2_PYTHON = """
from upsolve import fold
class BoardFoldingDiv2:  # takes no input()
    class Helper: ...
    def howMany(self, paper: Tuple[str, ...]):
        assert bisect.bisect([], inf) == bisect_left([], 1) == random.randint(0, 0) == pow(2, 1, 2)
        return fold.solve(paper).count
"""
DIV1_CPP = """
struct BoardFolding {
    int howMany(int n, int m, vector<string> paper) {  // no main() here
        return n == 2 && m == 7 && paper[0] == "@1" && paper[1] == "01" ? 6 : 0;
    }
};"""
LEETCODE_CPP = """
class Solution {
public:
    int minimumCost(string target, vector<string>& words, vector<int>& costs) {
        return target == "abb" && words[1] == "b" ? costs[0] + 2 * costs[1] : 0;
    }
};"""


@pytest.mark.parametrize(
    ("problem", "name", "code", "input", "judge"),
    [
        ("fold", "a.py", DIV2_PYTHON, "2 4\n0110\n1001", "topcoder"),
        ("fold", "a.py", DIV1_PYTHON, contest.generate("fold", size=250, seed=1), "topcoder-div1"),
        pytest.param("fold", "a.cpp", DIV1_CPP, "1111111\n0000001", "topcoder-div1", marks=compiles),
        pytest.param("segment", 'a "b".cc', LEETCODE_CPP, "2 a 3 b 4 abb", "leetcode", marks=compiles),
    ],
    ids=["div2", "div1", "div1-cpp", "leetcode-cpp"],
)
def test_a_class_gets_a_driver_and_its_judges_limits(tmp_path, problem, name, code, input, judge):
    (tmp_path / name).write_text(code)
    outcome = contest.stress(problem, tmp_path / name, inputs=[input], shrink_seconds=0)
    assert outcome, str(outcome)
    assert f"with a driver for {judge}," in outcome.setup
    assert f"within {judge}'s rules" in outcome.setup


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name the program"),
        (["--", "./missing"], "./missing: cannot be started"),
        (["--", "junk"], "did you mean ./junk?"),
        (["--", "./junk"], "./junk: cannot be started: Exec format error"),
        (["--", "missing.cpp"], "missing.cpp: cannot be read"),
        (["--", "junk.py"], "junk.py: line 1: does not compile"),
        pytest.param(["--", "junk.c"], "junk.c: does not compile with", marks=compiles),
        (["--time-limit=nan", "--", "true"], "the time limit must be"),
        (["--cases=0", "--", "true"], "cases must be"),
        (["--size=11", "--", "true"], "past loj's limit of 10"),
        (["--save=junk", "--", "true"], "junk: cannot be made a folder"),
    ],
)
def test_what_cannot_start_is_a_usage_error(tmp_path, monkeypatch, capfd, arguments, message):
    monkeypatch.chdir(tmp_path)
    for name in "junk", "junk.py", "junk.c":
        Path(name).write_text("not a program\n")
        Path(name).chmod(0o755)
    assert cli.run(["stress", "game", *arguments]) == 2
    assert message in capfd.readouterr().err


def test_a_large_text_is_summarised():
    assert len(excerpt(b"a" * 10**6)) < 200
    assert excerpt(b"1 2\n" * 1000).endswith("(1,000 lines and 4,000 bytes in all)")
