"""Loading the game in an author's folder, whether or not it is installed."""

import json
import pkgutil
import sys
import tomllib
from functools import cache
from pathlib import Path

import turnstream
from turnstream.engine.conformance.declarations import misdeclared
from turnstream.engine.errors import BadInput
from turnstream.engine.programs import load_folder
from turnstream.engine.programs.manifest import MANIFEST
from turnstream.engine.registry import GROUP
from turnstream.engine.ruleset import AnyRuleset, Ruleset

_PROJECT = "pyproject.toml"
_PACKAGE = "__init__.py"


def checked_folder(path: Path) -> Path:
    """Raises `BadInput` unless this is a game's folder. The game in it may be broken."""
    folder = path.expanduser().resolve()
    try:
        names = {one.name for one in folder.iterdir()}
    except NotADirectoryError:
        raise BadInput(f"{path} is a file; give the game's folder") from None
    except OSError as error:
        raise BadInput(f"cannot read the folder {path}: {error.strerror}") from None
    try:
        games = _entry_points(folder)
    except BadInput:
        return folder  # The page will say what is wrong with the file.
    if len(games) > 1:
        raise BadInput(f"{path} has the games {', '.join(games)}; give the package of one")
    if not (games or names & {MANIFEST, _PACKAGE}):
        raise _no_game(path)
    return folder


def _no_game(path: Path) -> BadInput:
    return BadInput(
        f"{path} is no game's folder: it has no {MANIFEST}, no {_PACKAGE}, and no {_PROJECT} with"
        f" an entry point in {GROUP}; `turnstream new-game NAME` writes one"
    )


def _entry_points(folder: Path) -> dict[str, str]:
    """By id. The entry points of further versions are left out."""
    if not (file := folder / _PROJECT).exists():
        return {}
    try:
        project = tomllib.loads(file.read_text("utf-8-sig")).get("project", {})
        points = project.get("entry-points", {}).get(GROUP, {})
        return {name: target for name, target in points.items() if "." not in name}
    except (OSError, ValueError, AttributeError) as error:
        raise BadInput(f"{file}: {error}") from None


@cache
def load(folder: Path, _service: str = "") -> AnyRuleset:
    """Imports the game, so call it only in a process that the next save will end.

    The pool of bots also passes the game's `ID@VERSION`, but a folder holds only one game.
    """
    rules: AnyRuleset
    if points := _entry_points(folder):
        rules = _imported(folder, next(iter(points.values())), [folder, folder / "src"])
    elif (folder / MANIFEST).exists():
        rules = load_folder(folder)
    elif (folder / _PACKAGE).exists():
        root = _import_root(folder)
        rules = _imported(folder, ".".join(folder.relative_to(root).parts) + ":RULES", [root])
    else:
        raise _no_game(folder)
    _check_texts(rules.folder / "texts")
    if faults := list(misdeclared(rules)):
        raise BadInput("\n".join(faults))
    return rules


def _import_root(package: Path) -> Path:
    """The folder that must be on `sys.path` for the package to be imported."""
    if package.parent.parent in map(Path, turnstream.__path__):  # One of Turnstream's own games.
        return package.parents[2]
    return next(one for one in package.parents if not (one / _PACKAGE).exists())


def _imported(folder: Path, target: str, roots: list[Path]) -> AnyRuleset:
    sys.path[:0] = map(str, roots)
    rules = pkgutil.resolve_name(target)
    if not isinstance(rules, Ruleset):
        raise BadInput(f"{target} must be an instance of a Ruleset")
    if not rules.folder.resolve().is_relative_to(folder):
        raise BadInput(f"{target} takes its rules from {rules.folder}, and not from {folder}")
    return rules


def _check_texts(folder: Path) -> None:
    """The platform's own reader names neither the file nor the line."""
    for path in sorted(folder.rglob("[!.]*.json")):
        try:
            texts = json.loads(path.read_text("utf-8-sig"))
        except ValueError as error:
            raise BadInput(f"{path}: {error}") from None
        if not isinstance(texts, dict):
            raise BadInput(f"{path} must hold one JSON object")
        for key, text in texts.items():
            if not isinstance(text, str):
                raise BadInput(f"{path}: the text {key} must be a string")
