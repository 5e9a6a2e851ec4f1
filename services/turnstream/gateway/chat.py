"""Table chat. It is kept outside the log, so that it can be erased."""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from turnstream.contracts import limits
from turnstream.contracts.api import ChatMessage, Me
from turnstream.eventlog.logs import StreamEntries
from turnstream.store import keys
from turnstream.store.commit import FIELD
from turnstream.store.connection import Connection, Script
from turnstream.store.messaging import encode

KEPT_SECONDS = 90 * 24 * 3600
"""How long a table's chat is kept after its last message."""

# The idempotency key is a field of the message's own entry, so it is trimmed and erased with it.
_POST = Script("""#!lua
local field, line, key, most, seconds = unpack(ARGV)
if key ~= '' then
    for _, entry in ipairs(redis.call('XREVRANGE', KEYS[1], '+', '-')) do
        local id, fields = unpack(entry)
        if fields[4] == key then
            -- A repeat writes too, so that it waits for the replicas to have the first attempt.
            redis.call('EXPIRE', KEYS[1], seconds)
            return {id, fields[2], 0}
        end
    end
end
local id = redis.call('XADD', KEYS[1], 'MAXLEN', most, '*', field, line, 'key', key)
redis.call('EXPIRE', KEYS[1], seconds)
return {id, line, 1}
""")


class Posted(NamedTuple):
    message: ChatMessage
    is_new: bool


class _ChatLine(msgspec.Struct, array_like=True):
    player_id: str
    text: str
    spectator: bool = False


def _messages(entries: StreamEntries) -> Iterator[ChatMessage]:
    for entry_id, fields in entries:
        line = msgspec.msgpack.decode(fields[FIELD], type=_ChatLine)
        at = int(entry_id.split(b"-")[0])
        yield ChatMessage(entry_id.decode(), line.player_id, None, line.text, at, line.spectator)


async def post(redis: Connection, table_id: str, author: Me, text: str) -> ChatMessage:
    return (await post_once(redis, table_id, author, text, spectator=False, key=None)).message


async def post_once(
    redis: Connection, table_id: str, author: Me, text: str, *, spectator: bool, key: str | None
) -> Posted:
    """Posts a message, unless the table still has one that its author sent with the same key."""
    # Record the table under the player first, so that erasing the player misses no message.
    await redis.client.sadd(keys.player_chats(author.player_id), table_id)
    line = encode(_ChatLine(author.player_id, text, spectator))
    own_key = hashlib.sha256(f"{author.player_id} {key}".encode()).digest()[:16] if key else b""
    arguments = (FIELD, line, own_key, limits.CHAT_MESSAGES, KEPT_SECONDS)
    entry_id, stored, is_new = await redis.write(_POST, (keys.chat(table_id),), arguments)
    (message,) = _messages([(entry_id, {FIELD: stored})])
    return Posted(msgspec.structs.replace(message, name=author.name), bool(is_new))


async def read(redis: Connection, table_id: str) -> list[ChatMessage]:
    """A table's messages, oldest first, without their authors' names."""
    return list(_messages(await redis.client.xrange(keys.chat(table_id))))


async def delete(redis: Connection, table_id: str, message_ids: list[str]) -> None:
    await redis.client.xdel(keys.chat(table_id), *message_ids)


def _without_spectators(table_id: str) -> str:
    """A set of the tables in this one's partition that shut spectators out of their chat."""
    return f"ts:{{p{keys.partition_of(table_id)}}}:chat:without-spectators"


async def admits_spectators(redis: Connection, table_id: str) -> bool:
    return not await redis.client.sismember(_without_spectators(table_id), table_id)


async def admit_spectators(redis: Connection, table_id: str, admitted: bool) -> None:
    change = redis.client.srem if admitted else redis.client.sadd
    await change(_without_spectators(table_id), table_id)


async def tables_of(redis: Connection, player_id: str) -> list[str]:
    """The tables at which a player has chatted."""
    return [one.decode() for one in await redis.client.smembers(keys.player_chats(player_id))]


async def erase(redis: Connection, player_id: str) -> None:
    for table_id in await tables_of(redis, player_id):
        if own := [one.id for one in await read(redis, table_id) if one.player_id == player_id]:
            await delete(redis, table_id, own)
    await redis.client.delete(keys.player_chats(player_id))
