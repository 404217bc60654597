"""Spell a text with dictionary words at the least total cost."""

from upsolve.segment.solver import Lexicon, Segmentation

__all__ = ["Lexicon", "Segmentation"]
