"""How a lexicon matches, joins and spells its pieces. The defaults are a strict lexicon's."""

from __future__ import annotations

from upsolve.result import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal


class SpaceRules(Record):
    """What a model does with spaces, under SentencePiece's names."""

    add_dummy_prefix: bool
    remove_extra_whitespaces: bool
    escape_whitespaces: bool
    suffix: bool  # the dummy space goes at the end


class Model(Record):
    """What a SentencePiece model has beside its pieces' costs. The tuples hold ids."""

    unknown_id: int
    unknown_text: str
    control: tuple[int, ...]
    user_defined: tuple[int, ...]
    bytes: tuple[int, ...]  # the piece for each of the 256 bytes; empty without byte fallback
    normalizer: SpaceRules
    denormalizer: SpaceRules


class Settings(Record):
    unknown_cost: float | None = None
    ties: Literal["longest", "shortest", "rounded"] = "longest"
    """Which last word wins a tie. "rounded" goes by the sums in 32-bit floats, as SentencePiece does."""
    joins: Literal["none", "unknowns", "ascii", "possessives"] = "none"
    """Which neighbours become one piece: any unknowns, unknown ASCII letters, or a word and its 's."""
    normalised_pieces: bool = False
    """Whether a piece is spelled with the normalised letters, instead of being a slice of the text."""
    folds: bool = False
    """Whether the character rules change letters, and so apply to the words too."""
    zero_numbers: bool = False
    total: float | None = None
    """The sum of the counts, where the costs come from counts."""
    model: Model | None = None
    notice: str | None = None
    """The licence of the words."""
