"""Lets a new consumer read every table that there has ever been, and then each change."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Self

from turnstream.contracts.tables import TableInfo
from turnstream.eventlog.feed_reader import FeedReader
from turnstream.eventlog.logs import Logs
from turnstream.eventlog.scan import LogScan
from turnstream.eventlog.topics import count_tables
from turnstream.runtime.paths import locate, open_logs
from turnstream.runtime.settings import ServerSettings
from turnstream.store import leases
from turnstream.store.connection import Connection, connect

_POLL_SECONDS = 0.25


class History(LogScan):
    """Gives each table as its log has it now, and then again whenever its `TableInfo` changes.

    A snapshot may come twice, or after a newer one, so compare their `version`. With a `name`, the
    position is kept in Redis, and the feeds keep all that follows it until `forget` is called. A
    snapshot counts as dealt with once the next one is asked for.
    """

    def __init__(self, redis: Connection, logs: Logs, name: str | None = None) -> None:
        super().__init__(logs)
        self._redis = redis
        self._feed = FeedReader(redis, name)
        self.positions = self._feed.positions
        """By partition, how far its feed has been given."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._feed.close()

    async def size(self) -> int:
        """How many tables there are."""
        return await count_tables(self._redis, await self._partitions())

    async def follow(self) -> AsyncIterator[TableInfo]:
        """Gives all that has not been given yet, and then waits for more, for ever."""
        while True:
            async for infos in self.catch_up():
                for info in infos:
                    yield info
            await asyncio.sleep(_POLL_SECONDS)

    async def catch_up(self) -> AsyncIterator[list[TableInfo]]:
        """Gives all that has not been given yet, in pages."""
        feed = self._feed
        for partition in range(await self._partitions()):
            await feed.renew_holds()
            if not await feed.has_position(partition):
                # What changes while the logs are being read comes from the feed afterwards.
                end = await feed.hold_all(partition)
                async for infos in self.snapshots(partition):
                    yield infos
                    await feed.renew_holds()
                await feed.move_to(partition, end)
            async for infos in feed.new_snapshots(partition):
                yield infos

    async def forget(self) -> None:
        """Ends a named consumer, so that the feeds no longer wait for it."""
        for partition in range(await self._partitions()):
            await self._feed.forget(partition)

    async def _partitions(self) -> int:
        return (await leases.roster(self._redis)).partitions


@asynccontextmanager
async def open_history(
    redis_url: str, name: str | None = None, archive: str | None = None
) -> AsyncIterator[History]:
    """Opens a `History` from outside the services. `archive` is the host's `--archive`, if any."""
    redis = await connect(redis_url)
    try:
        logs = open_logs(redis, await locate(redis, ServerSettings(archive=archive)))
        async with History(redis, logs, name) as history:
            yield history
    finally:
        await redis.close()
