"""Checked access to the objects of a tokenizer.json, and the patterns that several steps share."""

import re
from collections.abc import Callable, Mapping
from typing import Any, Self, TypeVar

from upsolve.errors import InputError, need, quote

Value = TypeVar("Value")
Step = TypeVar("Step")

# Unicode's White_Space. `str.isspace` also accepts four control characters.
WHITESPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_KINDS = {bool: "true or false", int: "a whole number", str: "a string", list: "a list", dict: "an object"}
# What Oniguruma, which `tokenizers` uses, reads otherwise than Python's regex package.
_OTHER_DIALECT = re.compile(r"\\[hHZ]|&&|\(\?[a-z]*m|\}\+|\[(?:\\.|[^]\\])*(?<!\\)\[(?!:)")


class Spec:
    """One JSON object. `name` says in messages where it stands in the file."""

    def __init__(self, fields: object, name: str) -> None:
        if not isinstance(fields, dict):
            raise InputError(f"{name} should be an object, not {quote(fields)}")
        self.fields: dict[str, Any] = fields
        self.name = name

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def get(self, key: str, kind: type[Value], default: Value | None = None) -> Value:
        """A field. Without a default it must be there."""
        value = self.fields[key] if self.has(key) else default
        if value is None:
            raise InputError(f"{self.name} lacks {quote(key)}")
        if type(value) is not kind:
            raise InputError(f"{quote(key)} of {self.name} should be {_KINDS[kind]}, not {quote(value)}")
        return value

    def choice(self, key: str, choices: tuple[str, ...], default: str | None = None) -> str:
        value = self.get(key, str, default)
        if value not in choices:
            raise InputError(
                f"{quote(key)} of {self.name} is {quote(value)}, not one of {', '.join(choices)}"
            )
        return value

    def character(self, key: str) -> str:
        value = self.get(key, str)
        if len(value) != 1:
            raise InputError(f"{quote(key)} of {self.name} should be one character, not {quote(value)}")
        return value

    def child(self, key: str) -> Self:
        return type(self)(self.get(key, dict), f"{quote(key)} of {self.name}")

    def children(self, key: str) -> list[Self]:
        return [type(self)(item, f"an item of {quote(key)}") for item in self.get(key, list, [])]


def read_steps(
    fields: object, role: str, members: str, makers: Mapping[str, Callable[[Spec], Step]]
) -> list[Step]:
    """The steps of one stage, in order. `members` is the key under which a Sequence lists its steps."""
    if fields is None:
        return []
    kind = Spec(fields, f"the {role}").get("type", str)
    spec = Spec(fields, f"the {role} {quote(kind)}")
    if kind == "Sequence":
        return [
            step for member in spec.get(members, list) for step in read_steps(member, role, members, makers)
        ]
    if kind not in makers:
        raise InputError(f"{spec.name} is not implemented; these are: {', '.join(makers)}")
    return [makers[kind](spec)]


def unicode_pattern(source: str) -> re.Pattern[str]:
    """A pattern of the regex package, which knows Unicode's properties."""
    regex = need("regex", "models")
    return regex.compile(source, regex.MULTILINE)  # type: ignore[no-any-return]


def read_pattern(spec: Spec) -> re.Pattern[str]:
    """A step's `pattern`, which is a String or a Regex."""
    pattern = spec.child("pattern")
    if pattern.has("String"):
        source = pattern.get("String", str)
        compiled = re.compile(re.escape(source))
    else:
        source = pattern.get("Regex", str)
        if found := _OTHER_DIALECT.search(source):
            raise InputError(f"{spec.name} uses {quote(found[0])} in its pattern, which is not implemented")
        try:
            compiled = re.compile(source) if source == " {2,}" else unicode_pattern(source)
        except need("regex", "models").error as error:
            raise InputError(f"the pattern {quote(source)} of {spec.name} cannot be read: {error}") from None
    if compiled.match(""):
        raise InputError(
            f"the pattern {quote(source)} of {spec.name} matches no text, which is not implemented"
        )
    return compiled
