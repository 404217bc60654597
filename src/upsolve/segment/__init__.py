"""Spell a text with dictionary words at the least total cost."""

from __future__ import annotations

from upsolve.segment.solver import Lexicon, Segmentation

__all__ = ["Lexicon", "Segmentation"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from upsolve.show.story import Story


@Segmentation._described_by
def _story(result: Segmentation) -> Story:
    from upsolve.segment.picture import describe

    return describe(result)
