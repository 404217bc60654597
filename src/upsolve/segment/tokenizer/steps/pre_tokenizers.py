"""Pre-tokenizers: each cuts a text into words, which no piece may reach across."""

import re
from collections.abc import Callable, Iterator

from upsolve.errors import InputError
from upsolve.segment.tokenizer.steps.aligned import Aligned
from upsolve.segment.tokenizer.steps.spec import WHITESPACE, Spec, read_pattern, read_steps, unicode_pattern

PreTokenizer = Callable[[Aligned], list[Aligned]]
_BEHAVIOURS = ("Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous")


class Split:
    """Cuts at a pattern's matches, the delimiters; with `invert`, those are what lies between the matches."""

    def __init__(self, pattern: re.Pattern[str], behaviour: str, invert: bool = False) -> None:
        self.pattern, self.behaviour, self.invert = pattern, behaviour, invert

    def _stretches(self, text: str) -> Iterator[tuple[int, int, bool]]:
        """Each one's start and end, and whether it is a delimiter."""
        done = 0
        for match in self.pattern.finditer(text):
            if done < match.start():
                yield done, match.start(), self.invert
            yield *match.span(), not self.invert
            done = match.end()
        if done < len(text):
            yield done, len(text), self.invert

    def _merges(self, after_delimiter: bool, delimiter: bool) -> bool:
        if self.behaviour == "MergedWithPrevious":
            return delimiter and not after_delimiter
        if self.behaviour == "MergedWithNext":
            return after_delimiter and not delimiter
        return self.behaviour == "Contiguous" and delimiter == after_delimiter

    def __call__(self, part: Aligned) -> list[Aligned]:
        words: list[tuple[int, int]] = []
        after_delimiter = False
        for start, end, delimiter in self._stretches(part.text):
            if words and self._merges(after_delimiter, delimiter):
                words[-1] = words[-1][0], end
            elif not (delimiter and self.behaviour == "Removed"):
                words.append((start, end))
            after_delimiter = delimiter
        return [part.cut(start, end) for start, end in words if start < end]


WHITESPACE_SPLIT = Split(re.compile(f"[{WHITESPACE}]+"), "Removed")


class Metaspace:
    """Writes spaces as a marker, usually ▁, which starts each word."""

    def __init__(self, spec: Spec) -> None:
        self.marker, self.splits = spec.character("replacement"), spec.get("split", bool, True)
        prefixes = spec.get("add_prefix_space", bool, True)  # older files say only this
        self.scheme = spec.choice(
            "prepend_scheme", ("always", "first", "never"), "always" if prefixes else "never"
        )
        if not prefixes and self.scheme != "never":
            raise InputError(f"add_prefix_space and prepend_scheme of {spec.name} disagree")
        self.at_markers = Split(re.compile(re.escape(self.marker)), "MergedWithNext")

    def __call__(self, part: Aligned) -> list[Aligned]:
        part = Aligned(part.text.replace(" ", self.marker), part.spans)
        prefixes = self.scheme == "always" or (self.scheme == "first" and part.spans[0][0] == 0)
        if prefixes and not part.text.startswith(self.marker):
            part = part.prefixed(self.marker)
        return self.at_markers(part) if self.splits and self.marker in part.text[1:] else [part]


_MAKERS: dict[str, Callable[[Spec], PreTokenizer]] = {
    "CharDelimiterSplit": lambda spec: Split(re.compile(re.escape(spec.character("delimiter"))), "Removed"),
    "Digits": lambda spec: Split(
        unicode_pattern(r"\p{N}"), "Isolated" if spec.get("individual_digits", bool) else "Contiguous"
    ),
    "Metaspace": Metaspace,
    "Punctuation": lambda spec: Split(
        unicode_pattern(r"[\p{P}$+<=>^`|~]"), spec.choice("behavior", _BEHAVIOURS, "Isolated")
    ),
    "Split": lambda spec: Split(
        read_pattern(spec), spec.choice("behavior", _BEHAVIOURS), spec.get("invert", bool, False)
    ),
    "Whitespace": lambda spec: Split(unicode_pattern(rf"\w+|[^\w{WHITESPACE}]+"), "Removed", invert=True),
    "WhitespaceSplit": lambda spec: WHITESPACE_SPLIT,
}


def read_pre_tokenizers(fields: object) -> list[PreTokenizer]:
    return read_steps(fields, "pre-tokenizer", "pretokenizers", _MAKERS)
