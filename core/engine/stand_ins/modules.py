"""Modules that a script imports and gets from here instead."""

import importlib
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Tell = Callable[[str], None]
# Gives a module's attribute by name, or None if it has no such thing.
Lookup = Callable[[str], Any]


class Finder:
    """Serves each module in `lookups`. A name that ends in a dot covers its submodules too."""

    def __init__(self, lookups: dict[str, Lookup]) -> None:
        self._lookups = lookups

    def _lookup(self, name: str) -> Lookup | None:
        packages = (known for known in self._lookups if known[-1] == "." and f"{name}.".startswith(known))
        return self._lookups.get(next(packages, name))

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        # `from package import Missing` tries a submodule of that name.
        if self._lookup(name) is None or ("." in name and name.rpartition(".")[2][:1].isupper()):
            return None
        loader: Any = self
        return ModuleSpec(name, loader, origin="a stand-in", is_package=True)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        lookup = self._lookup(module.__name__)

        def attribute(name: str) -> Any:
            found = None if name.startswith("__") or lookup is None else lookup(name)
            if found is None:
                raise AttributeError(f"`{module.__name__}` is a stand-in here, and it has no `{name}`.")
            setattr(module, name, found)
            return found

        vars(module).update(__getattr__=attribute, __file__="a stand-in")


def replace(lookups: dict[str, Lookup]) -> None:
    """Even where the real module is installed."""
    sys.meta_path.insert(0, Finder(lookups))


def supply(lookups: dict[str, Lookup]) -> None:
    """Only where the real module is missing."""
    sys.meta_path.append(Finder(lookups))


def nothing(name: str) -> None:
    """For a package that is only there to hold another."""


def drawn_from(*modules: str) -> Lookup:
    def lookup(name: str) -> Any:
        found = (getattr(importlib.import_module(module), name, None) for module in modules)
        return next((value for value in found if value is not None), None)

    return lookup
