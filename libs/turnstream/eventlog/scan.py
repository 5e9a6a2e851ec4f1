"""Reading every table of a partition from its log, to get each one's latest snapshot."""

import asyncio
from collections.abc import AsyncIterator

from turnstream.contracts.tables import TableInfo
from turnstream.engine.table import Table
from turnstream.eventlog.archive import ArchiveUnavailable
from turnstream.eventlog.logs import Logs, StreamEntries, decode_log
from turnstream.eventlog.topics import UNREADABLE

_LOGS_PER_READ = 25
_DAMAGED = (*UNREADABLE, LookupError, TypeError)


class LogScan:
    def __init__(self, logs: Logs) -> None:
        self._logs = logs
        self.tables = self.moves = 0
        """How many have been read so far."""
        self.damaged: dict[str, str] = {}
        """The tables whose logs cannot be read, and why."""

    async def snapshots(self, partition: int) -> AsyncIterator[list[TableInfo]]:
        """Gives the partition's tables in pages, in order of creation."""
        async for table_ids in self._logs.table_ids(partition):
            for start in range(0, len(table_ids), _LOGS_PER_READ):
                yield await self._read(table_ids[start : start + _LOGS_PER_READ])

    async def _read(self, table_ids: list[str]) -> list[TableInfo]:
        try:
            stored = await self._logs.stored([(table_id, None) for table_id in table_ids])
        except ArchiveUnavailable as error:
            if len(table_ids) == 1:
                self.damaged[error.table_id] = "its file in the archive cannot be read"
                return []
            singly = await asyncio.gather(*(self._read([table_id]) for table_id in table_ids))
            return [info for some in singly for info in some]
        return [info for info in map(self._fold, table_ids, stored) if info]

    def _fold(self, table_id: str, entries: StreamEntries) -> TableInfo | None:
        try:
            log = decode_log(entries)
            info = Table.from_log(log).info()
        except _DAMAGED as error:
            self.damaged[table_id] = repr(error) if entries else "the log is missing"
            return None
        self.tables += 1
        self.moves += sum(record.facts[0].type == "MoveMade" for record in log.records)
        return info
