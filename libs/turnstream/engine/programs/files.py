"""Keeps what a manifest names, and what the platform reads for a game, inside the game's folder."""

import shutil
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from turnstream.engine.programs.manifest import Manifest

MOST_FILES = 1000
MOST_BYTES = 16 * 1024 * 1024


def command_of(manifest: Manifest, folder: Path) -> list[str]:
    """The command to run in the folder. Raises `ValueError`."""
    program, *arguments = manifest.command
    for word in manifest.command:
        _inside(folder, word)
    if program in ("python", "python3"):
        return [sys.executable, *arguments]
    if "/" in program and not shutil.which(folder / program):
        raise ValueError(f"the command {program} is no executable file in the game's folder")
    if "/" not in program and not shutil.which(program):
        here = f"; write ./{program} for the game's own file" * (folder / program).exists()
        raise ValueError(f"the game needs {program}, which is not on PATH{here}")
    return [program, *arguments]


def checked_files(manifest: Manifest, folder: Path) -> Path:
    """The folder of the files that the platform reads outside the sandbox. Raises `ValueError`."""
    home = _inside(folder, manifest.files)
    if not home.is_dir():
        raise ValueError(f"`files` names {manifest.files}, which is no folder")
    read = [home / name for name in ("texts", "board", "games")]
    if manifest.cards:
        read.append(_inside(home, manifest.cards.file))
    size = 0
    for count, path in enumerate(_walk(read), 1):
        status = path.lstat()
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
            raise ValueError(f"{path.relative_to(folder)} is a link, or no ordinary file")
        size += status.st_size
        if count > MOST_FILES or size > MOST_BYTES:
            most = f"{MOST_FILES:,} files and {MOST_BYTES >> 20} MiB"
            raise ValueError(f"texts/, board/ and games/ may together hold {most}")
    return home


def _walk(paths: list[Path]) -> Iterator[Path]:
    while paths:
        path = paths.pop()
        if path.is_symlink() or path.exists():
            yield path
            if path.is_dir():
                paths += path.iterdir()


def _inside(folder: Path, name: str) -> Path:
    try:
        path = (folder / name).resolve()
    except RuntimeError:
        raise ValueError(f"{name} is a loop of links") from None
    if Path(name).is_absolute() or ".." in Path(name).parts or not path.is_relative_to(folder):
        raise ValueError(f"{name} is outside the game's folder")
    return path
