"""Keeps every name of release 0.1.0 importable from its old path, by the table in `moved`.

Each package that has lost a module or a name imports this one, and that installs the finder.
"""

import importlib
import importlib.util
import sys
from collections.abc import Sequence
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from types import ModuleType
from typing import Any

from turnstream.compat.moved import MODULES, NAMES

_ROOT = "turnstream."
_OLD_PACKAGES = ("runtime.host", "runtime.writer")


def _new_module(old: str) -> str | None:
    for package in _OLD_PACKAGES:
        if old.startswith(f"{package}.") and old not in MODULES:
            return old.replace(package, MODULES[package], 1)
    return MODULES.get(old)


def _look_up(old: str, name: str) -> Any:
    """The `__getattr__` of the module at the path `old`."""
    module = _new_module(old)
    if name in NAMES.get(old, ()):
        module, _, new_name = NAMES[old][name].partition(":")
        return attrgetter(new_name or name)(importlib.import_module(_ROOT + module))
    if module and name == "__all__":
        names = vars(importlib.import_module(_ROOT + module))
        return [one for one in (*names, *NAMES.get(old, ())) if not one.startswith("_")]
    if module and not name.startswith("__"):
        return getattr(importlib.import_module(_ROOT + module), name)
    raise AttributeError(f"module {_ROOT + old!r} has no attribute {name!r}")


def _forwarding_module(spec: ModuleSpec) -> ModuleType:
    module = ModuleType(spec.name)
    vars(module)["__getattr__"] = partial(_look_up, spec.name.removeprefix(_ROOT))
    return module


class _StillThere(SourceFileLoader):
    """Loads a module that has kept its path, but has lost some of its names."""

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _forwarding_module(spec)


class _Gone(Loader):
    """Stands in for a module that has moved."""

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _forwarding_module(spec)

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.removeprefix(_ROOT)
        if old not in NAMES and old not in _OLD_PACKAGES:
            # It has moved whole, so both paths can give the very same module.
            sys.modules[module.__name__] = importlib.import_module(f"{_ROOT}{_new_module(old)}")

    def get_code(self, name: str) -> Any:
        """For `python -m`."""
        new = f"{_ROOT}{_new_module(name.removeprefix(_ROOT))}"
        return compile(f"import runpy; runpy.run_module({new!r}, run_name=__name__)", name, "exec")


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        old = name.removeprefix(_ROOT)
        if old == name:
            return None
        if (new := _new_module(old)) and importlib.util.find_spec(_ROOT + new):
            return ModuleSpec(name, _Gone(), is_package=old in _OLD_PACKAGES)
        spec = PathFinder.find_spec(name, path) if old in NAMES else None
        if spec and spec.origin:
            spec.loader = _StillThere(name, spec.origin)
        return spec


sys.meta_path.insert(0, _Finder())
