import csv
import json
import sys
from pathlib import Path

import pytest

from upsolve import InputError, cli, contest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

FILES = {
    "class/right.py": "print(sum(map(int, input().split())))",
    "class/wrong/=1+1.py": "print(sum(abs(int(one)) for one in input().split()))",
    "class/crash.py": "raise KeyError",
    "class/broken.py": "print(",
    "class/slow.py": "while True: pass",
    "class/gen.py": "import random\nprint(random.randint(-99, 99), random.randint(-99, 99))",
    "class/notes.docx": "",
    "class/.hidden.py": "",
    "tests/1.in": "\ufeff1 2\r\n",
    "tests/1.ans": "3\r\n",
    "tests/secret/2.IN": "-10 25",
    "tests/secret/2.out": "15",
    "tests/secret/3.in": "100 200\n",
    "tests/secret/3.ans": "300\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


def test_one_bad_submission_never_stops_the_rest(capfd):
    own = "--generator=class/gen.py", "--reference=class/right.py"
    options = "--cases=6", "--time-limit=0.3", "--give-up-after=2", "--shrink-seconds=1", "--csv=marks.csv"
    Path("class/copy.py").write_text(FILES["class/right.py"])
    assert cli.run(["grade", *own, *options, "class"]) == 1
    with open("marks.csv", newline="") as file:
        rows = {Path(row["submission"]).name: row for row in csv.DictReader(file)}
    assert {name: (row["verdict"], row["run"]) for name, row in rows.items()} == {
        "broken.py": ("compile error", "0"),
        "copy.py": ("accepted", "6"),
        "crash.py": ("crash", "6"),
        "slow.py": ("time-out", "2"),
        "=1+1.py": ("wrong answer", "6"),
    }
    assert "-" in rows["=1+1.py"]["input"]
    table = capfd.readouterr().out
    assert "passed over 1 file in no known language: class/notes.docx" in table
    assert "not run on the last 4 cases" in table
    assert table.endswith("1 of 5 passed every case.\n")


def test_a_folder_of_tests_is_a_problem_by_itself(capfd):
    assert cli.run(["grade", "--tests=tests", "class/right.py"]) == 0
    capfd.readouterr()
    assert cli.run(["grade", "--tests=tests", "--json", "class/wrong"]) == 1
    (grade,) = json.loads(capfd.readouterr().out)["submissions"]
    assert [grade[key] for key in ("passed", "cases", "input", "expected")] == [2, 3, "-10 25\n", "15"]


@pytest.mark.parametrize("name", ["1.in", "1.ans"])
def test_utf_16_is_the_tests_fault(name):
    Path("tests", name).write_text("3", encoding="utf-16")
    with pytest.raises(InputError, match=r"1\.in: .* UTF-16"):
        contest.grade(contest.Problem(), "class/right.py", tests="tests")


def test_a_name_cannot_become_a_formula(monkeypatch):
    monkeypatch.chdir("class/wrong")
    book = contest.grade(contest.Problem(), "=1+1.py", tests="../../tests")
    assert book.to_csv().splitlines()[1].startswith("'=1+1.py,wrong answer,")


def test_every_submission_gets_the_same_cases_from_one_generation():
    def generator(seed):
        with open("seeds", "a") as log:
            print(seed, file=log)
        return seed

    def odd(text):
        return int(text) | 1

    book = contest.grade(
        contest.Problem(generator=generator, reference=str), [str, odd], cases=10, shrink_seconds=0
    )
    assert [(grade.submission, grade.passed) for grade in book] == [("str", 10), ("odd", 5)]
    assert sorted(map(int, Path("seeds").read_text().split())) == list(range(1, 11))


def test_a_checker_that_one_output_breaks_fails_only_that_submission():
    problem = contest.Problem(checker=lambda input, output, answer: int(output) == int(answer))
    book = contest.grade(problem, [lambda text: "x", "class/right.py"], tests="tests")
    assert [grade.verdict.kind for grade in book] == ["not judged", "accepted"]


def test_a_built_in_problem_checks_the_tests_answers():
    paths = contest.suite("fold", "suite", size=2, seed=1)
    (grade,) = contest.grade("fold", lambda text: 1, tests="suite", save="kept")
    assert 0 < grade.passed < grade.run == len(paths)
    assert Path(grade.failure.saved).read_text() == "1 2\n00\n"
    paths[0].with_suffix(".ans").write_text("7")
    with pytest.raises(InputError, match=f"{paths[0]}: the jury's answer is '7'"):
        contest.grade("fold", lambda text: 1, tests="suite")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("game", "name the submissions"),
        ("class", "name a problem"),
        ("game nobody.cpp", "nobody.cpp: there is no such file"),
        ("game tests", "there are no submissions"),
        ("--tests=class class", "has no tests"),
        ("--tests=tests --cases=5 class", "--tests gives its own"),
        ("game --csv class/right.py class", "would overwrite the source file"),
    ],
)
def test_refusals(capfd, arguments, message):
    assert cli.run(["grade", *arguments.split()]) == 2
    assert message in capfd.readouterr().err
