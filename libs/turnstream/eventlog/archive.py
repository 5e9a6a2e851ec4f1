"""The archive of sealed tables. Each file holds a table's log and info; its head stays in Redis."""

import asyncio
import gzip
import zlib
from collections import OrderedDict

import msgspec
import structlog

from turnstream.contracts.errors import Rejected
from turnstream.eventlog.archive_backends import TIMEOUT_SECONDS, backend_at

log = structlog.get_logger()

_FILES_KEPT = 256
_READS_AT_ONCE = 32


class ArchiveUnavailable(Rejected):
    """A table exists, but its file is missing, damaged or out of reach."""

    def __init__(self, table_id: str) -> None:
        detail = f"table {table_id} is in the archive, from which it cannot be read just now"
        super().__init__(503, "archive_unavailable", detail)
        self.table_id = table_id


class Archived(msgspec.Struct, frozen=True):
    """A file's content, as MessagePack in gzip. The values are Redis's, byte for byte."""

    format: int
    table_id: str
    version: int
    info: bytes
    entries: list[tuple[bytes, bytes]]
    """The id and the message of each entry of the log's stream."""


FORMAT = 1
_decode = msgspec.msgpack.Decoder(Archived).decode


def file_name(table_id: str) -> str:
    partition, _, rest = table_id.partition("-")
    return f"{partition}/{rest[:2]}/{table_id}.msgpack.gz"


def _unpack(content: bytes, table_id: str, version: int) -> Archived:
    try:
        table = _decode(gzip.decompress(content))
    except (EOFError, zlib.error, msgspec.DecodeError, ValueError, RecursionError) as error:
        raise OSError(f"the file is damaged: {error}") from None
    if (table.format, table.table_id, table.version) != (FORMAT, table_id, version):
        raise OSError(f"the file holds {table.table_id} at version {table.version}")
    return table


class Archive:
    def __init__(self, location: str) -> None:
        """`location` is a directory or `s3://BUCKET/PREFIX`. Raises `BadInput`."""
        self.location = location
        self._backend = backend_at(location)
        self._recent: OrderedDict[tuple[str, int], bytes] = OrderedDict()
        self._reads = asyncio.Semaphore(_READS_AT_ONCE)

    async def store(self, table: Archived) -> None:
        """Writes a table's file, and reads it back. Raises `OSError` unless it is the same."""
        name = file_name(table.table_id)
        content = gzip.compress(msgspec.msgpack.encode(table), compresslevel=6, mtime=0)
        async with asyncio.timeout(4 * TIMEOUT_SECONDS):
            await self._backend.put(name, content)
            stored = await self._backend.get(name)
        if _unpack(stored, table.table_id, table.version) != table:
            raise OSError(f"{name} reads back differently")

    def at_hand(self, table_id: str, version: int) -> Archived | None:
        """Returns the table if its file is in the cache of recent reads, and never waits."""
        if (content := self._recent.get((table_id, version))) is None:
            return None
        self._recent.move_to_end((table_id, version))
        return _unpack(content, table_id, version)

    async def read(self, table_id: str, version: int) -> Archived:
        """Reads a table, whose file must end at `version`. Raises `ArchiveUnavailable`."""
        if table := self.at_hand(table_id, version):
            return table
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS), self._reads:
                content = await self._backend.get(file_name(table_id))
            table = _unpack(content, table_id, version)
        except OSError as error:
            where = {"table_id": table_id, "archive": self.location}
            log.error("an archived table cannot be read", error=repr(error), **where)
            raise ArchiveUnavailable(table_id) from None
        self._recent[table_id, version] = content
        if len(self._recent) > _FILES_KEPT:
            self._recent.popitem(last=False)
        return table
