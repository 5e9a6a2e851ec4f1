"""The games that have been announced, the host's public keys, and where its files are."""

import time
from collections.abc import Mapping

import msgspec

from turnstream.contracts.catalog import RulesetInfo
from turnstream.store import keys
from turnstream.store.connection import Connection
from turnstream.store.messaging import encode


async def announce(redis: Connection, info: RulesetInfo, assets: Mapping[str, bytes]) -> None:
    if assets:
        await redis.client.hset(keys.assets(info.service), mapping=assets)
    await redis.client.hset(keys.RULESETS, info.service, encode(info))


async def is_announced(redis: Connection, service: str) -> bool:
    return bool(await redis.client.hexists(keys.RULESETS, service))


async def rulesets(redis: Connection) -> list[RulesetInfo]:
    """Every version of every game, whether or not its service runs, by id and version."""
    stored = await redis.client.hvals(keys.RULESETS)
    infos = (msgspec.msgpack.decode(value, type=RulesetInfo) for value in stored)
    return sorted(infos, key=lambda info: (info.id, info.version))


async def asset(redis: Connection, service: str, path: str) -> bytes | None:
    content: bytes | None = await redis.client.hget(keys.assets(service), path)
    return content


async def publish_key(redis: Connection, public_key: str) -> None:
    await redis.client.zadd(keys.PUBLIC_KEYS, {public_key: time.time()})


async def public_keys(redis: Connection) -> list[str]:
    """The keys with which this host has signed logs, the most recently used first."""
    return [key.decode() for key in await redis.client.zrevrange(keys.PUBLIC_KEYS, 0, -1)]


async def note_data_directory(redis: Connection, path: bytes) -> None:
    await redis.client.set(keys.DATA_DIRECTORY, path)


async def data_directory(redis: Connection) -> bytes | None:
    path: bytes | None = await redis.client.get(keys.DATA_DIRECTORY)
    return path
