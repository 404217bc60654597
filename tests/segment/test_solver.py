import itertools
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from upsolve import InputError
from upsolve.errors import Rejected
from upsolve.segment import Lexicon, reference
from upsolve.segment.lexicon import streaming
from upsolve.segment.verify import verify


@st.composite
def cases(draw, costs=None):
    letters = st.sampled_from(draw(st.sampled_from(["a", "ab", "abc", "中文 1", "\0é🙂\ud800"])))
    costs = (
        costs
        if costs is not None
        else draw(st.sampled_from([st.integers(0, 3), st.integers(-(10**15), 10**15), st.floats(-9, 9)]))
    )
    word = st.lists(letters, min_size=1, max_size=4).map("".join)
    entries = draw(st.lists(st.tuples(word, costs), max_size=9))
    parts = st.one_of(letters, *[st.sampled_from([word for word, _ in entries])] * 3 * bool(entries))
    return entries, "".join(draw(st.lists(parts, max_size=7)))


def all_spellings(costs, text):
    if not text:
        yield ()
    for word in costs:
        if text.startswith(word):
            yield from ((word, *rest) for rest in all_spellings(costs, text[len(word) :]))


def test_every_tiny_case():
    texts = ["".join(text) for size in range(6) for text in itertools.product("ab", repeat=size)]
    for costs in itertools.product([None, 1, 2], repeat=6):
        entries = [(word, cost) for word, cost in zip(texts[1:], costs, strict=False) if cost]
        lexicon = Lexicon(entries)
        for text in texts:
            best = lexicon.solve(text)
            assert (best and (best.cost, best.pieces)) == reference.spell(entries, text), (entries, text)


@pytest.mark.small
@given(cases())
def test_agrees_with_the_rules(case):
    entries, text = case
    lexicon, expected = Lexicon(entries), reference.spell(entries, text)
    best = lexicon.solve(text)
    assert (best and (best.cost, best.pieces)) == expected
    assert lexicon.cost(text) == lexicon.cost(iter(text)) == (best and best.cost)
    if best is None:
        for call in lexicon.split, lexicon.encode, lambda text: lexicon.split_batch(["", text]):
            with pytest.raises(InputError, match="cannot be spelled"):
                call(text)
        return
    assert verify(entries, text, best.pieces) == best.cost
    assert [text[start:end] for start, end in best.spans] == lexicon.split(text) == list(best.pieces)
    assert [entries[word][0] for word in lexicon.encode(text)] == list(best.pieces)
    assert lexicon.decode(best.ids) == text
    for spoiled in [(*best.pieces, "z")] + [best.pieces[1:], best.pieces * 2] * bool(text):
        with pytest.raises(Rejected):
            verify(entries, text, spoiled)


@pytest.mark.small
@given(cases(st.integers(-2, 5)), st.integers(1, 12))
def test_the_k_cheapest(case, k):
    entries, text = case[0], case[1][:12]
    lexicon = Lexicon(entries)
    found = lexicon.best(text, k)
    costs = sorted(verify(entries, text, pieces) for pieces in all_spellings(dict(entries), text))
    assert [verify(entries, text, one.pieces) for one in found] == [one.cost for one in found] == costs[:k]
    assert len({one.pieces for one in found}) == len(found)
    assert found[:1] == [best for best in [lexicon.solve(text)] if best]


@pytest.mark.small
@pytest.mark.parametrize(("letters", "longest"), [("ab", 6), ("abcdefgh", 3), ("a", 40)])
def test_texts_long_enough_for_lanes_and_windows(monkeypatch, letters, longest):
    monkeypatch.setattr(streaming, "_WINDOW", 701)
    rng = random.Random(longest)
    words = [*letters, *("".join(rng.choices(letters, k=rng.randint(2, longest))) for _ in range(60))]
    entries = [(word, rng.randint(len(word), 9 * len(word))) for word in words]
    lexicon = Lexicon(entries)
    for size in 701, 1403, 2900:
        text = "".join(rng.choices(letters, k=size))
        best = lexicon.solve(text)
        assert (best.cost, best.pieces) == reference.spell(entries, text)
        assert lexicon.cost(text, threads=1) == lexicon.cost(text, threads=3) == best.cost


