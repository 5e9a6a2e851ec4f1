"""The host reads a game's texts, board and cards outside the sandbox, and publishes them."""

from collections.abc import Iterator
from pathlib import Path

from turnstream.engine.errors import BadInput
from turnstream.engine.sandbox.limits import MIB

PUBLISHED_BYTES = 16 * MIB
_PUBLISHED = ("board", "texts")
_NEVER_READ = (".git", ".venv", "node_modules")


def check_folder(folder: Path) -> None:
    """Raises `BadInput` if the host could be led to read a file elsewhere, or without end."""
    size = 0
    for path in _entries(folder):
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            raise BadInput(
                f"{str(path)!r} is a link or a special file, which a stranger's game may not have"
            )
        if any(part in _PUBLISHED for part in path.relative_to(folder).parts):
            size += path.stat().st_size
    if size > PUBLISHED_BYTES:
        raise BadInput(f"the board and texts in {folder} exceed {PUBLISHED_BYTES // MIB} MiB")


def _entries(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name not in _NEVER_READ:
            yield path
            yield from path.rglob("*")
