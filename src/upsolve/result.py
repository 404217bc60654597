"""Immutable records with checked fields, and the results that are built on them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dataclasses import replace
    from functools import cached_property as lazy
    from typing import Any, ClassVar, dataclass_transform
else:
    # Small twins of the three names above, whose modules take longer to import than a sample to solve.

    def dataclass_transform(**options):
        return lambda kind: kind

    def replace(record, **changes):
        """A copy of `record` with some fields changed."""
        fields = {name: value for name, value in vars(record).items() if name in record._fields}
        return type(record)(**fields | changes)

    class lazy:
        """`functools.cached_property` without its lock, which on Python 3.11 all instances share."""

        def __init__(self, compute):
            self.compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, owner, kind):
            if owner is None:
                return self
            return owner.__dict__.setdefault(self.compute.__name__, self.compute(owner))


__all__ = ["Record", "Result", "lazy", "replace"]


class _Fields:
    _fields: ClassVar[frozenset[str]] = frozenset()
    _required: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        own = {name for name, kind in cls.__annotations__.items() if "ClassVar" not in str(kind)}
        cls._fields |= own
        cls._required = frozenset(name for name in cls._fields if not hasattr(cls, name))


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Record(_Fields):
    """A frozen, keyword-only dataclass, to mypy and at run time. Fields may be flat memoryviews."""

    def __init__(self, **fields: object) -> None:
        if not (self._fields.issuperset(fields) and fields.keys() >= self._required):
            faults = [f"has no field {name!r}" for name in sorted(fields.keys() - self._fields)]
            faults += [f"needs the field {name!r}" for name in sorted(self._required - fields.keys())]
            raise TypeError(f"{type(self).__name__} {', and '.join(faults)}")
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


class Result(Record):
    """What the API returns. It prints its `_printed` fields, and compares by those and `_compared`."""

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


def _abridged(value: object, most: int = 12) -> str:
    if isinstance(value, tuple) and len(value) > most:
        return f"{repr(value[:most])[:-1]}, and {len(value) - most:,} more)"
    return repr(value)
