"""The one mechanism by which results are immutable, print readably, pickle and show their work."""

from __future__ import annotations

from upsolve.errors import MissingExtra

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from functools import cached_property as lazy
    from os import PathLike
    from typing import Any, ClassVar

    from upsolve.show import Story
else:

    class lazy:
        """`functools.cached_property` without its lock, which on Python 3.11 all instances share."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self.compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, owner: Any, kind: type) -> Any:
            if owner is None:
                return self
            return owner.__dict__.setdefault(self.compute.__name__, self.compute(owner))


__all__ = ["Frozen", "Result", "lazy", "story_of"]


class Frozen:
    """A record whose fields are set once. Fields may be flat memoryviews."""

    def __init__(self, **fields: object) -> None:
        self.__dict__.update(fields)

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    __delattr__ = __setattr__

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, tuple[str, bytes]]]:
        fields = dict(self.__dict__)
        views = {name: view for name, view in fields.items() if isinstance(view, memoryview)}
        return fields, {name: (view.format, fields.pop(name).tobytes()) for name, view in views.items()}

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, tuple[Any, bytes]]]) -> None:
        fields, views = state
        self.__dict__.update(fields)
        self.__dict__.update({name: memoryview(data).cast(kind) for name, (kind, data) in views.items()})


class Result(Frozen):
    """What a solver returns. It prints its `_printed` fields, and compares by those and `_compared`."""

    _printed: ClassVar[tuple[str, ...]]
    _compared: ClassVar[tuple[str, ...]] = ()

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={_abridged(getattr(self, name))}" for name in self._printed)
        return f"{type(self).__name__}({fields})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            getattr(self, name) == getattr(other, name) for name in self._printed + self._compared
        )

    def __hash__(self) -> int:
        return hash(tuple(getattr(self, name) for name in self._printed))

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

    def _story(self) -> Story:
        return story_of(type(self).__module__.split(".")[1], self)


def story_of(problem: str, subject: object) -> Story:
    """The steps that a problem's picture.py finds in a result, or in a report's subject."""
    return __import__(f"upsolve.{problem}.picture", fromlist=["*"]).describe(subject)  # type: ignore[no-any-return]


def _abridged(value: object, most: int = 12) -> str:
    if isinstance(value, tuple) and len(value) > most:
        return f"{repr(value[:most])[:-1]}, and {len(value) - most:,} more)"
    return repr(value)
