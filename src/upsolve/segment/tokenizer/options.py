"""Checks the arguments that transformers' tokenizers take, and gives them their defaults."""

import warnings
from operator import index
from typing import Any, NamedTuple

from upsolve.errors import InputError, quote
from upsolve.segment.tokenizer.padding import Padding
from upsolve.segment.tokenizer.truncation import Truncation

NO_MAX_LENGTH = int(1e30)  # transformers' value
SIDES = ("right", "left")
_TRUNCATIONS = {True: "longest_first", False: "do_not_truncate", None: "do_not_truncate"}
_PADDINGS = {True: "longest", False: "do_not_pad", None: "do_not_pad"}


def whole(value: Any, name: str, least: int = 0) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < least:
        raise InputError(f"{name} must be a whole number from {least}, not {quote(value)}")
    return index(value)


def choice(value: Any, name: str, choices: tuple[str, ...], aliases: dict[Any, str] | None = None) -> str:
    chosen = aliases[value] if aliases and (value is None or isinstance(value, bool)) else value
    if not isinstance(chosen, str) or chosen not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {quote(value)}")
    return choices[choices.index(chosen)]  # a plain string, where transformers' enums were given


class Lengths(NamedTuple):
    """How long a call's rows are."""

    padding: str
    truncation: str
    max_length: int
    multiple: int

    @classmethod
    def of(
        cls, padding: Any, truncation: Any, max_length: Any, multiple: Any, model_max_length: Any
    ) -> "Lengths":
        if max_length is not None and padding is False and truncation is None:
            truncation = True
        strategies = "longest_first", "only_first", "only_second", "do_not_truncate"
        lengths = cls(
            choice(padding, "padding", ("longest", "max_length", "do_not_pad"), _PADDINGS),
            choice(truncation, "truncation", strategies, _TRUNCATIONS),
            whole(model_max_length, "model_max_length")
            if max_length is None
            else whole(max_length, "max_length"),
            1 if multiple is None else whole(multiple, "pad_to_multiple_of", 1),
        )
        if lengths.max_length > 10**20:
            if lengths.truncates or lengths.padding == "max_length":
                warnings.warn(
                    "no max_length is given or known, so rows are not cut or padded to it", stacklevel=3
                )
            padding = "longest" if lengths.padding == "longest" else "do_not_pad"
            return lengths._replace(padding=padding, truncation="do_not_truncate")
        if lengths.pads and lengths.truncates and lengths.max_length % lengths.multiple:
            raise InputError(
                f"max_length, {lengths.max_length}, is not a multiple of pad_to_multiple_of, {multiple}"
            )
        return lengths

    @property
    def pads(self) -> bool:
        return self.padding != "do_not_pad"

    @property
    def truncates(self) -> bool:
        return self.truncation != "do_not_truncate"

    def as_padding(self, side: Any, pad_id: int | None) -> Padding:
        if not self.pads:
            return Padding()
        if pad_id is None:
            raise InputError("this tokenizer has no padding token: set its pad_token to one of its tokens")
        length = None if self.padding == "longest" else self.max_length
        return Padding(length, self.multiple, choice(side, "padding_side", SIDES) == "left", pad_id)

    def as_truncation(self, specials: int, stride: Any, side: Any, overflows: bool) -> Truncation | None:
        if not self.truncates:
            return None
        if self.max_length < specials:
            raise InputError(f"max_length, {self.max_length}, leaves no room for {specials} special tokens")
        from_left = choice(side, "truncation_side", SIDES) == "left"
        return Truncation(
            self.truncation, self.max_length - specials, whole(stride, "stride"), from_left, overflows
        )
