"""Tiny cases a second against online-judge-tools, and the time to check a contest-size witness."""

import shlex
import subprocess
import sys
import tempfile

from harness import HERE, UPSOLVE, cached, generated, process, race, ratio, row, table

from upsolve.runtime.threads import thread_count

GENERATOR = """
import itertools, random
n = random.randint(1, 8)
edges = list(itertools.combinations(range(1, n + 1), 2))
edges = random.sample(edges, random.randint(0, min(len(edges), 2 * n)))
print(n, len(edges), random.randint(1, n))
for edge in edges:
    print(*edge)
"""
REFERENCE = """
n, m, k, *ends = map(int, open(0).read().split())
group, count = list(range(n + 1)), 0
for one, other in sorted(zip(ends[::2], ends[1::2]), reverse=True):
    count += one <= k and group[one] == group[other]
    group = [group[one] if name == group[other] else name for name in group]
print(count)
"""
# `oj generate-input --hack` stops only at a failure, so this is one of its attempts, so many times.
OJ = """
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from onlinejudge_command.subcommand.generate_input import try_hack_once
cases, threads, *commands = sys.argv[1:]
lock = Lock()
def attempt(number):
    return try_hack_once(*commands, tle=2, attempt=number, lock=lock, generated_input_hashes={})
with ThreadPoolExecutor(int(threads)) as pool:
    sys.exit(any(pool.map(attempt, range(int(cases)))))
"""


def run(quick: bool) -> None:
    cases, rounds = (10, 1) if quick else (1000, 3)
    table(
        "Stress testing cycles in C++", "threads", "upsolve, cases/s", "online-judge-tools, cases/s", "ratio"
    )
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/cycles"
        subprocess.run(["g++", "-O2", "-o", program, HERE / "rivals" / "cycles.cpp"], check=True)
        scripts = [shlex.join([sys.executable, "-c", script]) for script in (GENERATOR, REFERENCE)]
        for threads in sorted({1, thread_count(None)}):
            ours, theirs = race(
                process(
                    [UPSOLVE, "stress", "cycles", "--size=8", f"--cases={cases}", program], threads=threads
                ),
                process([sys.executable, "-c", OJ, cases, threads, *scripts, shlex.quote(program)]),
                rounds=rounds,
                agree=False,
            )
            row(
                threads, f"{cases / ours.seconds:,.0f}", f"{cases / theirs.seconds:,.0f}", ratio(theirs, ours)
            )

    table("Checking a contest-size witness", "problem", "shape", "whole process", "memory")
    for problem, shape, size in (
        ("fold", "unfolded", 50),
        ("game", "random", 10),
        ("cycles", "random", 10**6),
        ("cycles", "random-all", 10**6),
        ("segment", "costly", 500_000),
        ("segment", "nested", 500_000),
    ):
        case, witness = generated(problem, shape, min(size, 100) if quick else size), cached("witness")
        witness.write_bytes(subprocess.check_output([UPSOLVE, problem, "--witness", case]))
        (timing,) = race(
            process([UPSOLVE, "check", problem, "--require-witness", case, witness]), rounds=rounds
        )
        row(problem, shape, timing, timing.megabytes)
