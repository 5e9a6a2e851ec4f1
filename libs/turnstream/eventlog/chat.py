"""Table chat. It is kept outside the log, so that it can be erased."""

from collections.abc import Iterator

import msgspec

from turnstream.contracts import limits
from turnstream.contracts.api import ChatMessage, Me
from turnstream.eventlog import keys
from turnstream.eventlog.commit import FIELD
from turnstream.eventlog.connection import Connection
from turnstream.eventlog.logs import StreamEntries
from turnstream.eventlog.messaging import encode

KEPT_SECONDS = 90 * 24 * 3600
"""Counted from a table's last message."""


def _messages(entries: StreamEntries) -> Iterator[ChatMessage]:
    for entry_id, fields in entries:
        player_id, text = msgspec.msgpack.decode(fields[FIELD], type=tuple[str, str])
        yield ChatMessage(entry_id.decode(), player_id, None, text, int(entry_id.split(b"-")[0]))


async def post(redis: Connection, table_id: str, author: Me, text: str) -> ChatMessage:
    # The note of where the player has written comes first, so that erasing misses nothing.
    await redis.client.sadd(keys.player_chats(author.player_id), table_id)
    fields = {FIELD: encode((author.player_id, text))}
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
