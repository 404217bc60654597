"""The attributes that transformers takes from tokenizer_config.json."""

from typing import Any

from upsolve.errors import InputError, quote
from upsolve.segment.tokenizer.options import NO_MAX_LENGTH, SIDES, whole
from upsolve.segment.tokenizer.pipeline import Pipeline
from upsolve.segment.tokenizer.steps.spec import Spec

# Older models do not name their special tokens, and leave it to their class in transformers.
_USUAL_TOKENS = {
    "bos_token": ("<s>", "[CLS]"),
    "eos_token": ("</s>", "[SEP]"),
    "unk_token": ("<unk>", "[UNK]"),
    "sep_token": ("[SEP]", "<sep>", "</s>"),
    "pad_token": ("<pad>", "[PAD]"),
    "cls_token": ("[CLS]", "<cls>", "<s>"),
    "mask_token": ("<mask>", "[MASK]"),
}


class _TokenId:
    """The id of a special token, such as `pad_token_id` for `pad_token`."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.role = name.removesuffix("_id")

    def __get__(self, config: "Config | None", owner: type) -> int | None:
        token = getattr(config, self.role, None)
        return None if config is None or token is None else config._pipeline.id_of(token)

    def __set__(self, config: "Config", number: int | None) -> None:
        tokens = config._pipeline.tokens
        if number is not None and whole(number, f"{self.role}_id") >= len(tokens):
            raise InputError(f"no token has the id {quote(number)}")
        setattr(config, self.role, None if number is None else tokens[number])


class Config:
    SETTINGS = (
        "model_max_length",
        "model_input_names",
        "padding_side",
        "truncation_side",
        "clean_up_tokenization_spaces",
        "split_special_tokens",
        *_USUAL_TOKENS,
    )
    """Those that a user may change."""

    is_fast = True
    bos_token: str | None
    eos_token: str | None
    unk_token: str | None
    sep_token: str | None
    pad_token: str | None
    cls_token: str | None
    mask_token: str | None
    bos_token_id = _TokenId()
    eos_token_id = _TokenId()
    unk_token_id = _TokenId()
    sep_token_id = _TokenId()
    pad_token_id = _TokenId()
    cls_token_id = _TokenId()
    mask_token_id = _TokenId()

    def __init__(self, pipeline: Pipeline, file: Spec, settings: Spec) -> None:
        self._pipeline = pipeline
        limit = settings.fields.get("model_max_length")
        unlimited = limit is None or (isinstance(limit, float) and limit > 1e20)
        self.model_max_length = NO_MAX_LENGTH if unlimited else whole(limit, "model_max_length")
        typed = any(slot.type_id for slot in pipeline.templates.pair) and file.has("post_processor")
        inputs = (
            ["input_ids", "token_type_ids", "attention_mask"] if typed else ["input_ids", "attention_mask"]
        )
        self.model_input_names: list[str] = list(settings.get("model_input_names", list, inputs))
        self.padding_side = settings.choice("padding_side", SIDES, _direction(file, "padding"))
        self.truncation_side = settings.choice("truncation_side", SIDES, _direction(file, "truncation"))
        self.clean_up_tokenization_spaces = settings.get("clean_up_tokenization_spaces", bool, False)
        self.split_special_tokens = settings.get("split_special_tokens", bool, False)
        self._has_language_codes = not settings.fields.keys().isdisjoint(["src_lang", "tgt_lang"])
        named = {role: _content(settings, role) for role in _USUAL_TOKENS if settings.has(role)}
        guessed = {} if "pad_token" in named else self._usual_tokens()
        if file.has("padding"):
            guessed["pad_token"] = file.child("padding").get("pad_token", str)
        if pipeline.vocabulary.unknown_id >= 0:
            guessed["unk_token"] = pipeline.tokens[pipeline.vocabulary.unknown_id]
        for role, token in (dict.fromkeys(_USUAL_TOKENS) | guessed | named).items():
            setattr(self, role, token)

    def _usual_tokens(self) -> dict[str, str]:
        added = self._pipeline.added
        return {
            role: token for role, usual in _USUAL_TOKENS.items() for token in usual[::-1] if token in added
        }

    def __setattr__(self, name: str, value: object) -> None:
        if name in ("src_lang", "tgt_lang"):
            raise InputError(
                f"{name} is not implemented: the language code is the one in tokenizer.json's template"
            )
        super().__setattr__(name, value)

    @property
    def special_tokens_map(self) -> dict[str, str]:
        return {role: token for role in _USUAL_TOKENS if (token := getattr(self, role)) is not None}

    @property
    def all_special_tokens(self) -> list[str]:
        marked = [text for text, token in self._pipeline.added.items() if token.special]
        return list(dict.fromkeys([*self.special_tokens_map.values(), *marked]))

    @property
    def all_special_ids(self) -> list[int]:
        return [number for number in map(self._pipeline.id_of, self.all_special_tokens) if number is not None]


def _direction(file: Spec, stage: str) -> str:
    return file.child(stage).get("direction", str, "Right").lower() if file.has(stage) else "right"


def _content(settings: Spec, role: str) -> str:
    """A special token is given as a string, or as an object with flags."""
    token: Any = settings.fields[role]
    return settings.child(role).get("content", str) if isinstance(token, dict) else settings.get(role, str)
