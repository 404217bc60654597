import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from upsolve import cli

BUILD = os.environ.get("UPSOLVE_TEST_BUILD")
# Uncompiled kernels are a hundred times slower, so they get fewer examples.
EXAMPLES = 25 if BUILD == "uncompiled" else 150
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=EXAMPLES,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=BUILD == "checked")
def stop_at_a_failed_check(monkeypatch):
    """A small kernel function cannot raise: it reports a failed check and goes on, perhaps for ever."""

    def stop(failure):
        os.write(2, f"{failure.object}: {failure.exc_value!r}\n".encode())
        os._exit(1)

    monkeypatch.setattr(sys, "unraisablehook", stop)


@pytest.fixture
def command():
    """Runs `upsolve` as a process. Returns its status, output and errors."""

    def run(*arguments, stdin="", **options):
        done = subprocess.run(
            [sys.executable, "-m", "upsolve", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            timeout=120,
            **options,
        )
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run


@pytest.fixture
def on_file(tmp_path, capfd):
    """Runs `upsolve` in this process, on a file with the given content. Returns the same as `command`."""

    def run(problem, content, *options, name="case.in"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        status = cli.run([problem, str(path), *map(str, options)])
        out, err = capfd.readouterr()
        return status, out, err.replace(f"{tmp_path}{os.sep}", "")

    return run
