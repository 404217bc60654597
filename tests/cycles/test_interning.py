from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upsolve.cycles.kernels.interning import number_strings
from upsolve.runtime.memory import filled, zeros

pytestmark = pytest.mark.small


def check(strings, seed):
    text, count = b"".join(strings), len(strings)
    offsets = filled("q", list(accumulate(map(len, strings), initial=0)))
    numbers, firsts = zeros("i", count), zeros("i", count)
    room = zeros("Q", count + 1), zeros("Q", 2 * count + len(text) // 8 + 1)
    distinct = number_strings(text, offsets, seed, *room, numbers, firsts)
    names = [strings[at] for at in firsts[:distinct]]
    assert names == list(dict.fromkeys(strings))
    assert [names[number] for number in numbers] == strings


@given(
    st.lists(st.tuples(st.integers(0, 17), st.sampled_from([b"", b"\0", b"a", b"\xff"]))),
    st.integers(0, 2**32 - 1),
)
def test_agrees_with_a_dict(parts, seed):
    check([b"\0" * size + last for size, last in parts], seed)


def test_several_batches():
    check([b"junction %d" % (at * at % 701) for at in range(1500)], 1)
