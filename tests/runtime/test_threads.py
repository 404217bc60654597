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
