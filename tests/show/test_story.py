from hypothesis import given
from hypothesis import strategies as st

from upsolve.show.story import distinct_labels, short


@given(st.lists(st.text("ab…", max_size=30) | st.integers(0, 2), unique=True))
def test_different_names_get_different_short_labels(middles):
    names = dict(enumerate(f"{'x' * 20}{middle}{'x' * 20}" for middle in middles)) | {-1: 1, -2: "1"}
    labels = distinct_labels(names, 16)
    assert len(set(labels.values())) == len(names) and max(map(len, labels.values())) <= 20


def test_only_words_that_run_from_right_to_left_are_isolated():
    assert (short("abc"), short("שלום"), short("\u2068a")) == ("abc", "\u2068שלום\u2069", "\\u2068a")
