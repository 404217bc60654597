import pytest
from hypothesis import given
from hypothesis import strategies as st

from upsolve.formats.integers import Block, pairs_as_text
from upsolve.runtime.memory import filled

pytestmark = pytest.mark.small


@given(
    st.randoms(use_true_random=True),
    st.integers(0, 3000),
    st.sampled_from([1, 3, 7, 8, 9, 15, 16, 19]),
    st.sampled_from(["", "-5", "x", "1.5", "9" * 19, "\0", "0" * 30]),
)
def test_parsing_agrees_with_python(rng, count, digits, odd):
    tokens = [str(rng.randrange(min(10 ** rng.randint(1, digits), 2**63))) for _ in range(count)]
    tokens.insert(at := rng.randint(0, count), odd)
    parts = [token + rng.choice([" ", "\n", "\r\n", " \t "]) for token in tokens]
    block = Block("".join(parts).rstrip().encode())
    if bad := odd not in ("", "-5", "0" * 30):
        parts = parts[:at]
    assert block.values.tolist() == list(map(int, "".join(parts).split()))
    assert block.bad_token() == (odd.encode() if bad else None)
    assert block.lines == ("".join(parts) if bad else "".join(parts).rstrip()).count("\n")


@given(st.lists(st.tuples(st.integers(0, 2**31 - 1), st.integers(0, 1001))))
def test_writing_agrees_with_python(pairs):
    text = b"".join(pairs_as_text(filled("i", [end for pair in pairs for end in pair]), b", ", b"\n"))
    assert text.decode() == "".join(f"{one}, {other}\n" for one, other in pairs)


@pytest.mark.parametrize("digits", range(1, 19))
def test_one_long_number_anywhere_among_short_ones(digits):
    for before in [*range(8, 70), *range(1750, 1780)][digits % 4 :: 4]:
        for indent in "", " ":
            values = [7] * before + [int("123456789123456789"[:digits])] + [5] * (1900 - before)
            assert Block((indent + " ".join(map(str, values))).encode()).values.tolist() == values


@pytest.mark.parametrize("chunk", [1 << 12, 1 << 21])  # read in parts, and as a stream
def test_a_huge_token_is_refused_unread(on_file, monkeypatch, chunk):
    monkeypatch.setattr("upsolve.formats.source.CHUNK", chunk)
    status, _, error = on_file("cycles", "3 1 1 " + "0" * 2_000_000)
    assert (status, error.endswith("is too long to be a number\n")) == (2, True)
