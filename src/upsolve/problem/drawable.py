"""Results that can show their work."""

from __future__ import annotations

from upsolve.errors import MissingExtra
from upsolve.result import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from os import PathLike
    from typing import Any, ClassVar, Self

    from upsolve.show.story import Story


class Drawable(Result):
    """A result with a story. Its package supplies the story, so that a solver never imports its picture."""

    _describe: ClassVar[Callable[[Any], Story]]

    @classmethod
    def _described_by(cls, describe: Callable[[Self], Story]) -> None:
        cls._describe = describe

    def _story(self) -> Story:
        return type(self)._describe(self)

    def explain(self) -> str:
        """The solution step by step, as plain text."""
        from upsolve import show

        return show.as_text(self._story())

    def svg(self) -> str:
        """A picture of the solution."""
        from upsolve import show

        return show.as_svg(self._story())

    def html(self) -> str:
        """A self-contained page that steps through the picture, beside the explanation."""
        from upsolve import show

        return show.as_page(self._story())

    def save_picture(self, path: str | PathLike[str]) -> None:
        """Write `svg()` or `html()`, as the name's ending says."""
        from upsolve import show

        show.save(self._story(), path)

    def _repr_svg_(self) -> str | None:
        """For Jupyter, which shows the plain `repr` instead of None."""
        try:
            return self.svg()
        except MissingExtra:
            return None
