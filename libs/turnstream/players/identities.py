"""Players' accounts at the host's OpenID Connect provider.

The player's own hash says which account is theirs. The index only helps to find the player, and is
believed only if their hash agrees.
"""

import msgspec

from turnstream.contracts.people import Identity
from turnstream.players.records import Players, digest_of
from turnstream.store import keys
from turnstream.store.connection import Connection, Script
from turnstream.store.messaging import encode

_FIELD = "identity"
_SET = Script("""#!lua
redis.call('SET', KEYS[1], ARGV[1])
""")


def _index(identity: Identity) -> str:
    return keys.identity(digest_of(f"{identity.issuer} {identity.subject}"))


async def of_player(redis: Connection, player_id: str) -> Identity | None:
    stored = await redis.client.hget(keys.player(player_id), _FIELD)
    return msgspec.msgpack.decode(stored, type=Identity) if stored else None


async def player_of(redis: Connection, identity: Identity) -> str | None:
    found = await redis.client.get(_index(identity))
    player_id = found.decode() if found else None
    return player_id if player_id and await of_player(redis, player_id) == identity else None


async def connect(redis: Connection, player_id: str, identity: Identity) -> None:
    """Gives a player this account, in place of any that they had."""
    await _unindex(redis, player_id)
    if await Players(redis).update(player_id, **{_FIELD: encode(identity)}):
        await redis.write(_SET, (_index(identity),), (player_id,))


async def erase(redis: Connection, player_id: str) -> None:
    await _unindex(redis, player_id)
    await redis.client.hdel(keys.player(player_id), _FIELD)


async def _unindex(redis: Connection, player_id: str) -> None:
    identity = await of_player(redis, player_id)
    if identity and await player_of(redis, identity) == player_id:
        await redis.client.delete(_index(identity))
