"""Who has blocked whom. A block is kept with both players, so either side is one read away."""

from turnstream.contracts.errors import Rejected
from turnstream.contracts.moderation import BLOCKS
from turnstream.contracts.tables import TableInfo
from turnstream.store import keys
from turnstream.store.connection import Connection, Script

_ADD_IF_ROOM = Script("""#!lua
local is_new = redis.call('SISMEMBER', KEYS[1], ARGV[1]) == 0
if is_new and redis.call('SCARD', KEYS[1]) >= tonumber(ARGV[2]) then return 0 end
redis.call('SADD', KEYS[1], ARGV[1])
return 1
""")


def _blocked_key(player_id: str) -> str:
    return f"{keys.player(player_id)}:blocked"


def _blockers_key(player_id: str) -> str:
    return f"{keys.player(player_id)}:blockers"


async def blocked_by(redis: Connection, player_id: str) -> set[str]:
    return {one.decode() for one in await redis.client.smembers(_blocked_key(player_id))}


async def blockers_of(redis: Connection, player_id: str) -> set[str]:
    return {one.decode() for one in await redis.client.smembers(_blockers_key(player_id))}


async def add(redis: Connection, blocker: str, blocked: str) -> None:
    if not await redis.write(_ADD_IF_ROOM, (_blocked_key(blocker),), (blocked, BLOCKS)):
        raise Rejected(429, "too_many_blocks", f"a player may block {BLOCKS} others")
    await redis.client.sadd(_blockers_key(blocked), blocker)


async def remove(redis: Connection, blocker: str, blocked: str) -> None:
    # The blocker's own list goes last, so that after a failure they still see a block to lift.
    await redis.client.srem(_blockers_key(blocked), blocker)
    await redis.client.srem(_blocked_key(blocker), blocked)


async def require_welcome(redis: Connection, player_id: str, info: TableInfo) -> None:
    """Refuses a seat at a table, or the rematch of an ended one, to a player whom the person in
    charge or anyone seated there has blocked. A seat that they already hold stays theirs."""
    seated = {who.player_id for who in info.players}
    if player_id in seated and not info.ended_at:
        return
    if not (await blockers_of(redis, player_id)).isdisjoint({*seated, info.manager}):
        raise Rejected(403, "blocked", "someone at this table has blocked you")


async def erase(redis: Connection, player_id: str) -> None:
    for blocked in await blocked_by(redis, player_id):
        await remove(redis, player_id, blocked)
    for blocker in await blockers_of(redis, player_id):
        await remove(redis, blocker, player_id)
