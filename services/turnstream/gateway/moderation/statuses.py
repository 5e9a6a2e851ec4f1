"""Who is a moderator, and who is muted, banned or tied to a name.

A sanction is a field of the player's own hash, so it is backed up and erased with the player.
"""

from collections.abc import Iterable

from turnstream.contracts.errors import Rejected
from turnstream.contracts.moderation import PlayerStatus
from turnstream.players.records import BANNED, is_player_id
from turnstream.runtime.clock import now_ms
from turnstream.store import keys
from turnstream.store.connection import Connection, Script

MODERATORS = "ts:{moderation}:moderators"

MUTED = "muted-until"
UNTIL_LIFTED = 0
"""As the value of `MUTED`, this means that the mute has no end."""
NAME_LOCKED = "name-locked"

_LIFT = Script("""#!lua flags=allow-oom
redis.call('HDEL', KEYS[1], ARGV[1])
""")
_RENAME_UNLESS_LOCKED = Script(f"""#!lua
if redis.call('EXISTS', KEYS[1]) == 0 then return 'erased' end
if redis.call('HEXISTS', KEYS[1], '{NAME_LOCKED}') == 1 then return 'locked' end
redis.call('HSET', KEYS[1], 'name', ARGV[1])
return 'renamed'
""")


async def moderators(redis: Connection) -> set[str]:
    return {one.decode() for one in await redis.client.smembers(MODERATORS)}


async def is_moderator(redis: Connection, player_id: str) -> bool:
    return bool(await redis.client.sismember(MODERATORS, player_id))


async def appoint(redis: Connection, player_id: str) -> None:
    """Also lifts the player's sanctions, since no moderator can be under one."""
    await redis.client.sadd(MODERATORS, player_id)
    await redis.client.hdel(keys.player(player_id), MUTED, BANNED, NAME_LOCKED)


async def dismiss(redis: Connection, player_id: str) -> None:
    await redis.client.srem(MODERATORS, player_id)


def _is_in_force(muted_until: bytes | None) -> bool:
    if muted_until is None:
        return False
    return int(muted_until) == UNTIL_LIFTED or int(muted_until) > now_ms()


async def of_players(redis: Connection, player_ids: Iterable[str]) -> list[PlayerStatus]:
    """The statuses of those who exist."""
    ids, pipeline = list(filter(is_player_id, player_ids)), redis.pipeline()
    for player_id in ids:
        pipeline.hmget(keys.player(player_id), "name", MUTED, BANNED, NAME_LOCKED)
    stored = zip(ids, await pipeline.execute(), strict=True)
    appointed, found = await moderators(redis), []
    for player_id, (name, until, banned, locked) in stored:
        if name is None:
            continue
        status = PlayerStatus(player_id, name.decode(), moderator=player_id in appointed)
        status.banned, status.name_locked = bool(banned), bool(locked)
        if _is_in_force(until):
            status.muted, status.muted_until = True, int(until) or None
        found.append(status)
    return found


async def require_player(redis: Connection, player_id: str) -> PlayerStatus:
    for status in await of_players(redis, [player_id]):
        return status
    raise Rejected(404, "not_found", "there is no such player")


async def require_voice(redis: Connection, player_id: str) -> None:
    """Refuses a muted player. Call it before storing any words of theirs that others will read."""
    if _is_in_force(await redis.client.hget(keys.player(player_id), MUTED)):
        raise Rejected(403, "muted", "a moderator has muted this player")


async def lift(redis: Connection, player_id: str, sanction: str) -> None:
    await redis.write(_LIFT, (keys.player(player_id),), (sanction,))


async def rename_self(redis: Connection, player_id: str, name: str) -> bool:
    """Returns False for an erased player, and refuses one whose name a moderator chose."""
    outcome = await redis.write(_RENAME_UNLESS_LOCKED, (keys.player(player_id),), (name,))
    if outcome == b"locked":
        raise Rejected(403, "name_locked", "a moderator chose this name; ask one to change it")
    return bool(outcome == b"renamed")
