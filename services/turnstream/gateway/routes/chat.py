"""Table chat."""

from contextlib import suppress

import msgspec
from litestar import get, post
from litestar.params import FromPath, JSONBody

from turnstream.contracts.api import Chat, ChatMessage, NewMessage
from turnstream.contracts.commands import Announce
from turnstream.contracts.errors import Rejected
from turnstream.contracts.frames import ChatFrame
from turnstream.contracts.tables import TableInfo
from turnstream.gateway import chat
from turnstream.gateway.caller import Caller, Key, Visit
from turnstream.gateway.input import clean_line


async def _circle_of(caller: Visit, info: TableInfo) -> tuple[str, ...] | None:
    """T22: all who may read a closed chat, or None for an open one. Refuses any other caller."""
    if not info.has_closed_chat:
        return None
    authors = (
        message.player_id for message in await chat.read(caller.gateway.redis, info.table_id)
    )
    circle = tuple({*info.people, *authors})
    if caller.reader is None or caller.reader.player_id not in circle:
        raise Rejected(403, "chat_closed", "this chat is only for those who took part", "T22")
    return circle


@get("/tables/{table_id:str}/chat", summary="A table's chat, oldest first")
async def read_chat(caller: Caller, table_id: FromPath[str]) -> Chat:
    await _circle_of(caller, await caller.gateway.table(table_id))
    messages = await chat.read(caller.gateway.redis, table_id)
    names = await caller.gateway.players.names(message.player_id for message in messages)
    for message in messages:
        message.name = names.get(message.player_id)
    return Chat(messages)


@post("/tables/{table_id:str}/chat", summary="Say something at a table")
async def say(
    caller: Caller, table_id: FromPath[str], data: JSONBody[NewMessage], key: Key = None
) -> ChatMessage:
    author, text = caller.me, clean_line(data.text, "a message")
    caller.charge(50)
    info = await caller.gateway.table(table_id)
    only = await _circle_of(caller, info)
    spectator = author.player_id not in (info.creator, *(who.player_id for who in info.players))
    message, is_new = await chat.post_once(
        caller.gateway.redis, table_id, author, text, spectator=spectator, key=key
    )
    if not is_new:
        return message
    # The message is stored, so anyone who misses this announcement gets it on their next read.
    with suppress(Rejected):
        await caller.command(
            table_id, Announce(msgspec.json.encode(ChatFrame(table_id, message)), only)
        )
    return message


ROUTES = [read_chat, say]
