"""Writes a new game: a small Python package or JavaScript program that plays as it is."""

import re
import shutil
from pathlib import Path
from string import Template
from typing import Literal, TypeAlias

from turnstream.contracts.services import PLATFORM
from turnstream.engine.errors import BadInput
from turnstream.engine.registry import installed_ids

Language: TypeAlias = Literal["python", "javascript"]

_TEMPLATES = {"python": "template", "javascript": "javascript"}
_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_NAME_CHARS = 32


def write_game(name: str, parent: Path, language: Language = "python") -> Path:
    """Writes the game in `parent/name`, whole or not at all. Raises `BadInput`."""
    _check_name(name)
    folder, template = parent / name, Path(__file__).parent / _TEMPLATES[language]
    words = {
        "id": name,
        "title": re.sub("[-_]", " ", name).title(),
        # The prefix keeps a game called `random` or `chess` from hiding another package.
        "package": f"turnstream_{name.replace('-', '_')}",
    }
    try:
        folder.mkdir()
    except FileExistsError:
        raise BadInput(f"{folder} already exists: remove it, or choose another name") from None
    except OSError as error:
        raise BadInput(f"cannot write {folder}: {error.strerror}") from None
    try:
        for source in template.rglob("*.template"):
            parts = source.relative_to(template).with_suffix("").parts
            target = folder.joinpath(*(words.get(part, part) for part in parts))
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(Template(source.read_text("utf-8")).substitute(words), "utf-8")
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise BadInput(f"cannot write {folder}: {error.strerror}") from None
    return folder


def _check_name(name: str) -> None:
    if not _NAME.fullmatch(name) or len(name) > _NAME_CHARS:
        raise BadInput(
            f"a game's name is up to {_NAME_CHARS} lower-case letters, digits and single hyphens,"
            f" starting with a letter, such as pearl-divers; got {name[:40]!r}"
        )
    # `turnstream service NAME` could not tell such a game from the platform's own service.
    if name in PLATFORM:
        raise BadInput(f"{name} is the name of one of the platform's services: choose another")
    for game in installed_ids():
        # To pip and to Python, a hyphen and an underscore are the same.
        if game.replace("_", "-") == name.replace("_", "-"):
            raise BadInput(f"a game called {game} is already installed: choose another name")
