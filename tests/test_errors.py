import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from upsolve import InputError, contest, cycles, fold, game
from upsolve.errors import MissingExtra, need

SAMPLE = Path(__file__).parent.parent / "examples" / "samples" / "fold-1.in"
MASKED = np.ma.array([[0, 1], [1, 0]], mask=[[0, 1], [0, 0]])


def test_a_missing_extra_names_its_packages_and_this_python(monkeypatch):
    monkeypatch.setitem(sys.modules, "highspy", None)
    with pytest.raises(MissingExtra) as caught:
        need("highspy", "costs")
    command = shlex.split(str(caught.value).partition("extra: ")[2], posix=os.name == "posix")
    assert sys.executable in command
    assert command[-1].strip('"').startswith("highspy>=")


@pytest.mark.skipif(os.name != "posix", reason="needs a shell that can close a stream")
@pytest.mark.parametrize(
    ("line", "error"),
    [
        (f"fold {SAMPLE} >&-", "upsolve: standard output is closed\n"),
        ("generate fold >&-", "upsolve: standard output is closed\n"),
        ("fold missing.in 2>&-", ""),
        ("fold --no-such-option 2>&-", ""),
        ("fold <&-", "upsolve: no file was named, and standard input is closed\n"),
    ],
)
def test_closed_streams(line, error):
    done = subprocess.run(
        ["sh", "-c", f'"$0" -m upsolve {line}', sys.executable], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (2, "", error)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("line", [f"fold {SAMPLE}", "generate fold --seed 1"])
def test_a_full_disk(line):
    shell = ["sh", "-c", f'PYTHONUNBUFFERED= "$0" -m upsolve {line} >/dev/full', sys.executable]
    done = subprocess.run(shell, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, "upsolve: [Errno 28] No space left on device\n")


@pytest.mark.parametrize(
    "call",
    [
        lambda folder: game.solve([[1]], progress=True),
        lambda folder: cycles.solve([(1, 2)], costs=[1], progress=True),
        lambda folder: contest.suite("fold", folder, progress=True),
        lambda folder: contest.stress("fold", str, progress=True),
    ],
)
def test_progress_must_be_a_function(tmp_path, call):
    with pytest.raises(InputError, match="progress should be a function of"):
        call(tmp_path)


@pytest.mark.parametrize(
    "call",
    [
        lambda: fold.solve(MASKED),
        lambda: fold.solve(list(MASKED)),
        lambda: fold.unfold(MASKED, []),
        lambda: game.solve(MASKED),
        lambda: game.solve([[1, 1], [1, 1]], MASKED),
        lambda: cycles.solve(MASKED),
        lambda: cycles.solve([(0, 1), (1, 0)], MASKED[0]),
        lambda: cycles.solve([(0, 1), (1, 0)], costs=MASKED[0]),
    ],
)
def test_a_mask_is_never_ignored(call):
    with pytest.raises(InputError, match="masked"):
        call()


def test_the_profiler_can_report():
    arguments = [sys.executable, "-m", "cProfile", "-m", "upsolve", "fold", SAMPLE]
    assert "function calls" in subprocess.check_output(arguments, text=True)
