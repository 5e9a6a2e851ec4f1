"""Where projections are kept: under `ts:derived:`, in generations.

A generation is one complete copy of a projection's data. A rebuild fills a new one, the draft,
while readers go on using the current one.

All keys of one projection share a hash slot. So a consumer can store its position in the same
commit as its writes, and one write switches every reader to a rebuilt generation.
"""

import secrets
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Self, TypeVar

import msgspec
from msgspec import Struct

from turnstream.eventlog.topics import START
from turnstream.store.commit import Commit
from turnstream.store.connection import Connection
from turnstream.store.messaging import encode

T = TypeVar("T")

PREFIX = "ts:derived:"
DRAFT_SECONDS = 60
"""How long a draft is kept after its builder last renewed it."""
_UNBUILT = "none"
_KEYS_PER_DELETE = 500


class Row(NamedTuple):
    """One member of one of a generation's sorted sets."""

    listing: str
    member: str
    score: int = 0


class Mark(Struct, frozen=True, array_like=True):
    """How far a table has been projected, and the rows that a later change may take back."""

    version: int
    rows: tuple[Row, ...] = ()


_mark = msgspec.msgpack.Decoder(Mark).decode


def _key(projection: str, name: str) -> str:
    return f"{PREFIX}{{{projection}}}:{name}"


class Generation:
    def __init__(self, redis: Connection, projection: str, name: str, draft: bool = False) -> None:
        self.redis = redis
        self.projection = projection
        self.name = name
        self.draft = draft

    @classmethod
    async def current(cls, redis: Connection, projection: str) -> Self:
        """Returns the generation that readers see, or an empty one if none has been built."""
        name = await redis.client.get(_key(projection, "current"))
        return cls(redis, projection, name.decode() if name else _UNBUILT)

    @classmethod
    async def begin(cls, redis: Connection, projection: str) -> Self:
        """Starts a draft generation, which no reader sees until it is published."""
        draft = cls(redis, projection, secrets.token_hex(4), draft=True)
        await redis.client.set(draft.key("draft"), draft.name, ex=DRAFT_SECONDS)
        return draft

    @property
    def built(self) -> bool:
        return self.name != _UNBUILT

    def key(self, name: str) -> str:
        return _key(self.projection, f"in:{self.name}:{name}")

    async def is_current(self) -> bool:
        return (await self.current(self.redis, self.projection)).name == self.name

    async def marks(self, table_ids: Sequence[str]) -> dict[str, Mark]:
        stored = await self.redis.client.hmget(self.key("marks"), table_ids) if table_ids else []
        return {one: _mark(value) for one, value in zip(table_ids, stored, strict=True) if value}

    def set_marks(self, commit: Commit, marks: Mapping[str, Mark]) -> None:
        commit.set_fields(self.key("marks"), {one: encode(mark) for one, mark in marks.items()})

    def replace_rows(self, commit: Commit, old: Iterable[Row], new: Iterable[Row]) -> None:
        before, after = set(old), set(new)
        for row in before - after:
            commit.add("ZREM", self.key(row.listing), row.member)
        for row in after - before:
            commit.add("ZADD", self.key(row.listing), row.score, row.member)

    async def keep_draft(self) -> None:
        await self.redis.client.expire(self.key("draft"), DRAFT_SECONDS)

    def draft_commit(self) -> Commit:
        """Starts a commit that succeeds only while this draft has not expired or been discarded."""
        return Commit(self.key("draft"), self.name)

    async def publish(self, positions: Mapping[int, str]) -> None:
        """Switches readers to this draft, and consumers to its positions in the feeds."""
        commit = self.draft_commit()
        commit.add("SET", _key(self.projection, "current"), self.name)
        for partition, position in positions.items():
            commit.add("SET", _position_key(self, partition), f"{self.name} {position}")
        commit.add("DEL", self.key("draft"))
        await commit.run(self.redis)
        self.draft = False

    async def discard(self) -> None:
        """Gives up a draft, for the next sweep to delete."""
        await self.redis.client.delete(self.key("draft"))


def _position_key(generation: Generation, partition: int) -> str:
    return _key(generation.projection, f"position:{partition}")


class Cursor:
    """A consumer's position in one partition's feed. Its commits fail if another has moved it."""

    def __init__(self, generation: Generation, partition: int, stored: str) -> None:
        self.generation = generation
        self._key = _position_key(generation, partition)
        self._stored = stored

    @classmethod
    async def load(cls, redis: Connection, projection: str, partition: int) -> Self:
        while True:
            generation = await Generation.current(redis, projection)
            stored = await redis.client.get(_position_key(generation, partition))
            if await generation.is_current():
                return cls(generation, partition, stored.decode() if stored else "")

    @property
    def position(self) -> str:
        generation, _, position = self._stored.partition(" ")
        return position if generation == self.generation.name else START

    def commit(self) -> Commit:
        return Commit(self._key, self._stored)

    async def advance(self, commit: Commit, position: str) -> None:
        """Runs the commit, and stores the new position with it.

        Raises `Fenced` if another consumer, a rebuild or a deletion has changed the position.
        """
        stored = f"{self.generation.name} {position}"
        commit.add("SET", self._key, stored)
        await commit.run(self.generation.redis)
        self._stored = stored


async def read(redis: Connection, projection: str, look: Callable[[Generation], Awaitable[T]]) -> T:
    """Calls `look` on the current generation, and again if a rebuild replaced it meanwhile."""
    while True:
        generation = await Generation.current(redis, projection)
        found = await look(generation)
        if await generation.is_current():
            return found


async def sweep(redis: Connection, projection: str) -> None:
    """Deletes the generations that have been replaced, and drafts whose builders have died."""
    prefix = _key(projection, "in:")
    dead: dict[str, bool] = {}
    doomed = []
    async for key in redis.client.scan_iter(f"{prefix}*", count=1000):
        name = key[len(prefix) :].partition(b":")[0].decode()
        if name not in dead:
            generation = Generation(redis, projection, name)
            # Check for a draft first. In the other order, a draft that was published between the
            # two checks would seem to be neither a draft nor current, and would be deleted.
            building = await redis.client.exists(generation.key("draft"))
            dead[name] = not building and not await generation.is_current()
        if dead[name]:
            doomed.append(key)
        if len(doomed) == _KEYS_PER_DELETE:
            await redis.client.unlink(*doomed)
            doomed.clear()
    if doomed:
        await redis.client.unlink(*doomed)
