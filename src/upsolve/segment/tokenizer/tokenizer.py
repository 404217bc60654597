"""A model's tokenizer, with the calls of transformers."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from operator import index
from typing import Any, Self

from upsolve.errors import InputError, counted, quote, refuse_masked
from upsolve.result import lazy
from upsolve.runtime.memory import CollectorPaused
from upsolve.runtime.threads import thread_count
from upsolve.segment.lexicon import batches
from upsolve.segment.tokenizer import files
from upsolve.segment.tokenizer.calls import Call, Runner, as_tensors
from upsolve.segment.tokenizer.config import Config
from upsolve.segment.tokenizer.encoding import BatchEncoding
from upsolve.segment.tokenizer.inputs import Inputs, is_list
from upsolve.segment.tokenizer.options import Lengths
from upsolve.segment.tokenizer.pipeline import Pipeline
from upsolve.segment.tokenizer.steps.decoders import cleaned_up
from upsolve.segment.tokenizer.steps.spec import Spec
from upsolve.segment.tokenizer.steps.templates import SPECIAL

_SAMPLING_OPTIONS = frozenset(["sample", "seed"])
_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "revision", "subfolder", "token")


class Tokenizer(Config):
    """The tokenizer of a unigram model, such as T5, XLM-R or ALBERT. Safe to share between threads.

    It gives the ids of the `tokenizers` library, and its arguments and defaults are those of transformers.
    """

    def __init__(self, source: files.Files) -> None:
        """Use `from_pretrained`."""
        self._source, self.name_or_path = source, source.name
        try:
            with CollectorPaused():
                file = Spec(files.parsed(source.text, parse_float=str), "the file")  # see kernels/scores.py
                settings = Spec(source.settings, "tokenizer_config.json")
                listed = settings.get("added_tokens_decoder", dict, {}).values()
                self._pipeline = Pipeline(file, [Spec(token, "an added token") for token in listed])
                super().__init__(self._pipeline, file, settings)
                del file
        except InputError as error:
            error.file = error.file or source.name
            raise
        self._runner = Runner(self._pipeline)
        self._encode = self._runner.encoder.encode

    @classmethod
    def from_pretrained(cls, name: str | os.PathLike[str], **options: Any) -> Self:
        """Load a model's name on the Hugging Face hub, a folder, or a tokenizer.json.

        `options` are the hub's (`revision`, `token` and so on), or attributes to set, such as `padding_side`.
        Raises InputError, naming it, for a model or a step that is not implemented.
        """
        hub_options = {key: options.pop(key) for key in _HUB_OPTIONS if key in options}
        for ignored in "use_fast", "trust_remote_code":  # there is one implementation, and no code is loaded
            options.pop(ignored, None)
        if unknown := options.keys() - Config.SETTINGS:
            raise TypeError(f"from_pretrained() has no option {min(unknown)!r}")
        source = files.read(name, hub_options)
        return cls(source._replace(settings=source.settings | options))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._source,), {name: getattr(self, name) for name in Config.SETTINGS}

    def _runner_for(self, splits: bool | None) -> Runner:
        return (
            self._splitting_runner
            if (self.split_special_tokens if splits is None else splits)
            else self._runner
        )

    @lazy
    def _splitting_runner(self) -> Runner:
        return Runner(self._pipeline.splitting_special_tokens())

    def __call__(
        self,
        text: Any = None,
        text_pair: Any = None,
        text_target: Any = None,
        text_pair_target: Any = None,
        *,
        add_special_tokens: bool = True,
        padding: bool | str = False,
        truncation: bool | str | None = None,
        max_length: int | None = None,
        stride: int = 0,
        is_split_into_words: bool = False,
        pad_to_multiple_of: int | None = None,
        padding_side: str | None = None,
        return_tensors: str | None = None,
        return_token_type_ids: bool | None = None,
        return_attention_mask: bool | None = None,
        return_overflowing_tokens: bool = False,
        return_special_tokens_mask: bool = False,
        return_offsets_mapping: bool = False,
        return_length: bool = False,
        verbose: bool = True,
        split_special_tokens: bool | None = None,
        sample: float | None = None,
        seed: int | None = None,
        threads: int | None = None,
    ) -> BatchEncoding:
        """A model's inputs for a text, a pair, or a batch of either; the ids of a target are its "labels".

        With `sample`, each word's pieces are drawn in proportion to their probability to that power.
        """
        lengths = Lengths.of(padding, truncation, max_length, pad_to_multiple_of, self.model_max_length)
        if text_target is not None and self._has_language_codes:
            raise InputError("text_target is not implemented for a model with language codes, such as mBART")
        runner = self._runner_for(split_special_tokens)
        wanted = {
            "input_ids": True,
            "token_type_ids": return_token_type_ids,
            "attention_mask": return_attention_mask,
            "special_tokens_mask": return_special_tokens_mask,
            "offset_mapping": return_offsets_mapping,
            "length": return_length,
            "overflow_to_sample_mapping": return_overflowing_tokens,
        }
        names = [name for name, on in wanted.items() if on or (on is None and name in self.model_input_names)]

        def encoded(first: Any, second: Any) -> BatchEncoding:
            inputs = Inputs.of(first, second, is_split_into_words)
            slots = self._pipeline.templates.slots(inputs.paired, add_special_tokens)
            specials = sum(slot.sequence == SPECIAL for slot in slots)
            cut = lengths.as_truncation(specials, stride, self.truncation_side, return_overflowing_tokens)
            filling = lengths.as_padding(padding_side or self.padding_side, self.pad_token_id)
            call = Call(inputs, slots, cut, filling, runner.sampling(sample, seed), threads)
            return runner.encoded(call, names, return_tensors)

        if text is None and text_target is not None:
            return encoded(text_target, text_pair_target)
        result = encoded(text, text_pair)
        if text_target is not None:
            result["labels"] = encoded(text_target, text_pair_target)["input_ids"]
        return result

    def encode(
        self, text: str, text_pair: str | None = None, add_special_tokens: bool = True, **options: Any
    ) -> Any:
        """The ids of a text or a pair, as a list. `options` are those of a call."""
        if text_pair is None and not options and not self.split_special_tokens:
            return self._encode(text, add_special_tokens)
        if text_pair is None and options.keys() <= _SAMPLING_OPTIONS:
            sampling = self._runner.sampling(options.get("sample"), options.get("seed"))
            return self._runner_for(None).encoder.encode(text, add_special_tokens, sampling)
        options |= {"add_special_tokens": add_special_tokens, "return_attention_mask": False}
        return self(text, text_pair, **options)["input_ids"]

    def encode_batch(
        self,
        texts: Iterable[str],
        *,
        add_special_tokens: bool = True,
        flat: bool = False,
        sample: float | None = None,
        seed: int | None = None,
        threads: int | None = None,
    ) -> Any:
        """`encode` for each text, on all cores.

        With `flat`, two NumPy arrays instead of lists: text i has `ids[offsets[i]:offsets[i + 1]]`.
        """
        runner = self._runner_for(None)
        work = partial(runner.encoder.batch, add_special_tokens, False, None, runner.sampling(sample, seed))
        if flat:
            return batches.arrays_of(texts, work, thread_count(threads))
        return runner.rows(texts, work, thread_count(threads))

    def tokenize(
        self,
        text: str,
        pair: str | None = None,
        add_special_tokens: bool = False,
        *,
        split_special_tokens: bool | None = None,
        sample: float | None = None,
        seed: int | None = None,
    ) -> list[str]:
        """The tokens of a text or a pair. An unknown one is spelled with its own normalised characters."""
        texts = [text, pair] if pair else [text]
        sampling = self._runner.sampling(sample, seed)
        runner = self._runner_for(split_special_tokens)
        tokens = [runner.strings(one, number, sampling) for number, one in enumerate(texts)]
        slots = self._pipeline.templates.slots(bool(pair), add_special_tokens)
        names = self._pipeline.tokens
        return [
            one
            for slot in slots
            for one in ([names[slot.id]] if slot.sequence == SPECIAL else tokens[slot.sequence])
        ]

    def pad(
        self,
        encoded_inputs: Mapping[str, Any] | Iterable[Mapping[str, Any]],
        padding: bool | str = True,
        max_length: int | None = None,
        pad_to_multiple_of: int | None = None,
        padding_side: str | None = None,
        return_attention_mask: bool | None = None,
        return_tensors: str | None = None,
        verbose: bool = True,
    ) -> BatchEncoding:
        """Pad encodings that were made apart, as a data collator does. Other fields pass through."""
        lengths = Lengths.of(padding, False, max_length, pad_to_multiple_of, self.model_max_length)
        filling = lengths.as_padding(padding_side or self.padding_side, self.pad_token_id)
        masked = (
            "attention_mask" in self.model_input_names
            if return_attention_mask is None
            else return_attention_mask
        )
        return BatchEncoding(as_tensors(filling.applied(encoded_inputs, masked), return_tensors))

    def decode(
        self,
        token_ids: Any,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
    ) -> Any:
        """The text of some ids, or the texts of rows of them. Ids past the vocabulary are left out."""
        ids = _as_list(token_ids["input_ids"] if isinstance(token_ids, Mapping) else token_ids)
        if ids and is_list(ids[0]):
            return self.batch_decode(ids, skip_special_tokens, clean_up_tokenization_spaces)
        text = self.convert_tokens_to_string(
            filter(None, self.convert_ids_to_tokens(ids, skip_special_tokens))
        )
        cleans = clean_up_tokenization_spaces
        return cleaned_up(text) if (self.clean_up_tokenization_spaces if cleans is None else cleans) else text

    def batch_decode(
        self,
        sequences: Any,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
    ) -> list[str]:
        """`decode` for each row."""
        return [
            self.decode(ids, skip_special_tokens, clean_up_tokenization_spaces) for ids in _as_list(sequences)
        ]

    def convert_ids_to_tokens(self, ids: Any, skip_special_tokens: bool = False) -> Any:
        """The token of an id, or those of several. An id past the vocabulary has None."""
        try:
            numbers = list(map(index, _as_list(ids)))
        except TypeError:
            raise InputError(f"ids should be integers, not {quote(ids)}") from None
        if numbers and min(numbers) < 0:
            raise InputError(
                f"no token has the id {quote(min(numbers))}; replace ignored labels with pad_token_id"
            )
        tokens, count = self._pipeline.tokens, len(self)
        if not getattr(ids, "ndim", hasattr(ids, "__iter__")):
            return tokens[numbers[0]] if numbers[0] < count else None
        skipped = self._special_ids if skip_special_tokens else ()
        return [tokens[number] if number < count else None for number in numbers if number not in skipped]

    def convert_tokens_to_ids(self, tokens: str | Iterable[str] | None) -> Any:
        """The id of a token, or those of several; the unknown's for one that is not in the vocabulary."""
        if tokens is None:
            return None
        if not isinstance(tokens, str):
            return list(map(self.convert_tokens_to_ids, tokens))
        number = self._pipeline.id_of(tokens)
        return self.unk_token_id if number is None else number

    def convert_tokens_to_string(self, tokens: Iterable[str]) -> str:
        decoded = list(tokens)
        for step in self._pipeline.decoders:
            decoded = step(decoded)
        return "".join(decoded)

    def num_special_tokens_to_add(self, pair: bool = False) -> int:
        return sum(slot.sequence == SPECIAL for slot in self._pipeline.templates.slots(pair, True))

    def get_vocab(self) -> dict[str, int]:
        """Each token's id, those of added tokens included."""
        return self._pipeline.vocabulary.ids | {
            text: token.id for text, token in self._pipeline.added.items()
        }

    @property
    def vocab_size(self) -> int:
        """The number of the model's own pieces. `len` counts added tokens too."""
        return len(self._pipeline.vocabulary.pieces)

    @lazy
    def _special_ids(self) -> frozenset[int]:
        return frozenset(token.id for token in self._pipeline.added.values() if token.special)

    def __len__(self) -> int:
        return len(self._pipeline.tokens)

    def __repr__(self) -> str:
        return f"<Tokenizer {quote(self.name_or_path, 200)} of {counted(len(self), 'token')}>"


def _as_list(ids: Any) -> list[Any]:
    """One id, or an iterable, array or tensor of them."""
    refuse_masked(ids, "the list of ids")
    plain = ids.tolist() if hasattr(ids, "tolist") else ids
    return list(plain) if isinstance(plain, Iterable) else [plain]
