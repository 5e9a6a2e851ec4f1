"""Where the archive's files lie: in a directory, or in an S3-compatible bucket."""

import asyncio
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from typing import Protocol

from turnstream.engine.errors import BadInput
from turnstream.store.disk import sync_directory

TIMEOUT_SECONDS = 5


class ArchiveBackend(Protocol):
    """Stores and fetches the archive's files by name. Both methods raise `OSError` on failure."""

    async def put(self, name: str, content: bytes) -> None:
        """Stores a file whole or not at all. Once this returns, it survives a power cut."""

    async def get(self, name: str) -> bytes: ...


def backend_at(location: str) -> ArchiveBackend:
    """Chooses the backend without contacting it. Raises `BadInput` for an unusable location."""
    if location.startswith("s3://"):
        return Bucket(location)
    if "://" in location:
        scheme = location.partition("://")[0]
        raise BadInput(f"--archive must be a directory or s3://BUCKET/PREFIX, not {scheme}://")
    return Directory(Path(location).expanduser())


class Directory:
    def __init__(self, root: Path) -> None:
        self._root = root
        # The archive has its own threads, so that a hanging network disk holds up nothing else.
        self._threads = ThreadPoolExecutor(8, "archive")

    async def put(self, name: str, content: bytes) -> None:
        await asyncio.wrap_future(self._threads.submit(_write, self._root / name, content))

    async def get(self, name: str) -> bytes:
        return await asyncio.wrap_future(self._threads.submit((self._root / name).read_bytes))


def _write(path: Path, content: bytes) -> None:
    _make_directory(path.parent)
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_directory(path.parent)


def _make_directory(path: Path) -> None:
    if not path.is_dir():
        _make_directory(path.parent)
        path.mkdir(exist_ok=True)
        sync_directory(path.parent)


class Bucket:
    """The endpoint, region and credentials come from the usual `AWS_*` variables."""

    def __init__(self, url: str) -> None:
        try:
            from obstore.exceptions import BaseError
            from obstore.store import S3Store
        except ImportError:
            raise BadInput("an s3:// archive needs the extra s3: pip install '.[s3]'") from None
        self._failure = BaseError
        timeout = timedelta(seconds=TIMEOUT_SECONDS)
        try:
            self._store = S3Store.from_url(
                url, retry_config={"max_retries": 2, "retry_timeout": timeout}
            )
        except (BaseError, ValueError) as error:
            raise BadInput(f"cannot use the archive {url}: {_first_line(error)}") from None

    async def put(self, name: str, content: bytes) -> None:
        try:
            await self._store.put_async(name, content)
        except self._failure as error:
            raise OSError(_first_line(error)) from None

    async def get(self, name: str) -> bytes:
        try:
            return bytes(await (await self._store.get_async(name)).bytes_async())
        except self._failure as error:
            raise OSError(_first_line(error)) from None


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
