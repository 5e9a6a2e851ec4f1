"""One partition's mail, webhooks and pushes that wait to be sent.

None of this is derived: a rebuild leaves it alone, and so notifies nobody again.
"""

from collections.abc import Collection, Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from turnstream.contracts.envelopes import SignInWanted
from turnstream.contracts.notices import Notice
from turnstream.eventlog.topics import PAGE, START
from turnstream.store.commit import Commit
from turnstream.store.connection import Connection
from turnstream.store.messaging import encode


class OutboxItem(Struct, frozen=True, array_like=True):
    """A message that waits to be sent. The address is looked up only then."""

    player_id: str
    channel: Literal["email", "webhook", "push"]
    notice: Notice | None
    """None for the mail that asks to confirm an address, and for the one that signs in."""
    asked_at: int = 0
    """For a confirmation: which request it answers. A later one makes it void."""
    failures: int = 0
    device_id: str = ""
    """For a push: the device that it goes to."""
    sign_in: SignInWanted | None = None


class Outbox:
    def __init__(self, redis: Connection, partition: int) -> None:
        self._redis = redis
        self._queue = f"ts:{{p{partition}}}:outbox"
        self._told = f"{self._queue}:told"
        self._positions = f"{self._queue}:positions"

    async def positions(self) -> tuple[str, str]:
        """How far the feed and the stream of turns have been looked through."""
        feed, turns = await self._redis.client.hmget(self._positions, "feed", "turns")
        return feed.decode() if feed else START, turns.decode() if turns else START

    def set_positions(self, commit: Commit, feed: str, turns: str) -> None:
        commit.set_fields(self._positions, {"feed": feed, "turns": turns})

    async def told(self, table_ids: Sequence[str]) -> dict[str, set[str]]:
        """By table, those of its present notices that have already been put in the outbox."""
        stored = await self._redis.client.hmget(self._told, table_ids) if table_ids else []
        return {
            table_id: msgspec.msgpack.decode(value, type=set[str]) if value else set()
            for table_id, value in zip(table_ids, stored, strict=True)
        }

    def set_told(self, commit: Commit, table_id: str, notices: Collection[str]) -> None:
        if notices:
            commit.add("HSET", self._told, table_id, encode(notices))
        else:
            commit.add("HDEL", self._told, table_id)

    def put(self, commit: Commit, item: OutboxItem, due: int) -> None:
        commit.add("ZADD", self._queue, due, encode(item))

    def put_off(self, commit: Commit, stored: bytes, due: int) -> None:
        """Makes an item fall due later, unless it has been removed meanwhile."""
        commit.add("ZADD", self._queue, "XX", "GT", due, stored)

    def remove(self, commit: Commit, stored: bytes) -> None:
        commit.add("ZREM", self._queue, stored)

    async def due(self, now: int) -> list[bytes]:
        """Encoded items, the most overdue first."""
        return list(await self._redis.client.zrangebyscore(self._queue, "-inf", now, 0, PAGE))
