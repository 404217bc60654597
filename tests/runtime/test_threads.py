import _thread
import subprocess
import sys
import threading
import time

import pytest

from upsolve import InputError
from upsolve.runtime.threads import pipeline, thread_count


def uneven(task):
    time.sleep(task % 3 / 1000)
    if task in (1000, 1002):
        raise KeyError(task)
    return task


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_tasks_finish_in_order_up_to_the_first_error(threads):
    finished = []
    with pytest.raises(KeyError, match="1000"):
        pipeline(range(950, 1050), uneven, finished.append, threads=threads)
    assert finished == list(range(950, 1000))


def test_the_environment_sets_the_default(monkeypatch):
    monkeypatch.setenv("UPSOLVE_THREADS", "5")
    assert (thread_count(None), thread_count(2)) == (5, 2)
    monkeypatch.setenv("UPSOLVE_THREADS", "many")
    with pytest.raises(InputError, match="UPSOLVE_THREADS must be"):
        thread_count(None)


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_an_error_in_the_tasks_comes_after_the_earlier_ones_finish(threads):
    def tasks():
        yield from range(20)
        raise ZeroDivisionError

    finished = []
    with pytest.raises(ZeroDivisionError):
        pipeline(tasks(), uneven, finished.append, threads=threads)
    assert finished == list(range(20))


def test_only_the_work_leaves_the_callers_thread():
    callers, workers = set(), set()

    def tasks():
        for task in range(60):
            callers.add(threading.get_ident())
            yield task

    def work(task):
        workers.add(threading.get_ident())
        return uneven(task)

    pipeline(tasks(), work, lambda task: callers.add(threading.get_ident()), threads=4)
    assert callers == {threading.get_ident()}
    assert 1 < len(workers) <= 4


@pytest.mark.parametrize("allowed", [0, 1])
@pytest.mark.parametrize(
    "failure", [RuntimeError("can't start new thread"), None], ids=["refused", "stillborn"]
)
def test_it_goes_on_with_the_threads_that_there_are(monkeypatch, allowed, failure):
    start, started = _thread.start_new_thread, []

    def start_a_few(function, arguments):
        started.append(function)
        if len(started) <= allowed:
            start(function, arguments)
        elif failure:
            raise failure

    monkeypatch.setattr(_thread, "start_new_thread", start_a_few)
    finished = []
    pipeline(range(40), uneven, finished.append, threads=8)
    assert finished == list(range(40))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces `ulimit -v`")
def test_many_threads_in_little_address_space(tmp_path):
    ring = "".join(f"{vertex} {vertex % 900_000 + 1}\n" for vertex in range(1, 900_001))
    (tmp_path / "ring.in").write_text(f"900000 900000 1\n{ring}")
    line = 'ulimit -v 400000; exec "$0" -m upsolve cycles ring.in --threads 16'
    done = subprocess.run(["sh", "-c", line, sys.executable], cwd=tmp_path, capture_output=True, timeout=100)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"1\n", b"")
