"""A player's private notes on tables, and the names that they have given to seats."""

import msgspec

from turnstream.contracts import limits
from turnstream.contracts.people import Notes, NotesChange
from turnstream.store import keys
from turnstream.store.connection import Connection, Script
from turnstream.store.messaging import encode

# The text and the seats' names are separate fields, so that writing one never undoes the other.
_WRITE = Script("""#!lua
local player, notes, tables = unpack(KEYS)
local table_id, most = ARGV[1], tonumber(ARGV[2])
if redis.call('EXISTS', player) == 0 then return 0 end
for i = 3, #ARGV, 2 do
    if ARGV[i + 1] == '' then
        redis.call('HDEL', notes, table_id .. ARGV[i])
    else
        redis.call('HSET', notes, table_id .. ARGV[i], ARGV[i + 1])
    end
end
if redis.call('HEXISTS', notes, table_id .. ':text') == 0
    and redis.call('HEXISTS', notes, table_id .. ':seats') == 0 then
    redis.call('ZREM', tables, table_id)
    return 1
end
local newest = redis.call('ZRANGE', tables, -1, -1, 'WITHSCORES')[2] or 0
redis.call('ZADD', tables, newest + 1, table_id)
if redis.call('ZCARD', tables) > most then
    local oldest = redis.call('ZPOPMIN', tables)[1]
    redis.call('HDEL', notes, oldest .. ':text', oldest .. ':seats')
end
return 1
""")


async def read(redis: Connection, player_id: str, table_id: str, seats: int) -> Notes:
    fields = f"{table_id}:text", f"{table_id}:seats"
    text, packed = await redis.client.hmget(keys.notes(player_id), *fields)
    names = msgspec.msgpack.decode(packed, type=list[str | None]) if packed else []
    return Notes(text.decode() if text else "", names + [None] * (seats - len(names)))


async def of_player(redis: Connection, player_id: str) -> dict[str, Notes]:
    table_ids = [
        one.decode() for one in await redis.client.zrange(keys.noted_tables(player_id), 0, -1)
    ]
    return {table_id: await read(redis, player_id, table_id, seats=0) for table_id in table_ids}


async def write(redis: Connection, player_id: str, table_id: str, change: NotesChange) -> bool:
    """Returns False, with nothing stored, if the player is erased.

    Past the limit on tables with notes, those that were written longest ago are dropped.
    """
    arguments: list[str | bytes | int] = [table_id, limits.TABLES_WITH_NOTES]
    if change.text is not None:
        arguments += ":text", change.text
    if change.seat_names is not None:
        arguments += ":seats", encode(change.seat_names) if any(change.seat_names) else b""
    own = keys.player(player_id), keys.notes(player_id), keys.noted_tables(player_id)
    return bool(await redis.write(_WRITE, own, arguments))
