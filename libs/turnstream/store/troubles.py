"""What goes wrong in the background, noted so that `status` and the metrics can tell of it."""

import time
from typing import Literal, TypeAlias

import msgspec

from turnstream.store.connection import Connection
from turnstream.store.full import call_even_if_full

KEY = "ts:{system}:troubles"

Kind: TypeAlias = Literal["archive", "backup"]


class _Note(msgspec.Struct):
    text: str
    until: float


async def note(redis: Connection, kind: Kind, text: str, seconds: float) -> None:
    """The note lapses unless it is made again in time, so none outlives the job that made it."""
    encoded = msgspec.msgpack.encode(_Note(text, time.time() + seconds))
    await call_even_if_full(redis, "HSET", KEY, kind, encoded)


async def clear(redis: Connection, kind: Kind) -> None:
    await redis.client.hdel(KEY, kind)


async def current(redis: Connection) -> dict[str, str]:
    """By kind, what is wrong."""
    stored = await redis.client.hgetall(KEY)
    notes = {k.decode(): msgspec.msgpack.decode(v, type=_Note) for k, v in stored.items()}
    return {kind: one.text for kind, one in notes.items() if one.until > time.time()}
