"""Table chat. It is kept outside the log, so that it can be erased."""

from collections.abc import Iterator

import msgspec

from turnstream.contracts import limits
from turnstream.contracts.api import ChatMessage, Me
from turnstream.eventlog.logs import StreamEntries
from turnstream.store import keys
from turnstream.store.commit import FIELD
from turnstream.store.connection import Connection
from turnstream.store.messaging import encode

KEPT_SECONDS = 90 * 24 * 3600
"""How long a table's chat is kept after its last message."""


class _ChatLine(msgspec.Struct, array_like=True):
    player_id: str
    text: str


def _messages(entries: StreamEntries) -> Iterator[ChatMessage]:
    for entry_id, fields in entries:
        line = msgspec.msgpack.decode(fields[FIELD], type=_ChatLine)
        at = int(entry_id.split(b"-")[0])
        yield ChatMessage(entry_id.decode(), line.player_id, None, line.text, at)


async def post(redis: Connection, table_id: str, author: Me, text: str) -> ChatMessage:
    # Record the table under the player first, so that erasing the player misses no message.
    await redis.client.sadd(keys.player_chats(author.player_id), table_id)
    fields = {FIELD: encode(_ChatLine(author.player_id, text))}
    pipeline = redis.pipeline()
    pipeline.xadd(keys.chat(table_id), fields, maxlen=limits.CHAT_MESSAGES, approximate=False)
    pipeline.expire(keys.chat(table_id), KEPT_SECONDS)
    entry_id, _ = await pipeline.execute()
    return msgspec.structs.replace(next(_messages([(entry_id, fields)])), name=author.name)


async def read(redis: Connection, table_id: str) -> list[ChatMessage]:
    """A table's messages, oldest first, without their authors' names."""
    return list(_messages(await redis.client.xrange(keys.chat(table_id))))


async def erase(redis: Connection, player_id: str) -> None:
    for stored in await redis.client.smembers(keys.player_chats(player_id)):
        table_id = stored.decode()
        if own := [one.id for one in await read(redis, table_id) if one.player_id == player_id]:
            await redis.client.xdel(keys.chat(table_id), *own)
    await redis.client.delete(keys.player_chats(player_id))
