"""The browsers in which a player is signed in.

Each has a token of its own, which it holds in a cookie. The token's hash names a field of the
player's hash, so one read authenticates it, and it is backed up and erased with the player.
"""

import msgspec

from turnstream.contracts import limits
from turnstream.contracts.people import Device
from turnstream.players.records import DEVICE, Players, digest_of, new_token
from turnstream.store import keys
from turnstream.store.connection import Connection, Script
from turnstream.store.messaging import encode

PUSH = "push:"
"""With a device's id after it, this names the field of that device's push subscription."""

# A page must open while Redis is full, and this takes no more room.
_SET_IF_THERE = Script("""#!lua flags=allow-oom
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 1 then redis.call('HSET', KEYS[1], unpack(ARGV)) end
""")
_REMOVE = Script("""#!lua flags=allow-oom
redis.call('HDEL', KEYS[1], unpack(ARGV))
""")


async def of_player(redis: Connection, player_id: str) -> list[Device]:
    """The player's devices, with the one that was used last at the front."""
    fields = await redis.client.hgetall(keys.player(player_id))
    stored = (value for name, value in fields.items() if name.startswith(DEVICE.encode()))
    found = [msgspec.msgpack.decode(one, type=Device) for one in stored]
    return sorted(found, key=lambda device: -device.used_at)


async def add(redis: Connection, player_id: str, label: str, now: int) -> str | None:
    """Returns the new device's token, or None if the player is erased.

    Past the limit, the devices that have not been used for longest are signed out.
    """
    if surplus := (await of_player(redis, player_id))[limits.DEVICES - 1 :]:
        await remove(redis, player_id, [device.device_id for device in surplus])
    token = new_token(player_id)
    device = Device(digest_of(token), label, now, now)
    known = await Players(redis).update(player_id, **{DEVICE + device.device_id: encode(device)})
    return token if known else None


async def note_use(redis: Connection, player_id: str, device_id: str, now: int) -> None:
    key, field = keys.player(player_id), DEVICE + device_id
    if stored := await redis.client.hget(key, field):
        device = msgspec.structs.replace(msgspec.msgpack.decode(stored, type=Device), used_at=now)
        await redis.run(_SET_IF_THERE, (key,), (field, encode(device)))


async def remove(redis: Connection, player_id: str, device_ids: list[str]) -> None:
    fields = [prefix + one for one in device_ids for prefix in (DEVICE, PUSH)]
    await redis.write(_REMOVE, (keys.player(player_id),), fields)
