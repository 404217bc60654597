"""All the steps of one tokenizer.json, and the plain way through them."""

from collections.abc import Callable, Iterator
from copy import copy
from typing import NamedTuple, Self

from upsolve.segment.tokenizer.steps.added import ORDINARY, AddedToken, Finder
from upsolve.segment.tokenizer.steps.aligned import Aligned
from upsolve.segment.tokenizer.steps.decoders import read_decoders
from upsolve.segment.tokenizer.steps.normalisers import normalised, read_normalisers
from upsolve.segment.tokenizer.steps.pre_tokenizers import read_pre_tokenizers
from upsolve.segment.tokenizer.steps.spec import Spec
from upsolve.segment.tokenizer.steps.templates import read_templates
from upsolve.segment.tokenizer.vocabulary import Vocabulary

Spell = Callable[[str], list[tuple[int, int, int]]]  # a word's pieces, each as its id, start and end


class Token(NamedTuple):
    id: int
    start: int
    end: int
    word: int
    """The number of the word that it is part of."""
    letters: str
    """What it stands for in the normalised text."""


class Pipeline:
    def __init__(self, file: Spec, more_added: list[Spec]) -> None:
        """`more_added` are added tokens that the file itself may lack."""
        self.vocabulary = Vocabulary(file.child("model"))
        self.normalisers = read_normalisers(file.fields.get("normalizer"))
        self.pre_tokenizers = read_pre_tokenizers(file.fields.get("pre_tokenizer"))
        self.decoders = read_decoders(file.fields.get("decoder"))
        self.tokens = list(self.vocabulary.pieces)  # by id, with the added ones
        self.added: dict[str, AddedToken] = {}
        for spec in file.children("added_tokens"):
            self._add(spec)
        for spec in more_added:
            if spec.get("content", str) not in self.added:
                self._add(spec)
        self.templates = read_templates(file.fields.get("post_processor"), len(self.tokens))
        self.raw_finder = Finder({text: token for text, token in self.added.items() if not token.normalized})
        spelled = {
            normalised(self.normalisers, Aligned.of(text)).text: token
            for text, token in reversed(self.added.items())
            if token.normalized
        }
        spelled.pop("", None)
        self.normalised_finder = Finder(spelled)
        for text, token in spelled.items():
            self.tokens[token.id] = text

    def _add(self, spec: Spec) -> None:
        """As in `tokenizers`, a token that the model lacks gets the next id, whatever the file says."""
        if not (content := spec.get("content", str)):
            return
        if (number := self.id_of(content)) is None:
            number = len(self.tokens)
            self.tokens.append(content)
        special = spec.get("special", bool, False)
        single_word, lstrip, rstrip = (
            spec.get(flag, bool, False) for flag in ("single_word", "lstrip", "rstrip")
        )
        normalized = spec.get("normalized", bool, not special)
        self.added[content] = AddedToken(number, content, special, single_word, lstrip, rstrip, normalized)

    def splitting_special_tokens(self) -> Self:
        """A pipeline that takes a special token in a text for ordinary characters."""
        other = copy(self)
        other.raw_finder = Finder(self.raw_finder.tokens, passes_special=True)
        other.normalised_finder = Finder(self.normalised_finder.tokens, passes_special=True)
        return other

    def id_of(self, token: str) -> int | None:
        return self.added[token].id if token in self.added else self.vocabulary.ids.get(token)

    def run(self, text: str, spell: Spell) -> list[Token]:
        tokens = []
        for number, (word, added_id) in enumerate(self._words(text)):
            pieces = spell(word.text) if added_id == ORDINARY else [(added_id, 0, len(word.text))]
            for piece, start, end in pieces:
                tokens.append(Token(piece, *word.span(start, end), number, word.text[start:end]))
        return tokens

    def _words(self, text: str) -> Iterator[tuple[Aligned, int]]:
        """Each word with ORDINARY, and each added token with its id."""
        whole = Aligned.of(text)
        for start, end, added_id in self.raw_finder.split(text):
            if added_id == ORDINARY:
                yield from self._normalised_words(normalised(self.normalisers, whole.cut(start, end)))
            else:
                yield whole.cut(start, end), added_id

    def _normalised_words(self, part: Aligned) -> Iterator[tuple[Aligned, int]]:
        for start, end, added_id in self.normalised_finder.split(part.text):
            words = [part.cut(start, end)]
            for step in self.pre_tokenizers if added_id == ORDINARY else ():
                words = [shorter for word in words for shorter in step(word)]
            for word in words:
                yield word, added_id
