"""The game folders that `--games-from` offers."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from turnstream.contracts.services import PLATFORM
from turnstream.engine.errors import BadInput
from turnstream.engine.programs.manifest import MANIFEST, printable, read_manifest

GAMES_FROM = "TURNSTREAM_GAMES_FROM"


class Offer(NamedTuple):
    folders: dict[str, Path]
    """By id. A folder with a bad manifest goes by its own name, so that loading it says why."""
    left_out: list[str]
    """Why each other folder is not offered."""


def game_folders(is_taken: Callable[[str], bool]) -> Offer:
    """No folder gets an id that is taken. Raises `BadInput` if the directory cannot be read."""
    claims: dict[str, list[Path]] = {}
    for folder in _with_a_manifest():
        claims.setdefault(_id_of(folder), []).append(folder)
    offer = Offer({}, [])
    for game, folders in claims.items():
        for folder in folders:
            if game in PLATFORM or is_taken(game):
                cause = f"the id {game} is that of an installed game or a service"
            elif len(folders) > 1 and folder.name != game:
                cause = f"another folder has the id {game}, and only one of that name may keep it"
            else:
                offer.folders[game] = folder
                continue
            offer.left_out.append(printable(f"{folder}: {cause}"))
    return offer


def _with_a_manifest() -> list[Path]:
    if not (given := os.environ.get(GAMES_FROM)):
        return []
    directory = Path(given).expanduser().resolve()
    if os.path.lexists(directory / MANIFEST):
        return [directory]
    try:
        return sorted(one for one in directory.iterdir() if os.path.lexists(one / MANIFEST))
    except OSError as error:
        raise BadInput(f"cannot read games from {given}: {error.strerror}") from None


def _id_of(folder: Path) -> str:
    try:
        return read_manifest(folder)[0].id
    except BadInput:
        return printable(folder.name).replace("@", "-")
