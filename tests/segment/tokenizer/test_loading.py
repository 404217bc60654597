import codecs
import json
import random
from pathlib import Path

import pytest
from small_tokenizers import both, loaded, peer, tokenizers

from upsolve import InputError
from upsolve.segment import Lexicon, Tokenizer


def changed(**fields):
    return json.dumps(json.loads(peer("no normaliser").to_str()) | fields)


def unigram(*vocab, **fields):
    return {"model": {"vocab": vocab, "unk_id": 0} | fields, "added_tokens": [], "post_processor": None}


def replacing(pattern):
    return {"normalizer": {"type": "Replace", "pattern": {"Regex": pattern}, "content": ""}}


@pytest.mark.small
@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"model": {"type": "BPE"}}, "'BPE', which is not implemented"),
        ({"model": {"vocab": {}, "merges": []}}, "'BPE'"),
        ({"model": {"vocab": {}, "continuing_subword_prefix": "##"}}, "'WordPiece'"),
        ({"model": None}, "lacks 'model'"),
        (
            {"normalizer": {"type": "Sequence", "normalizers": [{"type": "BertNormalizer"}]}},
            "'BertNormalizer' is not",
        ),
        ({"pre_tokenizer": {"type": "ByteLevel"}}, "pre-tokenizer 'ByteLevel' is not"),
        ({"post_processor": {"type": "ByteLevel"}}, "post-processor 'ByteLevel' is not"),
        ({"post_processor": {"type": "RobertaProcessing"}}, "trim_offsets"),
        ({"post_processor": {"type": "BertProcessing", "cls": ["a", 9999], "sep": ["a", 1]}}, "id 9999"),
        ({"decoder": {"type": "CTC"}}, "decoder 'CTC' is not"),
        ({"normalizer": {"type": "Precompiled", "precompiled_charsmap": "AAAA"}}, "damaged"),
        (replacing(r"\h+"), "not implemented"),
        (replacing("a*"), "not implemented"),
        (replacing("(a"), "cannot be read"),
        (unigram(), "no pieces"),
        (unigram(["a", -1], unk_id=1), "unk_id is 1"),
        (unigram(["a", -1], ["b", None]), "entry 1"),
        (unigram(["a", float("nan")]), "entry 0"),
    ],
)
def test_what_cannot_be_run_is_refused_by_name(fields, cause):
    with pytest.raises(InputError, match=cause):
        loaded(changed(**fields))


@pytest.mark.small
def test_odd_vocabularies():
    assert loaded(changed(**unigram(["<unk>", 0], ["", 0], ["▁", -1e-7], ["a", 2]))).encode("ab") == [2, 3, 0]
    with pytest.raises(InputError, match="no piece for 'b'"):
        loaded(changed(**unigram(["▁", -1], ["a", -1], unk_id=None))).encode("ab")


def test_ties_fall_as_the_peer_reads_scores():
    rng = random.Random(1)
    for _ in range(30):
        text = changed(**unigram(["?", 0], *(["." * size or "▁", -rng.uniform(4, 6)] for size in range(4))))
        ours, theirs = loaded(text), tokenizers.Tokenizer.from_str(text)
        assert all(ours.encode("." * size) == theirs.encode("." * size).ids for size in range(30))


def test_a_damaged_file_is_refused_or_harmless():
    rng, outcomes = random.Random(1), set()
    whole = peer("normalised tokens").to_str()
    for _ in range(150):
        place = file = json.loads(whole)
        while True:
            key = rng.choice(list(place) if isinstance(place, dict) else range(len(place)))
            if not isinstance(place[key], dict | list) or not place[key] or rng.random() < 0.2:
                break
            place = place[key]
        place[key] = rng.choice([None, -1, 2**70, 0.5, "", "x", [], {}, [[]], True])
        try:
            tokenizer = loaded(json.dumps(file))
            outcomes.add(type(tokenizer.decode(tokenizer.encode("Kari <s> 中龘", "to"))))
        except InputError as error:
            outcomes.add(type(error))
    assert outcomes == {str, InputError}


def test_folders_files_and_their_settings(tmp_path):
    file, expected = tmp_path / "tokenizer.json", both()[0].encode("kari to men")
    with pytest.raises(InputError, match=r"has no tokenizer\.json"):
        Tokenizer.from_pretrained(tmp_path)
    with pytest.raises(InputError, match="cannot be read"):
        Tokenizer.from_pretrained(str(file))
    file.write_bytes(codecs.BOM_UTF8 + peer().to_str(pretty=True).replace("\n", "\r\n").encode())
    settings = {"model_max_length": 3, "pad_token": {"content": "</s>"}, "padding_side": "left"}
    settings["added_tokens_decoder"] = {"0": {"content": "<new>", "special": True}}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(settings))
    for source in tmp_path, str(tmp_path), file:
        tokenizer = Tokenizer.from_pretrained(source)
        assert tokenizer(["kari to men", ""], padding=True, truncation=True).input_ids == [
            [*expected[:2], 2],
            [2, 1, 2],
        ]
        assert tokenizer.encode("<new>") == [1, len(both()[0]), 2]
    assert (
        Tokenizer.from_pretrained(file, model_max_length=99).encode("kari to men", truncation=True)
        == expected
    )
    with pytest.raises(InputError, match=r"Tokenizer\.from_pretrained"):
        Lexicon.from_model(peer().to_str().encode())
    file.write_text(peer().to_str()[:99])
    with pytest.raises(InputError, match=r"tokenizer\.json: line 1: is not whole JSON"):
        Tokenizer.from_pretrained(file)


def test_the_command(on_file, tmp_path):
    (ours, theirs), file = both(), tmp_path / "tokenizer.json"
    file.write_text(peer().to_str(), "utf-8")
    expected = theirs.encode("kari to")
    ids = " ".join(map(str, expected.ids))
    assert on_file("segment", "kari to\r\n\n", "--tokenizer", file, "--ids") == (0, f"{ids}\n1 2\n", "")
    assert on_file("segment", "kari to", "--tokenizer", tmp_path)[1].split() == expected.tokens
    fields = json.loads(on_file("segment", "kari to", "--tokenizer", file, "--json")[1])
    assert fields == {
        "pieces": expected.tokens,
        "ids": ours.encode("kari to"),
        "spans": list(map(list, expected.offsets)),
    }
    status, _, message = on_file("segment", "a", "--tokenizer", file, "--best", 2)
    assert (status, "--best" in message) == (2, True)


def test_the_dask_recipe(tmp_path, monkeypatch):
    distributed, ours = pytest.importorskip("distributed"), both()[0]
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "examples")
    import dask_corpus

    (tmp_path / "corpus.txt").write_text("kari to\n\n")
    with (
        distributed.LocalCluster(n_workers=1, dashboard_address=None, host="127.0.0.1") as cluster,
        distributed.Client(cluster) as client,
    ):
        rows = dask_corpus.segmented(client, ours, str(tmp_path / "*.txt")).compute()
    assert rows == [ours.encode("kari to"), ours.encode("")]
