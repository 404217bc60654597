"""Sizes that the C++ programs do not reach, each beside a tenth of itself. The largest game takes minutes."""

import random
from pathlib import Path

import numpy as np
from harness import UPSOLVE, Contender, cached, generated, process, race, row, table

from upsolve.formats.integers import pairs_as_text


def piped_edges(count: int) -> Contender:
    def make(path: Path) -> None:
        rng = np.random.default_rng(1)
        with path.open("wb") as file:
            file.write(b"10000000 %d 1000\n" % count)
            for _ in range(100):
                ends = rng.integers(1, 10**7 + 1, count // 50, np.int32)
                file.writelines(pairs_as_text(memoryview(ends), b" ", b"\n"))

    return process(["sh", "-c", 'cat "$1" | "$0" cycles', UPSOLVE, cached(f"edges-{count}.in", make)])


def dictionary_case(name: str, words: list[str], letters: int) -> Path:
    def make(path: Path) -> None:
        rng = random.Random(1)
        chunk = "".join(
            rng.choices(words, k=max(1, min(letters, 10**7) * len(words) // sum(map(len, words))))
        )
        with path.open("w", encoding="utf-8") as file:
            file.write(f"{len(words)}\n" + "".join(f"{word} {rng.randint(1, 10**9)}\n" for word in words))
            file.writelines([chunk] * max(1, round(letters / len(chunk))))

    return cached(f"segment-{name}-{len(words)}-{letters}.in", make)


def random_words(letters: str, count: int, shortest: int, longest: int) -> list[str]:
    rng = random.Random(2)
    return ["".join(rng.choices(letters, k=rng.randint(shortest, longest))) for _ in range(count)]


def run(quick: bool) -> None:
    shrink = 10**4 if quick else 1
    table("Past the contests' sizes", "input", "time", "memory", "a tenth of it", "memory")

    def compare(name: str, full: Contender, tenth: Contender) -> None:
        large, small = race(full, tenth, rounds=3, agree=False)
        row(name, large, large.megabytes, small, small.megabytes)

    for shape, name in ("strip", "1 x 10^8"), ("tower", "10^8 x 1"):
        paths = [generated("fold", shape, size // shrink) for size in (10**8, 10**7)]
        compare(f"fold, {name}", *(process([UPSOLVE, "fold", path]) for path in paths))
    compare(
        "cycles, 10^8 edges on 10^7 vertices, from a pipe",
        piped_edges(10**8 // shrink),
        piped_edges(10**7 // shrink),
    )
    latin, chinese = "abcdefghijklmnopqrstuvwxyz", "".join(map(chr, range(0x4E00, 0x4E00 + 20_000)))
    cases = {
        "a text of 1 GB": lambda part: ("long", random_words(latin, 200_000 // shrink, 1, 12), 10**9 // part),
        "one word of 10^6 letters": lambda part: (
            "word",
            random_words(latin, 1, *[10**6 // part] * 2),
            10**7 // part,
        ),
        "10^6 words of 20,000 characters": lambda part: (
            "wide",
            random_words(chinese, 10**6 // part, 1, 4),
            10**7 // part,
        ),
    }
    for name, case in cases.items():
        paths = [dictionary_case(*case(part * shrink)) for part in (1, 10)]
        compare(f"segment, {name}", *(process([UPSOLVE, "segment", path]) for path in paths))

    table("Large games", "board", "time", "memory", "`--witness`", "memory")
    for side in (8,) if quick else (16, 18, 20):
        command = [UPSOLVE, "game", generated("game", "random", side)]
        runs = race(process(command), *[process([*command, "--witness"])] * (side < 20), rounds=3)
        cells = [cell for timing in runs for cell in (timing, timing.megabytes)]
        row(f"{side} x {side}", *[*cells, "", ""][:4])
