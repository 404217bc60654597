"""Count the rectangles that a patterned sheet can be folded into."""

from upsolve.fold.solver import Fold, Rectangle, Sheet, solve
from upsolve.fold.unfolding import unfold

__all__ = ["Fold", "Rectangle", "Sheet", "solve", "unfold"]
