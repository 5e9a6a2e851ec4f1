"""The public names of a release, with their parameters.

`python -m tests.compat.names > tests/fixtures/names/VERSION.txt` records those of the checkout.
"""

import ast
import importlib
import inspect
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

ROOT = Path(__file__).parents[2]
SOURCES = ("libs/turnstream", "services/turnstream/rulesets")


def parameters(thing):
    """Their names, with `=` after those that have a default and `*` before keyword-only ones."""
    is_class = isinstance(thing, type)
    has_own = (
        not is_class or issubclass(thing, Struct | tuple) or inspect.isfunction(thing.__init__)
    )
    try:
        signature = inspect.signature(thing) if has_own and callable(thing) else None
    except (TypeError, ValueError):
        signature = None
    return [
        "*" * (one.kind is one.KEYWORD_ONLY) + one.name + "=" * (one.default is not one.empty)
        for one in (signature.parameters.values() if signature else ())
        if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
    ]


def _defined_in(body):
    for node in body:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names = [node.name]
            case ast.Assign(targets=[ast.Name("__all__")]):
                names = ast.literal_eval(node.value)
            case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
                names = [name]
            case _:
                names = []
        yield from ((name, node) for name in names if not name.startswith("_") and name != "log")


def public_names(root=ROOT):
    """Lines of the form `MODULE:NAME PARAMETER…`, for constants, functions, classes and methods."""
    for path in sorted(file for source in SOURCES for file in (root / source).rglob("*.py")):
        parts = path.relative_to(root).with_suffix("").parts[1:]
        module = importlib.import_module(".".join(parts).removesuffix(".__init__"))
        for name, node in _defined_in(ast.parse(path.read_text("utf-8")).body):
            thing, is_value = getattr(module, name), isinstance(node, ast.Assign | ast.AnnAssign)
            if isinstance(thing, TypeVar):
                continue
            yield " ".join([f"{module.__name__}:{name}", *(() if is_value else parameters(thing))])
            for method, inner in _defined_in(node.body if isinstance(node, ast.ClassDef) else ()):
                if isinstance(inner, ast.FunctionDef | ast.AsyncFunctionDef):
                    known = parameters(getattr(thing, method))
                    yield " ".join([f"{module.__name__}:{name}.{method}", *known])


if __name__ == "__main__":
    print(*public_names(), sep="\n")
