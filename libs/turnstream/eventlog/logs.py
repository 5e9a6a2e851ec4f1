"""Reading tables' logs, and what is stored beside them.

A log is one stream. Entry `0-1` holds the header and the secret, entry `V-0` the record that
ends at version V, and entry `V-1` after the last record the seal.
"""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from typing import Any

import msgspec

from turnstream.contracts.log import Header, Log, Record, Seal
from turnstream.contracts.tables import Head, TableInfo
from turnstream.eventlog import keys
from turnstream.eventlog.commit import FIELD
from turnstream.eventlog.connection import Connection

OPENING_ID = "0-1"
_PAGE = 500

_opening = msgspec.msgpack.Decoder(tuple[Header, bytes]).decode
_record = msgspec.msgpack.Decoder(Record).decode
_seal = msgspec.msgpack.Decoder(Seal).decode
_head = msgspec.msgpack.Decoder(Head).decode
_info = msgspec.msgpack.Decoder(TableInfo).decode

StreamEntries = Sequence[tuple[bytes, dict[bytes, bytes]]]


def _records(entries: StreamEntries) -> list[Record]:
    return [_record(fields[FIELD]) for entry_id, fields in entries if entry_id.endswith(b"-0")]


def decode_log(entries: StreamEntries) -> Log:
    """Raises `msgspec.DecodeError` if what is stored is damaged."""
    header, secret = _opening(entries[0][1][FIELD])
    last_id, last = entries[-1]
    sealed = len(entries) > 1 and last_id.endswith(b"-1")
    return Log(header, secret, _records(entries), _seal(last[FIELD]) if sealed else None)


class Logs:
    """Every method takes well-formed table ids; see `keys.is_table_id`."""

    def __init__(self, redis: Connection) -> None:
        self._redis = redis

    async def stored(self, starts: Sequence[tuple[str, int | None]]) -> list[StreamEntries]:
        """The stream entries of each table after a version; with None, from its header on."""
        pipeline = self._redis.pipeline()
        for table_id, after in starts:
            pipeline.xrange(keys.log(table_id), "-" if after is None else after + 1)
        entries: list[StreamEntries] = await pipeline.execute()
        return entries

    async def read(self, table_id: str) -> Log | None:
        (entries,) = await self.stored([(table_id, None)])
        return decode_log(entries) if entries else None

    async def records_after(self, starts: Sequence[tuple[str, int]]) -> list[list[Record]]:
        """For each table and version, the records that hold a later entry."""
        return [_records(entries) for entries in await self.stored(starts)]

    async def header(self, table_id: str) -> Header | None:
        entries = await self._redis.client.xrange(keys.log(table_id), OPENING_ID, OPENING_ID)
        return decode_log(entries).header if entries else None

    async def heads(self, table_ids: Iterable[str]) -> dict[str, Head]:
        found = await self._fields(keys.heads, table_ids)
        return {table_id: _head(value) for table_id, value in found.items()}

    async def head(self, table_id: str) -> Head | None:
        return (await self.heads([table_id])).get(table_id)

    async def infos(self, table_ids: Iterable[str]) -> dict[str, TableInfo]:
        found = await self._fields(keys.infos, table_ids)
        return {table_id: _info(value) for table_id, value in found.items()}

    async def info(self, table_id: str) -> TableInfo | None:
        return (await self.infos([table_id])).get(table_id)

    async def faults(self, table_ids: Iterable[str]) -> dict[str, str]:
        """Why each stopped table was stopped. For operators: a reason may name a hidden card."""
        found = await self._fields(keys.faults, table_ids)
        return {table_id: value.decode() for table_id, value in found.items()}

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
