"""Reading every table that there has ever been, and then each change. For new consumers."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Self

from turnstream.contracts.tables import TableInfo
from turnstream.engine.errors import BadInput
from turnstream.engine.table import Table
from turnstream.eventlog import leases
from turnstream.eventlog.archive import ArchiveUnavailable
from turnstream.eventlog.connection import OUTAGE, Connection, connect
from turnstream.eventlog.logs import Logs, StreamEntries, decode_log
from turnstream.eventlog.topics import FEED, PAGE, START, UNREADABLE, count_tables, decode_infos
from turnstream.runtime.paths import locate
from turnstream.runtime.settings import Settings
from turnstream.runtime.storage import open_logs

_LOGS_PER_READ = 25
_HOLD_SECONDS = 600
_RENEW_SECONDS = 60
_POLL_SECONDS = 0.25
_DAMAGED = (*UNREADABLE, LookupError, TypeError)


class History:
    """Gives each table as its log has it now, and then again whenever its seats or status change.

    A snapshot may come twice, or after a newer one: `version` tells. With a `name` the place is
    kept in Redis, and the feeds keep what follows it, until `forget`. A snapshot counts as dealt
    with once the next is asked for.
    """

    def __init__(self, redis: Connection, logs: Logs, name: str | None = None) -> None:
        if name in FEED.always_read_by:
            raise BadInput(f"the name {name!r} belongs to one of the platform's own consumers")
        self._redis = redis
        self._logs = logs
        self._name = name
        self._visitor = f"visitor-{secrets.token_hex(4)}"
        self._held: dict[int, str] = {}
        self._renewed = time.monotonic()
        self.positions: dict[int, str] = {}
        """By partition, how far its feed has been given."""
        self.tables = self.moves = 0
        """How many have been read from the logs."""
        self.damaged: dict[str, str] = {}
        """The tables whose logs cannot be read, and why."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        with suppress(*OUTAGE):  # The holds also lapse by themselves.
            for partition in self._held:
                await FEED.release(self._redis, partition, self._visitor)

    async def size(self) -> int:
        """How many tables there are."""
        return await count_tables(self._redis, (await leases.roster(self._redis)).partitions)

    async def follow(self) -> AsyncIterator[TableInfo]:
        """Never ends."""
        while True:
            async for infos in self.catch_up():
                for info in infos:
                    yield info
            await asyncio.sleep(_POLL_SECONDS)

    async def catch_up(self) -> AsyncIterator[list[TableInfo]]:
        """All that has not been given yet, in pages."""
        for partition in range((await leases.roster(self._redis)).partitions):
            await self._renew_holds()
            if not await self._can_go_on(partition):
                await self._hold(partition, START)
                end = await FEED.end(self._redis, partition)
                async for infos in self._from_logs(partition):
                    yield infos
                await self._reach(partition, end)
            async for infos in self._from_feed(partition):
                yield infos

    async def forget(self) -> None:
        """Ends a named consumer, so that the feeds no longer wait for it."""
        self.positions.clear()
        for partition in range((await leases.roster(self._redis)).partitions):
            await FEED.release(self._redis, partition, self._name or self._visitor)

    async def _can_go_on(self, partition: int) -> bool:
        if partition in self.positions:
            return True
        stored = (await FEED.readers(self._redis, partition)).get(self._name or "")
        if stored:
            self.positions[partition] = stored
        return stored is not None

    async def _from_logs(self, partition: int) -> AsyncIterator[list[TableInfo]]:
        async for table_ids in self._logs.table_ids(partition):
            for start in range(0, len(table_ids), _LOGS_PER_READ):
                some = table_ids[start : start + _LOGS_PER_READ]
                yield await self._read(some)
                await self._renew_holds()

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

    async def _from_feed(self, partition: int) -> AsyncIterator[list[TableInfo]]:
        while partition in self.positions:
            page = await FEED.read(self._redis, partition, self.positions[partition])
            if not page.messages:
                return
            # Checked after the read, which would have passed over a gap without a word.
            if not self._name and not await self._hold(partition, self.positions[partition]):
                return
            infos = []
            for message in page.messages:
                with suppress(*UNREADABLE):  # The services make a dead letter of it.
                    infos += decode_infos(message, partition)
            yield infos
            await self._reach(partition, page.position)
            if len(page.messages) < PAGE:
                return

    async def _reach(self, partition: int, position: str) -> None:
        self.positions[partition] = position
        if self._name is None:
            await self._hold(partition, position)
            return
        whole = await FEED.hold(self._redis, partition, self._name, position)
        if self._held.pop(partition, None):
            await FEED.release(self._redis, partition, self._visitor)
        if not whole:
            del self.positions[partition]
            await FEED.release(self._redis, partition, self._name)

    async def _hold(self, partition: int, position: str) -> bool:
        """If the hold had lapsed and the feed has moved on, the logs will be read again."""
        self._held[partition] = position
        whole = await FEED.hold(self._redis, partition, self._visitor, position, _HOLD_SECONDS)
        if not whole:
            self.positions.pop(partition, None)
        return whole

    async def _renew_holds(self) -> None:
        if time.monotonic() - self._renewed > _RENEW_SECONDS:
            self._renewed = time.monotonic()
            for partition, position in self._held.items():
                await self._hold(partition, position)


@asynccontextmanager
async def open_history(
    redis_url: str, name: str | None = None, archive: str | None = None
) -> AsyncIterator[History]:
    """For a program of one's own. `archive` is the host's setting, if it has one."""
    redis = await connect(redis_url)
    try:
        logs = open_logs(redis, await locate(redis, Settings(archive=archive)))
        async with History(redis, logs, name) as history:
            yield history
    finally:
        await redis.close()
