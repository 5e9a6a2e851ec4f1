"""The games that have been announced, the host's public keys, and where its files are."""

import time
from collections.abc import Mapping
from itertools import chain

import msgspec

from turnstream.contracts.catalog import RulesetInfo
from turnstream.store import keys
from turnstream.store.connection import Connection, Script
from turnstream.store.full import call_even_if_full
from turnstream.store.messaging import encode

_ANNOUNCE = Script("""#!lua flags=allow-oom
for i = 3, #ARGV, 2 do redis.call('HSET', KEYS[2], ARGV[i], ARGV[i + 1]) end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
""")


async def announce(redis: Connection, info: RulesetInfo, assets: Mapping[str, bytes]) -> None:
    """Works on a full Redis too, since a game that cannot start can neither show nor end tables."""
    await redis.run(
        _ANNOUNCE,
        (keys.RULESETS, keys.assets(info.service)),
        (info.service, encode(info), *chain.from_iterable(assets.items())),
    )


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
    await call_even_if_full(redis, "ZADD", keys.PUBLIC_KEYS, time.time(), public_key)


async def public_keys(redis: Connection) -> list[str]:
    """The keys with which this host has signed logs, the most recently used first."""
    return [key.decode() for key in await redis.client.zrevrange(keys.PUBLIC_KEYS, 0, -1)]


async def note_data_directory(redis: Connection, path: bytes) -> None:
    await call_even_if_full(redis, "SET", keys.DATA_DIRECTORY, path)


async def data_directory(redis: Connection) -> bytes | None:
    path: bytes | None = await redis.client.get(keys.DATA_DIRECTORY)
    return path
