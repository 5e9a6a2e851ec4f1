"""How far a player has read their notices.

The mark is a field of the player's hash, so it is backed up and erased with the player.
"""

from turnstream.store import keys
from turnstream.store.connection import Connection, Script

_FIELD = "read_up_to"
_ADVANCE = Script("""#!lua
if redis.call('EXISTS', KEYS[1]) == 0 then return false end
local mark = redis.call('HGET', KEYS[1], ARGV[1]) or '0'
if tonumber(ARGV[2]) > tonumber(mark) then mark = ARGV[2] end
redis.call('HSET', KEYS[1], ARGV[1], mark)
return mark
""")


async def read(redis: Connection, player_id: str) -> int:
    return int(await redis.client.hget(keys.player(player_id), _FIELD) or 0)


async def advance(redis: Connection, player_id: str, up_to: int) -> int | None:
    """Moves the mark, but never back. Returns where it is, or None if the player is erased."""
    mark = await redis.write(_ADVANCE, (keys.player(player_id),), (_FIELD, up_to))
    return None if mark is None else int(mark)
