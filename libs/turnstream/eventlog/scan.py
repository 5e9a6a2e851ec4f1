"""Reading every table of a partition from its log, to get each one's latest snapshot."""

import asyncio
from collections.abc import AsyncIterator

from turnstream.contracts.log import Log
from turnstream.contracts.tables import TableInfo
from turnstream.engine.table import Table
from turnstream.eventlog.archive import ArchiveUnavailable
from turnstream.eventlog.logs import Logs, StreamEntries, decode_log
from turnstream.eventlog.topics import UNREADABLE

_LOGS_PER_READ = 25
DAMAGED = (*UNREADABLE, LookupError, TypeError)
"""What decoding or folding a damaged log raises."""


class LogScan:
    def __init__(self, logs: Logs) -> None:
        self._logs = logs
        self.tables = self.moves = 0
        """How many have been read so far."""
        self.damaged: dict[str, str] = {}
        """The tables whose logs cannot be read, and why."""

    async def logs(self, partition: int) -> AsyncIterator[list[Log]]:
        """Gives the partition's logs in pages, in order of creation."""
        async for table_ids in self._logs.table_ids(partition):
            for start in range(0, len(table_ids), _LOGS_PER_READ):
                yield await self._read(table_ids[start : start + _LOGS_PER_READ])

    async def snapshots(self, partition: int) -> AsyncIterator[list[TableInfo]]:
        """Gives the partition's tables in pages, in order of creation."""
        async for logs in self.logs(partition):
            yield [info for info in map(self._fold, logs) if info]

    async def _read(self, table_ids: list[str]) -> list[Log]:
        try:
            stored = await self._logs.stored([(table_id, None) for table_id in table_ids])
        except ArchiveUnavailable as error:
            if len(table_ids) == 1:
                self.damaged[error.table_id] = "its file in the archive cannot be read"
                return []
            singly = await asyncio.gather(*(self._read([table_id]) for table_id in table_ids))
            return [log for some in singly for log in some]
        return [log for log in map(self._decode, table_ids, stored) if log]

    def _decode(self, table_id: str, entries: StreamEntries) -> Log | None:
        try:
            return decode_log(entries)
        except DAMAGED as error:
            self.damaged[table_id] = repr(error) if entries else "the log is missing"
            return None

    def _fold(self, log: Log) -> TableInfo | None:
        try:
            info = Table.from_log(log).info()
        except DAMAGED as error:
            self.damaged[log.header.table_id] = repr(error)
            return None
        self.tables += 1
        self.moves += sum(record.facts[0].type == "MoveMade" for record in log.records)
        return info