def test_a_large_alphabet():
    rng = random.Random(2)
    letters = [chr(0x4E00 + at) for at in range(20_000)]
    costs = {
        "".join(rng.choices(letters[: rng.choice([50, 20_000])], k=rng.randint(1, 4))): 1
        for _ in range(10**5)
    }
    lexicon = Lexicon(costs)
    assert lexicon.encode_batch(list(costs)) == [[word] for word in range(len(costs))]


def test_one_word_of_a_million_letters():
    word = "ab" * 500_000
    lexicon = Lexicon({word: 3, "ab": 1})
    assert lexicon.cost(word * 9 + "ab") == lexicon.solve(word * 9 + "ab").cost == 28


@pytest.mark.small
def test_integer_costs_stay_exact():
    lexicon = Lexicon({"a": 2**53 + 1, "b": np.int8(1), "c": float("inf")})
    assert repr(lexicon.solve("aab").cost) == repr(lexicon.cost("aab")) == str(2**54 + 3)
    assert lexicon.solve("c") is None
    for call in lexicon.solve, lexicon.cost:
        with pytest.raises(InputError, match="too large"):
            call("a" * 1024)


def test_batches_and_threads_agree_with_single_calls():
    rng = random.Random(3)
    lexicon = Lexicon({"a": 2, "b": 2, "ab": 3, "bab": 4, "aa": 3})
    texts = ["".join(rng.choices("ab", k=rng.randrange(400))) for _ in range(3000)]
    ids = list(map(lexicon.encode, texts))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lexicon.encode, texts)) == ids == lexicon.encode_batch(iter(texts), threads=3)
    assert lexicon.split_batch(texts, threads=3) == list(map(lexicon.split, texts))
    flat, offsets = lexicon.encode_batch(texts, flat=True, threads=3)
    assert [flat[start:end].tolist() for start, end in itertools.pairwise(offsets)] == ids
    assert [part.tolist() for part in lexicon.encode_batch([], flat=True)] == [[], [0]]


@pytest.mark.small
@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"": 1}, "word 0 is empty"),
        ({1: 1}, "should be a string"),
        ({"a": float("nan")}, "NaN"),
        ({"a": 1.0, "b": float("nan")}, "NaN"),
        ({"a": -float("inf")}, "limit"),
        ({"a": "1"}, "not a number"),
        ({"a": 2**64}, "limit"),
        (["ab"], "entry 0"),
        ("ab", "mapping"),
    ],
)
def test_bad_dictionaries(entries, cause):
    with pytest.raises(InputError, match=cause):
        Lexicon(entries)


@pytest.mark.small
@pytest.mark.parametrize("text", [None, b"a", 3, [None]])
def test_bad_texts(text):
    lexicon = Lexicon({"a": 1})
    for call in (
        lexicon.solve,
        lexicon.split,
        lexicon.encode,
        lexicon.cost,
        lexicon.split_batch,
        lexicon.decode,
    ):
        if not (call == lexicon.decode and text == b"a"):
            with pytest.raises(InputError):
                call(text)


@pytest.mark.small
def test_every_word_is_found_in_a_large_alphabet():
    """Past 256 letters the scan works from pairs of them."""
    rng = random.Random(1)
    common = "".join(map(chr, range(0x4E00, 0x4F10))) * 200
    fillers = {common[at : at + 4 + at % 7]: 1 for at in range(0, 272 * 7, 3)}  # so that a to d are rare
    for _ in range(12):
        words = fillers | {
            "".join(rng.choices("abcd", k=rng.randint(1, 5))): 1 for _ in range(rng.randint(1, 20))
        }
        lexicon = Lexicon(words)
        for _ in range(10):
            text = "".join(
                rng.choices(
                    ["a", "b", "c", "d", "?", common[:6], common[265:272]], [5, 5, 5, 5, 1, 1, 1], k=30
                )
            )
            lattice = lexicon._splitter.searched(text).lattice
            for end in range(1, len(text) + 1):
                starts = [start for start in range(end) if text[start:end] in words]
                assert [start for start, _, _ in lattice.arrivals(end)] == starts
