"""Published models, which are downloaded by name."""

import random

import pytest
from small_tokenizers import ODDITIES, tokenizers

from upsolve.segment import Tokenizer

hub = pytest.importorskip("huggingface_hub")

# For each, the ids of "Hello world", the padding token's id, and whether it has token types.
MODELS = {
    "google-t5/t5-small": ([8774, 296, 1], 0, False),
    "google/flan-t5-small": ([8774, 296, 1], 0, False),
    "FacebookAI/xlm-roberta-base": ([0, 35378, 8999, 2], 1, False),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": ([0, 35378, 8999, 2], 1, False),
    "albert/albert-base-v2": ([2, 10975, 126, 3], 0, True),
}
TEXT = (
    "The river's bank, ``flooded'' twice.... 1,000.50 e.g. Straßenbahnhaltestelle „Größe“ Việt Привет, κόσμε "
    "今天天气很好，我们去公园。 東京タワーへ行きます 안녕하세요 "
    "مَرْحَبًا שָׁלוֹם नमस्ते สวัสดีครับ 👩‍👩‍👧 <extra_id_0> <mask> [MASK]"
)


@pytest.mark.parametrize("name", MODELS)
def test_a_models_ids_offsets_and_text_are_the_peers(name):
    ours = Tokenizer.from_pretrained(name)
    found = ours.encode("Hello world"), ours.pad_token_id, "token_type_ids" in ours("a")
    assert (found, ours.model_max_length) == (MODELS[name], 512)
    theirs = tokenizers.Tokenizer.from_file(hub.hf_hub_download(name, "tokenizer.json"))
    theirs.no_padding()
    theirs.no_truncation()
    rng = random.Random(1)
    texts = [
        "".join(rng.choices([*TEXT.split(), *" " * 40, *rng.sample(ODDITIES, 2)], k=12)) for _ in range(500)
    ]
    expected = list(map(theirs.encode, texts))
    rows = ours.encode_batch(texts)
    assert rows == [one.ids for one in expected]
    assert ours(texts, return_offsets_mapping=True).offset_mapping == [one.offsets for one in expected]
    decoded = ours.batch_decode(rows, skip_special_tokens=True, clean_up_tokenization_spaces=False)
    assert decoded == list(map(theirs.decode, rows))
