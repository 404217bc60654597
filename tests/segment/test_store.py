import pickle
import random
import struct
import zlib
from pathlib import Path

import pytest

from upsolve import InputError
from upsolve.segment import Lexicon
from upsolve.segment.lexicon import store

TEXT = "Top100songs abab 北京大学"


def lexicons():
    yield Lexicon(dict.fromkeys(TEXT, 2**53 + 1) | {"ab": 1, "bab": -1, "\ud800": 0})
    yield Lexicon.from_counts({"北京": 5, "大学": 9, "北京大学": 1, "gone": 0})
    yield Lexicon.from_ranked(["top", "songs", "ab", "a", "bab"])


def as_bytes(lexicon):
    return b"".join(store.parts(lexicon._engine))


@pytest.mark.parametrize("lexicon", list(lexicons()), ids=repr)
def test_saving_and_pickling_change_nothing(tmp_path, lexicon):
    lexicon.save(tmp_path / "saved")
    for twin in Lexicon.load(tmp_path / "saved"), pickle.loads(pickle.dumps(lexicon)):
        assert (twin.solve(TEXT), twin.words, twin.costs) == (
            lexicon.solve(TEXT),
            lexicon.words,
            lexicon.costs,
        )
        assert twin.with_words(["abab"]).solve(TEXT) == lexicon.with_words(["abab"]).solve(TEXT)


def test_a_file_of_format_version_1_opens():
    lexicon = Lexicon.load(Path(__file__).with_name("version-1.lexicon.gz"))
    assert lexicon.words == ("top", "songs", "café")
    assert lexicon.encode("Top100songsCAFÉ") == [0, -1, 1, 2]


def test_a_cut_off_or_changed_file_is_refused():
    data = as_bytes(Lexicon({"a": 1}))
    for at in range(len(data)):
        for damaged in data[:at], data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :]:
            with pytest.raises(InputError, match="lexicon"):
                Lexicon.load(damaged)
    with pytest.raises(InputError, match="format version 99"):
        Lexicon.load(data[:16] + bytes([99]) + data[17:])


@pytest.mark.small
def test_a_forged_file_is_refused_or_harmless():
    """Its checksum is right, so only the check of the tables stands between it and the kernels."""
    rng, outcomes = random.Random(1), set()
    clean = as_bytes(Lexicon({"a": 1, "b": 2, "ab": 2, "bab": 3, "abab": 9}))
    for _ in range(1500):
        data = bytearray(clean)
        at = rng.randrange(40, len(data) - 4) // 4 * 4
        data[at : at + 4] = struct.pack(
            "<i", rng.choice([rng.randint(-6, 12), rng.randint(-(2**31), 2**31 - 1)])
        )
        data[20:24] = struct.pack("<I", zlib.crc32(data[40:]))
        try:
            lexicon = Lexicon.load(data)
            outcomes.add(type(lexicon.cost("babab" * 3) and lexicon.split("ababbab")))
        except InputError as error:
            outcomes.add(type(error))
    assert outcomes >= {list, InputError}


def test_a_method_pickles_after_use():
    lexicon = Lexicon({"a": 1})
    assert lexicon.split("aa") == pickle.loads(pickle.dumps(lexicon.split))("aa")


def test_a_zipped_name_round_trips(tmp_path):
    Lexicon({"a": 1}).save(tmp_path / "saved.gz")
    assert Lexicon.load(tmp_path / "saved.gz").words == ("a",)
