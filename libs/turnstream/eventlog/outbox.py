"""One partition's mail and webhooks that wait to be sent.

None of this is derived: a rebuild leaves it alone, and so notifies nobody again.
"""

from collections.abc import Collection, Sequence

import msgspec

from turnstream.contracts.notices import Parcel
from turnstream.eventlog.commit import Commit
from turnstream.eventlog.connection import Connection
from turnstream.eventlog.messaging import encode
from turnstream.eventlog.topics import PAGE, START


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
        """By table, its present notices that have been dealt with."""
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

    async def post(self, parcel: Parcel, due: int) -> None:
        await self._redis.client.zadd(self._queue, {encode(parcel): due})

    def put(self, commit: Commit, parcel: Parcel, due: int) -> None:
        commit.add("ZADD", self._queue, due, encode(parcel))

    def put_off(self, commit: Commit, stored: bytes, due: int) -> None:
        commit.add("ZADD", self._queue, "XX", "GT", due, stored)

    def remove(self, commit: Commit, stored: bytes) -> None:
        commit.add("ZREM", self._queue, stored)

    async def due(self, now: int) -> list[bytes]:
        """Encoded parcels, the most overdue first."""
        return list(await self._redis.client.zrangebyscore(self._queue, "-inf", now, 0, PAGE))
