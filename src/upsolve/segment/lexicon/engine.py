"""Everything that a lexicon is made of: its words, its settings, and the kernels' tables."""

from __future__ import annotations

from upsolve.errors import InputError
from upsolve.result import lazy, replace
from upsolve.runtime.memory import filled, zeros
from upsolve.segment.kernels.automaton import Automaton
from upsolve.segment.kernels.lattice import Lattice, as_codes
from upsolve.segment.lexicon.settings import Settings
from upsolve.segment.lexicon.words import MAX_COST, MAX_FLOAT_COST, Words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from upsolve.segment.kernels.normaliser import Normaliser
    from upsolve.segment.kernels.splitter import Splitter

    Tables = dict[str, memoryview]

MAX_TEXT = 10**9  # letters in one text whose pieces are wanted
STRICT = Settings()


class Engine:
    def __init__(
        self, words: Words, settings: Settings, tables: Tables, longest: int, steepest: float
    ) -> None:
        """For tables that are built already, or were loaded.

        `longest` is the most letters in a word, and `steepest` the most that one letter can cost or pay.
        """
        self.words, self.settings, self.tables, self.steepest = words, settings, tables, steepest
        self.automaton = Automaton(tables, longest, words.floating)

    @classmethod
    def build(cls, words: Words, settings: Settings = STRICT, tables: Tables | None = None) -> Engine:
        """`tables` are the character rules or the model's."""
        from upsolve.segment.kernels.builder import build, steepest

        tables = tables or {}
        codes, offsets = _keys(words, settings, tables)
        built, longest = build(codes, offsets, words.costs, words.absent, settings.unknown_cost)
        per_letter = max(steepest(offsets, words.costs, words.absent), abs(settings.unknown_cost or 0))
        return cls(words, settings, tables | built, longest, per_letter)

    def keys(self, words: Words) -> list[str]:
        """The letters that each of `words` would be matched on."""
        codes, offsets = _keys(words, self.settings, self.tables)
        return replace(words, text=str(codes, "utf-32-le", "surrogatepass"), offsets=offsets).strings()

    @lazy
    def most_letters(self) -> int:
        """The longest text whose total cannot pass the limit."""
        limit = MAX_FLOAT_COST if self.words.floating else MAX_COST * (1 - 2**-40)  # `steepest` is rounded
        return int(min(limit / max(self.steepest, 1), 2**62))

    @lazy
    def splitter(self) -> Splitter:
        from upsolve.segment.kernels.splitter import Splitter

        settings, model = self.settings, self.settings.model
        vocabulary: list[Any]
        if model:
            from upsolve.segment.lexicon.unigram import keeps_words_apart, normaliser

            vocabulary = self.words.strings()
            literals = [vocabulary[piece] for piece in model.user_defined]
            finder = Engine.build(Words.of(literals, [0] * len(literals))).automaton if literals else None
            rewriter = normaliser(model, self.tables, finder)
            by_words = keeps_words_apart(self.words, vocabulary)
        else:
            vocabulary = [] if settings.folds else [None] * len(self.words.costs)
            rewriter, by_words = by_rules(settings, self.tables), False
        limits = len(self.words.costs), min(self.most_letters, MAX_TEXT), too_long
        return Splitter(self.automaton, rewriter, settings, vocabulary, by_words, *limits)


def too_long(letters: int) -> InputError:
    if letters > MAX_TEXT:
        return InputError(f"a text of {letters:,} letters is too long for its pieces or for these costs")
    return InputError(
        f"the costs are too large: {letters:,} letters could pass 2^61 in all (1e300 for floats)"
    )


def by_rules(settings: Settings, tables: Tables) -> Normaliser:
    from upsolve.segment.kernels.normaliser import Normaliser

    rules = tables.get("rule_of", zeros("H", 0)), tables.get("rules", filled("I", [4]))
    return Normaliser(*rules, settings.zero_numbers)


def blank_lattice() -> Lattice:
    """A lattice for normalising alone."""
    return Lattice(Engine.build(Words.of([], [])).automaton)


def _keys(words: Words, settings: Settings, tables: Tables) -> tuple[memoryview, memoryview]:
    if settings.folds:
        return by_rules(settings, tables).rewrite(blank_lattice(), words.text, words.offsets)
    return as_codes(words.text), words.offsets
