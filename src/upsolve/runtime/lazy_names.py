"""Lets a package offer names whose modules are imported on first use."""

from collections.abc import Callable
from importlib import import_module


def module_getattr(package: str, modules: dict[str, str]) -> Callable[[str], object]:
    """The package's `__getattr__`. `modules` says where in it each name is defined."""

    def find(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{modules[name]}"), name)

    return find
