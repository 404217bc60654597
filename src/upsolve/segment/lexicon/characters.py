"""The rules by which real text's characters are rewritten before matching. See kernels/normaliser.py."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from upsolve.runtime.memory import filled, zeros
from upsolve.segment.kernels.normaliser import FLAGS

Tables = dict[str, memoryview]

_RULED = 0x20000  # later planes have no digits, cases or marks that matter
_APOSTROPHES = dict.fromkeys("’‘ʼ", "'")


@cache
def _characters() -> str:
    return str(filled("I", list(range(_RULED))), "utf-32-le", "surrogatepass")


@cache
def exact() -> Tables:
    """Every character stays as it is, and numbers stay whole."""
    return _tables({digit: digit for digit in re.findall(r"\d", _characters())})


@cache
def any_case() -> Tables:
    """With no language to go by, the dotted and dotless i are one letter."""
    return folded({"ı": "i"})


def folded(first: dict[str, str], spell: Callable[[str], str] = str) -> Tables:
    """Characters are replaced by `first` and by `spell`, then case-folded and decomposed."""
    first = {"İ": "i"} | _APOSTROPHES | first
    replacements = {}
    for character in _characters():
        category = unicodedata.category(character)
        if category != "Cn" and not "가" <= character <= "힣":  # Hangul would only triple in length
            given = first.get(character) or (spell(character) if character < "ࠀ" else character)
            letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", given).casefold())
            if letters != character or category in ("Nd", "Mn", "Mc", "Me"):
                replacements[character] = letters
    return _tables(replacements)


def _tables(replacements: dict[str, str]) -> Tables:
    rule_of, rules = zeros("H", ord(max(replacements)) + 1), [4]
    for character, letters in replacements.items():
        is_mark = unicodedata.category(character)[0] == "M"
        rule_of[ord(character)] = len(rules)
        rules += [4 * len(letters) + FLAGS["digit"] * character.isdecimal() + FLAGS["mark"] * is_mark]
        rules += map(ord, letters)
    return {"rule_of": rule_of, "rules": filled("I", rules)}
