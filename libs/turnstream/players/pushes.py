"""Devices' push subscriptions, the services that they may name, and the host's key for them.

A subscription is a field of the player's hash, so it is backed up and erased with the player.
"""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec

from turnstream.contracts.push import PushedDevice, PushSubscription
from turnstream.players.devices import PUSH
from turnstream.players.records import BANNED, DEVICE
from turnstream.store import keys
from turnstream.store.connection import Connection, Script
from turnstream.store.messaging import encode

_HOST = "ts:{system}:push"

# This accepts less than the standards do, so that no two parsers can read an endpoint differently.
_ENDPOINT = re.compile(
    r"https://(?P<host>[a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::(?P<port>[1-9][0-9]{0,4}))?"
    r"/[A-Za-z0-9._~:/?@!$&'()*+,;=%-]*"
)

_KEEP_FIRST_KEY = Script("""#!lua
redis.call('HSETNX', KEYS[1], 'key', ARGV[1])
return redis.call('HGET', KEYS[1], 'key')
""")
_MARK_IN_USE = Script("""#!lua
redis.call('HSET', KEYS[1], 'in_use', 1)
""")
_SUBSCRIBE = Script("""#!lua
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return end
redis.call('HSET', KEYS[1], ARGV[2], ARGV[3])
""")
_UNSUBSCRIBE = Script("""#!lua flags=allow-oom
local stored = redis.call('HGET', KEYS[1], ARGV[1])
if stored and string.find(stored, ARGV[2], 1, true) then redis.call('HDEL', KEYS[1], ARGV[1]) end
""")


class HostKey(NamedTuple):
    """The VAPID key, by which a push service knows that a push comes from this host."""

    private_pem: bytes
    public_pem: bytes
    for_browsers: str


def services_in(push_hosts: str) -> list[str]:
    """The entries of `--push-hosts`. There are none if push is off."""
    return [one for one in push_hosts.lower().replace(",", " ").split() if one != "off"]


def refusal(endpoint: str, push_hosts: str) -> str | None:
    """Why an endpoint is refused, or None if it is allowed."""
    allowed = services_in(push_hosts)
    if not allowed:
        return "this host sends no pushes"
    parts = _ENDPOINT.fullmatch(endpoint)
    if parts is None:
        return "an endpoint must look like https://HOST/PATH"
    server = f"{parts['host']}:{parts['port'] or 443}"
    if not any(fnmatchcase(server, one if ":" in one else f"{one}:443") for one in allowed):
        return f"this host pushes only through {', '.join(allowed)}"
    return None


async def host_key(redis: Connection) -> HostKey | None:
    stored = await redis.client.hget(_HOST, "key")
    return msgspec.msgpack.decode(stored, type=HostKey) if stored else None


async def keep_first_key(redis: Connection, offered: HostKey) -> HostKey:
    """Stores a key unless there is one already, and returns the one that counts."""
    stored = await redis.write(_KEEP_FIRST_KEY, (_HOST,), (encode(offered),))
    return msgspec.msgpack.decode(stored, type=HostKey)


async def in_use(redis: Connection) -> bool:
    """Whether anyone has ever subscribed on this host."""
    return bool(await redis.client.hexists(_HOST, "in_use"))


async def subscribe(
    redis: Connection, player_id: str, device_id: str, subscription: PushSubscription
) -> None:
    """Stores nothing for a device that has been signed out."""
    await redis.write(_MARK_IN_USE, (_HOST,))
    arguments = (DEVICE + device_id, PUSH + device_id, encode(subscription))
    await redis.write(_SUBSCRIBE, (keys.player(player_id),), arguments)


async def unsubscribe(
    redis: Connection, player_id: str, device_id: str, endpoint: str = ""
) -> None:
    """With `endpoint`, a subscription that has been renewed meanwhile stays."""
    await redis.write(_UNSUBSCRIBE, (keys.player(player_id),), (PUSH + device_id, endpoint))


def _subscriptions_in(record: dict[bytes, bytes]) -> dict[str, PushSubscription]:
    fields = {name.decode(): value for name, value in record.items()}
    device_ids = (name.removeprefix(DEVICE) for name in fields if name.startswith(DEVICE))
    return {
        device_id: msgspec.msgpack.decode(fields[PUSH + device_id], type=PushSubscription)
        for device_id in device_ids
        if PUSH + device_id in fields and not fields.get(BANNED)
    }


async def subscriptions(
    redis: Connection, player_ids: Iterable[str]
) -> dict[str, dict[str, PushSubscription]]:
    """By player, and then by device. A banned player's devices count as signed out."""
    ids, pipeline = list(set(player_ids)), redis.pipeline()
    for player_id in ids:
        pipeline.hgetall(keys.player(player_id))
    return dict(zip(ids, map(_subscriptions_in, await pipeline.execute()), strict=True))


async def of_device(redis: Connection, player_id: str, device_id: str) -> PushSubscription | None:
    return (await subscriptions(redis, [player_id]))[player_id].get(device_id)


async def of_player(redis: Connection, player_id: str) -> list[PushedDevice]:
    return [
        PushedDevice(device_id, urlsplit(one.endpoint).netloc, one.language, one.since)
        for device_id, one in (await subscriptions(redis, [player_id]))[player_id].items()
    ]
