"""Decoders: each rewrites a list of tokens, and the last list, joined, is the text."""

import re
from collections.abc import Callable
from itertools import groupby

from upsolve.segment.tokenizer.steps.pre_tokenizers import Metaspace
from upsolve.segment.tokenizer.steps.spec import Spec, read_pattern, read_steps

Decoder = Callable[[list[str]], list[str]]
_BYTE = re.compile("<0x[0-9A-Fa-f]{2}>")
# What transformers' clean_up_tokenization_spaces joins to the word before, in its order.
_ATTACHED = (".", "?", "!", ",", "' ", "n't", "'m", "'s", "'ve", "'re")


def _metaspace(spec: Spec) -> Decoder:
    step = Metaspace(spec)
    marker, first = step.marker, " " if step.scheme == "never" else ""

    def decode(tokens: list[str]) -> list[str]:
        spaced = [token.replace(marker, " ") for token in tokens[1:]]
        return [tokens[0].replace(marker, first), *spaced] if tokens else []

    return decode


def _byte_fallback(tokens: list[str]) -> list[str]:
    decoded: list[str] = []
    for are_bytes, run in groupby(tokens, lambda token: bool(_BYTE.fullmatch(token))):
        if not are_bytes:
            decoded += run
            continue
        data = bytes(int(token[3:5], 16) for token in run)
        try:
            decoded.append(data.decode())
        except UnicodeDecodeError:
            decoded += "\ufffd" * len(data)
    return decoded


def _replace(spec: Spec) -> Decoder:
    pattern, content = read_pattern(spec), spec.get("content", str)
    return lambda tokens: [pattern.sub(lambda match: content, token) for token in tokens]


def _strip(spec: Spec) -> Decoder:
    character, left, right = spec.character("content"), spec.get("start", int), spec.get("stop", int)

    def stripped(token: str) -> str:
        start = min(left, len(token) - len(token.lstrip(character)))
        return token[start : max(len(token) - right, len(token.rstrip(character)))]

    return lambda tokens: list(map(stripped, tokens))


_MAKERS: dict[str, Callable[[Spec], Decoder]] = {
    "ByteFallback": lambda spec: _byte_fallback,
    "Fuse": lambda spec: lambda tokens: ["".join(tokens)],
    "Metaspace": _metaspace,
    "Replace": _replace,
    "Strip": _strip,
}


def read_decoders(fields: object) -> list[Decoder]:
    if fields is None:
        return [lambda tokens: [" ".join(tokens)]]
    return read_steps(fields, "decoder", "decoders", _MAKERS)


def cleaned_up(text: str) -> str:
    for ending in _ATTACHED:
        text = text.replace(" " + ending, ending.rstrip())
    return text
