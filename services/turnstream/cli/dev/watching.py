"""Noticing that the author has saved."""

import asyncio
import os
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from watchfiles import Change, DefaultFilter, awatch

# Hidden files, those that Emacs, Excel and Vim make beside an open one, and logs.
_NO_PART_OF_A_GAME = re.compile(r"(^|/)([.#]|~\$|\d+$)|\.(tmp|bak|log|crswap|egg-info)(/|$)")
_is_source = DefaultFilter()
_QUIET_MS = 30
"""A save is complete when no file has changed for this long."""
_LOOK_MS = 200


def matters(folder: Path, change: Change, path: str) -> bool:
    if change == Change.modified and Path(path).is_dir():
        return False
    inner = Path(path).relative_to(folder).as_posix()
    return _is_source(change, inner) and not _NO_PART_OF_A_GAME.search(inner)


def _changed_at(path: str) -> int | None:
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return None


async def saves(folder: Path) -> AsyncIterator[None]:
    """Yields as soon as the folder is watched, so that no save is missed, and after each save."""
    while True:
        with suppress(FileNotFoundError):
            async for _ in _saves_until_replaced(folder):
                yield
        await asyncio.sleep(_LOOK_MS / 1000)


async def _saves_until_replaced(folder: Path) -> AsyncIterator[None]:
    """A change of branch can remove the folder and make another, which the watch would miss."""
    watched = os.open(folder, os.O_RDONLY)
    known: dict[str, int | None] | None = None
    try:
        async for changes in awatch(
            folder,
            watch_filter=lambda change, path: matters(folder, change, path),
            step=_QUIET_MS,
            rust_timeout=_LOOK_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        ):
            # One save can be reported twice, and must not take the new table away again.
            times = {path: _changed_at(path) for _, path in changes}
            if known is None or not times.items() <= known.items():
                known = times
                yield
            if not os.path.samestat(os.fstat(watched), folder.stat()):
                return
    finally:
        os.close(watched)
