import functools
import hashlib
import shlex

import numpy as np
import pytest

from upsolve import InputError, cli, contest
from upsolve.catalogue import PROBLEMS, find
from upsolve.formats.source import Source
from upsolve.problem.randomness import SplitMix

JUDGES = [(name, judge.name) for name in PROBLEMS for judge in find(name).judges]


def case_of(name, *arguments, **options):
    return find(name).read(Source.of(contest.generate(name, *arguments, **options)))


def test_random_numbers_are_splitmix64_one_at_a_time_or_many():
    assert SplitMix(0).randint(0, 2**64 - 1) == 0xE220A8397B1DCDAF  # the published first output
    rng = SplitMix(7)
    assert SplitMix(7).integers(-5, 10**9, 20_000).tolist() == [rng.randint(-5, 10**9) for _ in range(20_000)]


@pytest.mark.parametrize("below", [0, 1, 5, 16_384, 16_385, 70_001])
def test_distinct_can_give_every_number(below):
    assert np.array_equal(np.sort(SplitMix(3).distinct(below, below)), np.arange(below))


@pytest.mark.parametrize(("name", "judge"), JUDGES)
def test_shapes_keep_the_rules_up_to_the_limit(name, judge):
    problem = find(name)
    limits = problem.find_judge(judge)
    for shape, details in problem.shapes.items():
        for seed, size in enumerate([*range(1, 11), *range(1, 11), min(limits.size, 37), limits.size]):
            case = case_of(name, shape, size, seed, judge=judge)
            if size <= 10:
                assert problem.write(case).decode() == contest.generate(name, shape, size, seed, judge=judge)
            if not details.beyond:
                problem.validate(case, limits)


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("fold", "24ed2bc1fc19793c"),
        ("game", "f77abc8fdd4de2bb"),
        ("cycles", "943bac0131032e32"),
        ("segment", "1db9179280a5809a"),
    ],
)
def test_a_seed_gives_the_same_bytes_for_ever(name, digest):
    sizes = (3, 9, 40, 300) if name in ("fold", "game") else (3, 9, 300, 30_000)
    first_released = [shape for shape in contest.shapes(name) if not shape.startswith("collisions")]
    cases = "".join(contest.generate(name, shape, size, 5) for shape in first_released for size in sizes)
    assert hashlib.sha256(cases.encode()).hexdigest()[:16] == digest


def test_shapes_are_what_they_say():
    def answer(name, *arguments):
        return find(name).solve(case_of(name, *arguments)).answer

    for seed in range(10):
        assert 1 < answer("fold", "unfolded", 50, seed) < answer("fold", "blank", 50, seed)
        assert len(set(case_of("fold", "columns", 50, seed))) == 50
        assert answer("segment", "unspellable", 500, seed) == -1
        for size in 1, 7, 23, 5000:
            assert answer("segment", "random", size, seed) > 0
            assert len(case_of("segment", "random", size, seed)[1]) == size
    assert answer("cycles", "ring", 100, 1) == answer("cycles", "ring-reversed", 100, 1) == 1
    assert contest.generate("cycles", "random", 1000, 1).startswith("1000 2000 100\n")


def test_the_collisions_shape_defeats_one_hash_modulo_998244353():
    """A cheap word must have the hash of some part of the text that is not that word."""
    modulus, base = 998_244_353, 13331
    entries, text = case_of("segment", "collisions", 50_000, 1, judge="leetcode")
    letters, found = np.frombuffer(text.encode(), np.uint8).astype(np.int64), 0
    hashes = {functools.reduce(lambda h, c: (h * base + c) % modulus, w.encode(), 0): w for w, _ in entries}
    window, known = np.zeros(len(text) + 1, np.int64), np.array(list(hashes))
    for length in range(1, max(map(len, hashes.values())) + 1):
        window = (window[:-1] * base + letters[length - 1 :]) % modulus
        for at in np.flatnonzero(np.isin(window, known)) if length > 4 else ():
            found += hashes[window[at]] != text[at : at + length]
    assert found


def test_shapes_that_catch_by_chance_come_last_in_a_suite(tmp_path):
    """So a seed gives the other shapes' files as it did before these were added."""
    names = [path.stem for path in contest.suite("segment", tmp_path, size=30, seed=1)]
    assert [name[4:] for name in names[-3:]] == ["thue-morse-30", "collisions-30", "collisions-8-30"]
    assert not any("collisions" in name for name in names[:-2])


def test_a_suite_for_poi_has_witnesses(tmp_path):
    for path in contest.suite("cycles", tmp_path, size=4, seed=1, judge="poi"):
        assert contest.check("cycles", path, path.with_suffix(".ans"), judge="poi")


def test_progress_must_be_a_function(tmp_path):
    for call in contest.suite, contest.stress, contest.grade:
        with pytest.raises(InputError, match="progress should be a function"):
            call("game", tmp_path, progress=True)


def test_a_fresh_seed_is_shown_and_repeats(command):
    status, case, notice = command("generate", "game")
    assert status == 0
    assert command("generate", "game", "--seed", notice.split()[-1]) == (0, case, "")
    assert contest.generate("game") != contest.generate("game")


def test_the_list(capfd):
    assert cli.run(["generate", "cycles", "--list"]) == 0
    assert "ring           deep recursion\n" in capfd.readouterr().out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shape": "rong"}, "no shape called 'rong'; choose from unfolded"),
        ({"size": 0}, "size must be"),
        ({"size": 2.5}, "size must be"),
        ({"size": 10**9}, "would need"),
        ({"seed": -1}, "seed must be"),
        ({"judge": "poi"}, "no judge called"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        contest.generate("fold", **options)


def test_a_suite_records_how_to_make_each_case(tmp_path, capfd):
    options = ["--judge", "leetcode", "--size", "300", "--require-witness", "--answers", "out"]
    assert cli.run(["generate", "segment", "--suite", str(tmp_path), *options]) == 0
    capfd.readouterr()
    record = (tmp_path / "commands.txt").read_text().splitlines()
    assert len(record) == len(list(tmp_path.glob("*.in"))) == len(list(tmp_path.glob("*.out"))) > 50
    for line in record[::7]:
        _, *arguments, _, name = shlex.split(line)
        cli.run(arguments)
        assert capfd.readouterr().out == (tmp_path / name).read_text()
        cli.run(["segment", "--witness", str(tmp_path / name)])
        assert capfd.readouterr().out == (tmp_path / name).with_suffix(".out").read_text()
    with pytest.raises(InputError, match="not empty"):
        contest.suite("game", tmp_path)
