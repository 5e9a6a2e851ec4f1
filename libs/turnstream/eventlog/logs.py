"""Reading tables' logs, and what is stored beside them.

A log is one Redis stream. Entry `0-1` holds the header and the secret, entry `V-0` holds the record
that ends at version V, and entry `V-1` after the last record holds the seal. A table that has a
sealed head and no info has moved to the archive.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from typing import Any

import msgspec

from turnstream.contracts.log import Header, Log, Record, Seal, StandingOrders
from turnstream.contracts.tables import Head, TableInfo
from turnstream.eventlog.archive import Archive, Archived, ArchiveUnavailable
from turnstream.store import keys
from turnstream.store.commit import FIELD
from turnstream.store.connection import Connection

OPENING_ID = "0-1"
_PAGE = 500
_FILES_AT_ONCE = 16


class _Opening(msgspec.Struct, array_like=True):
    header: dict[str, Any]
    secret: bytes


_opening = msgspec.msgpack.Decoder(_Opening).decode
_record = msgspec.msgpack.Decoder(Record).decode
_seal = msgspec.msgpack.Decoder(Seal).decode
_head = msgspec.msgpack.Decoder(Head).decode
_info = msgspec.msgpack.Decoder(TableInfo).decode

StreamEntries = Sequence[tuple[bytes, dict[bytes, bytes]]]


def decode_records(entries: StreamEntries) -> list[Record]:
    return [_record(fields[FIELD]) for entry_id, fields in entries if entry_id.endswith(b"-0")]


def decode_log(entries: StreamEntries) -> Log:
    """Raises `msgspec.DecodeError` if what is stored is damaged."""
    opening = _opening(entries[0][1][FIELD])
    header, secret = Header.from_stored(opening.header), opening.secret
    last_id, last = entries[-1]
    sealed = len(entries) > 1 and last_id.endswith(b"-1")
    return Log(header, secret, decode_records(entries), _seal(last[FIELD]) if sealed else None)


def _entries_after(table: Archived, after: int | None) -> StreamEntries:
    return [
        (entry_id, {FIELD: message})
        for entry_id, message in table.entries
        if after is None or int(entry_id.partition(b"-")[0]) > after
    ]


class Logs:
    """Reads tables from Redis or the archive. Ids must be well formed; see `keys.is_table_id`.

    Reading the log, header or info of an archived table raises `ArchiveUnavailable` if the archive
    fails, or if none was given. `runtime.paths.open_logs` makes a `Logs` that has one.
    """

    def __init__(self, redis: Connection, archive: Archive | None = None) -> None:
        self._redis = redis
        self.archive = archive

    async def stored(self, starts: Sequence[tuple[str, int | None]]) -> list[StreamEntries]:
        """Reads each table's stream entries after a version, or all of them if that is None."""
        found, archived = await self._in_redis(starts)
        tables = await self._from_archive(archived)
        return [
            _entries_after(tables[table_id], after) if table_id in tables else entries
            for (table_id, after), entries in zip(starts, found, strict=True)
        ]

    async def at_hand(self, starts: Sequence[tuple[str, int | None]]) -> list[StreamEntries | None]:
        """Like `stored`, but gives None for a table whose file would have to be fetched."""
        found, archived = await self._in_redis(starts)
        ready: list[StreamEntries | None] = list(found)
        for index, (table_id, after) in enumerate(starts):
            if table_id in archived:
                table = self.archive and self.archive.at_hand(table_id, archived[table_id])
                ready[index] = _entries_after(table, after) if table else None
        return ready

    async def read(self, table_id: str) -> Log | None:
        (entries,) = await self.stored([(table_id, None)])
        return decode_log(entries) if entries else None

    async def records_after(self, starts: Sequence[tuple[str, int]]) -> list[list[Record]]:
        """For each table and version, the records that hold a later entry."""
        return [decode_records(entries) for entries in await self.stored(starts)]

    async def header(self, table_id: str) -> Header | None:
        entries = await self._redis.client.xrange(keys.log(table_id), OPENING_ID, OPENING_ID)
        if not entries:
            entries = (await self.stored([(table_id, None)]))[0][:1]
        return decode_log(entries).header if entries else None

    async def heads(self, table_ids: Iterable[str]) -> dict[str, Head]:
        found = await self._fields(keys.heads, table_ids)
        return {table_id: _head(value) for table_id, value in found.items()}

    async def head(self, table_id: str) -> Head | None:
        return (await self.heads([table_id])).get(table_id)

    async def infos(self, table_ids: Iterable[str], partial: bool = False) -> dict[str, TableInfo]:
        """Reads infos. With `partial`, a table that the archive fails to give is left out."""
        wanted = list(table_ids)
        found = await self._fields(keys.infos, wanted)
        archived = await self._archived(one for one in wanted if one not in found)
        for table_id, table in (await self._from_archive(archived, partial)).items():
            found[table_id] = table.info
        return {table_id: _info(found[table_id]) for table_id in wanted if table_id in found}

    async def info(self, table_id: str) -> TableInfo | None:
        return (await self.infos([table_id])).get(table_id)

    async def faults(self, table_ids: Iterable[str]) -> dict[str, str]:
        """Why each stopped table was stopped. A reason may name a hidden card: show no player."""
        found = await self._fields(keys.faults, table_ids)
        return {table_id: value.decode() for table_id, value in found.items()}

    async def standing_orders(self, table_ids: Iterable[str]) -> dict[str, StandingOrders]:
        """They are each seat's secret, so only a table's writer reads them."""
        found = await self._fields(keys.orders, table_ids)
        return {one: msgspec.msgpack.decode(v, type=StandingOrders) for one, v in found.items()}

    async def table_ids(self, partition: int) -> AsyncIterator[list[str]]:
        """Every table of a partition, in pages, in order of creation."""
        start = b"-"
        while page := await self._redis.client.xrange(keys.index(partition), start, count=_PAGE):
            yield [fields[FIELD].decode() for _, fields in page]
            start = b"(" + page[-1][0]

    async def all_heads(self, partition: int) -> AsyncIterator[tuple[str, Head]]:
        async for table_id, value in self._redis.client.hscan_iter(
            keys.heads(partition), count=_PAGE
        ):
            yield table_id.decode(), _head(value)

    async def _in_redis(
        self, starts: Sequence[tuple[str, int | None]]
    ) -> tuple[list[StreamEntries], dict[str, int]]:
        """Returns the entries found in Redis, and the last version of each archived table."""
        pipeline = self._redis.pipeline()
        for table_id, after in starts:
            pipeline.xrange(keys.log(table_id), "-" if after is None else after + 1)
        found: list[StreamEntries] = await pipeline.execute()
        empty = (start[0] for start, entries in zip(starts, found, strict=True) if not entries)
        return found, await self._archived(empty)

    async def _archived(self, table_ids: Iterable[str]) -> dict[str, int]:
        """The last version of each of these tables that is in the archive."""
        heads = await self.heads(table_ids)
        sealed = {table_id: head.version for table_id, head in heads.items() if head.sealed}
        in_redis = await self._fields(keys.infos, sealed)
        return {table_id: sealed[table_id] for table_id in sealed.keys() - in_redis.keys()}

    async def _from_archive(
        self, versions: dict[str, int], partial: bool = False
    ) -> dict[str, Archived]:
        async def read(table_id: str) -> Archived:
            if self.archive is None:
                raise ArchiveUnavailable(table_id)
            return await self.archive.read(table_id, versions[table_id])

        tables, wanted = {}, list(versions)
        for start in range(0, len(wanted), _FILES_AT_ONCE):
            reads = map(read, wanted[start : start + _FILES_AT_ONCE])
            for outcome in await asyncio.gather(*reads, return_exceptions=True):
                if isinstance(outcome, Archived):
                    tables[outcome.table_id] = outcome
                elif not (partial and isinstance(outcome, ArchiveUnavailable)):
                    raise outcome
        return tables

    async def _fields(
        self, key_of: Callable[[int], str], table_ids: Iterable[str]
    ) -> dict[str, Any]:
        by_partition = defaultdict(list)
        for table_id in table_ids:
            by_partition[keys.partition_of(table_id)].append(table_id)
        found = {}
        for partition, ids in by_partition.items():
            values = await self._redis.client.hmget(key_of(partition), ids)
            found.update({one: value for one, value in zip(ids, values, strict=True) if value})
        return found
