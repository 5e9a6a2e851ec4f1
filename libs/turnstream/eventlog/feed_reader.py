"""A reader's place in each partition's feed, for a reader that is not one of the services.

A feed is trimmed behind its slowest reader, so a reader reports its position: that is a hold.
Every reader has a temporary hold, which lapses unless it is renewed. A reader with a name swaps
that for a lasting hold as soon as it has a position to keep.
"""

import secrets
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from turnstream.contracts.tables import TableInfo
from turnstream.engine.errors import BadInput
from turnstream.eventlog.topics import FEED, PAGE, START, UNREADABLE, decode_infos
from turnstream.store.connection import OUTAGE, Connection

_HOLD_SECONDS = 600
_RENEW_SECONDS = 60


class FeedReader:
    def __init__(self, redis: Connection, name: str | None) -> None:
        if name in FEED.always_read_by:
            raise BadInput(f"the name {name!r} belongs to one of the platform's own consumers")
        self._redis = redis
        self._name = name
        self._temporary_name = f"visitor-{secrets.token_hex(4)}"
        self._temporary_holds: dict[int, str] = {}
        self._renewed = time.monotonic()
        self.positions: dict[int, str] = {}
        """By partition, how far the feed has been read. A partition is missing here if the reader
        has not begun on it, or if its hold lapsed and the feed was trimmed past it.
        """

    async def has_position(self, partition: int) -> bool:
        """A reader with a name also finds the position that an earlier run has stored."""
        if partition not in self.positions and self._name:
            stored = await FEED.readers(self._redis, partition)
            if self._name in stored:
                self.positions[partition] = stored[self._name]
        return partition in self.positions

    async def hold_all(self, partition: int) -> str:
        """Stops the feed from being trimmed for now, and returns the position of its end."""
        await self._hold_for_now(partition, START)
        return await FEED.end(self._redis, partition)

    async def new_snapshots(self, partition: int) -> AsyncIterator[list[TableInfo]]:
        """Gives what follows the position, in pages. The position moves on after each page."""
        while partition in self.positions:
            position = self.positions[partition]
            page = await FEED.read(self._redis, partition, position)
            if not page.messages:
                return
            # The hold is checked after the read, since a read cannot tell that it skipped a gap.
            if not self._name and not await self._hold_for_now(partition, position):
                return
            infos = []
            for message in page.messages:
                # An unreadable message is skipped here, since the services make a dead letter of
                # it.
                with suppress(*UNREADABLE):
                    infos += decode_infos(message, partition)
            yield infos
            await self.move_to(partition, page.position)
            if len(page.messages) < PAGE:
                return

    async def move_to(self, partition: int, position: str) -> None:
        self.positions[partition] = position
        if self._name is None:
            await self._hold_for_now(partition, position)
            return
        nothing_missed = await FEED.hold(self._redis, partition, self._name, position)
        if self._temporary_holds.pop(partition, None):
            await FEED.release(self._redis, partition, self._temporary_name)
        if not nothing_missed:
            await self.forget(partition)

    async def forget(self, partition: int) -> None:
        self.positions.pop(partition, None)
        await FEED.release(self._redis, partition, self._name or self._temporary_name)

    async def renew_holds(self) -> None:
        if time.monotonic() - self._renewed > _RENEW_SECONDS:
            self._renewed = time.monotonic()
            for partition, position in self._temporary_holds.items():
                await self._hold_for_now(partition, position)

    async def close(self) -> None:
        with suppress(*OUTAGE):  # The temporary holds also lapse by themselves.
            for partition in self._temporary_holds:
                await FEED.release(self._redis, partition, self._temporary_name)

    async def _hold_for_now(self, partition: int, position: str) -> bool:
        """Returns False, and drops the position, if the feed has been trimmed past it."""
        self._temporary_holds[partition] = position
        name = self._temporary_name
        nothing_missed = await FEED.hold(self._redis, partition, name, position, _HOLD_SECONDS)
        if not nothing_missed:
            self.positions.pop(partition, None)
        return nothing_missed
