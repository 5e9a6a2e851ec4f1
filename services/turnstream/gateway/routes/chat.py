"""Table chat."""

from collections.abc import Callable
from contextlib import suppress

import msgspec
from litestar import delete, get, post, put
from litestar.params import FromPath, JSONBody

from turnstream.contracts.api import Chat, ChatMessage, NewMessage
from turnstream.contracts.commands import Announce
from turnstream.contracts.envelopes import Delivery, SelectiveFrame
from turnstream.contracts.errors import Rejected
from turnstream.contracts.frames import ChatAccessFrame, ChatDeletedFrame, ChatFrame
from turnstream.contracts.moderation import ActKind, ChatAccess
from turnstream.contracts.tables import TableInfo
from turnstream.gateway import chat
from turnstream.gateway.caller import Caller, Key, Visit
from turnstream.gateway.input import clean_line
from turnstream.gateway.moderation import blocks, powers, record, reports, statuses
from turnstream.store import messaging
from turnstream.store.connection import OUTAGE, Connection


async def _circle(redis: Connection, info: TableInfo) -> frozenset[str] | None:
    """T22: all who may use a table's chat, or None if anyone may."""
    admits_spectators = await chat.admits_spectators(redis, info.table_id)
    if admits_spectators and not info.has_closed_chat:
        return None
    circle = {*info.people, *filter(None, [info.manager])}
    if admits_spectators:
        circle.update(message.player_id for message in await chat.read(redis, info.table_id))
    return frozenset(circle | await _moderators_admitted(redis, info))


async def _moderators_admitted(redis: Connection, info: TableInfo) -> set[str]:
    """A chat that T22 closes is open to moderators only while they have a report from it."""
    moderators = await statuses.moderators(redis)
    if not (moderators and info.has_closed_chat):
        return moderators
    reported = {
        one.player_id for one in await reports.every_open(redis) if one.table_id == info.table_id
    }
    return {moderator for moderator in moderators if reported - {moderator}}


async def require_in_circle(caller: Visit, info: TableInfo) -> frozenset[str] | None:
    """Refuses a caller who may not use a table's chat. Returns all who may, or None for anyone."""
    circle = await _circle(caller.gateway.redis, info)
    if circle is not None and (caller.reader is None or caller.reader.player_id not in circle):
        raise Rejected(403, "chat_closed", "this chat is only for those who took part", "T22")
    return circle


@get("/tables/{table_id:str}/chat", summary="A table's chat, oldest first")
async def read_chat(caller: Caller, table_id: FromPath[str]) -> Chat:
    redis, reader = caller.gateway.redis, caller.reader
    await require_in_circle(caller, await caller.gateway.table(table_id))
    blocked = await blocks.blocked_by(redis, reader.player_id) if reader else set()
    moderators = await statuses.moderators(redis)
    hidden = blocked - moderators
    messages = [one for one in await chat.read(redis, table_id) if one.player_id not in hidden]
    names = await caller.gateway.players.names(message.player_id for message in messages)
    for message in messages:
        message.name = names.get(message.player_id)
        message.moderator = message.player_id in moderators
    return Chat(messages, await chat.admits_spectators(redis, table_id))


@post("/tables/{table_id:str}/chat", summary="Say something at a table")
async def say(
    caller: Caller, table_id: FromPath[str], data: JSONBody[NewMessage], key: Key = None
) -> ChatMessage:
    redis, author, text = caller.gateway.redis, caller.me, clean_line(data.text, "a message")
    caller.charge(50)
    info = await caller.gateway.table(table_id)
    only = await require_in_circle(caller, info)
    await statuses.require_voice(redis, author.player_id)
    spectator = author.player_id not in (info.creator, *(who.player_id for who in info.players))
    message, is_new = await chat.post_once(
        redis, table_id, author, text, spectator=spectator, key=key
    )
    message.moderator = await powers.is_moderator(caller)
    if is_new:
        # The message is stored, so anyone who misses this announcement gets it on their next read.
        with suppress(Rejected, *OUTAGE):
            await _announce(caller, table_id, message, only)
    return message


async def _announce(
    caller: Visit, table_id: str, message: ChatMessage, only: frozenset[str] | None
) -> None:
    redis, text = caller.gateway.redis, msgspec.json.encode(ChatFrame(table_id, message))
    blockers = set() if message.moderator else await blocks.blockers_of(redis, message.player_id)
    if blockers:
        await _send(redis, SelectiveFrame(table_id, text, only, frozenset(blockers)))
    else:
        # This way also reaches the gateways of an older release, during an upgrade.
        await caller.command(table_id, Announce(text, None if only is None else tuple(only)))


async def _send(redis: Connection, frame: SelectiveFrame) -> None:
    await messaging.tell_gateways(redis, Delivery(selective_frame=frame))


def _runs_the_chat(player_id: str, info: TableInfo) -> bool:
    """Nobody is in charge of a tournament's table, so there each player decides."""
    is_seated = any(who.player_id == player_id for who in info.players)
    return player_id == info.manager or (info.tournament is not None and is_seated)


@put("/tables/{table_id:str}/chat/access", summary="Shut spectators out of a chat, or let them in")
async def set_access(
    caller: Caller, table_id: FromPath[str], data: JSONBody[ChatAccess]
) -> ChatAccess:
    redis, player_id = caller.gateway.redis, caller.me.player_id
    caller.charge(50)
    info = await caller.gateway.table(table_id)
    in_charge = _runs_the_chat(player_id, info)
    if not (in_charge or await powers.is_moderator(caller)):
        raise Rejected(403, "not_creator", "only the person in charge may do that", "T4")
    await require_in_circle(caller, info)
    if not in_charge and data.spectators != await chat.admits_spectators(redis, table_id):
        kind: ActKind = "spectators_let_in" if data.spectators else "spectators_shut_out"
        await record.add(redis, kind, player_id, table_id=table_id)
    await chat.admit_spectators(redis, table_id, data.spectators)
    text = msgspec.json.encode(ChatAccessFrame(table_id, data.spectators))
    await _send(redis, SelectiveFrame(table_id, text, needs_names=True))
    return data


async def _delete(caller: Visit, table_id: str, chosen: Callable[[ChatMessage], bool]) -> None:
    """Deletes the chosen messages, which must all be by one author."""
    redis, moderator_id = caller.gateway.redis, await powers.require_moderator(caller)
    only = await require_in_circle(caller, await caller.gateway.table(table_id))
    messages = list(filter(chosen, await chat.read(redis, table_id)))
    if not messages:
        return
    author, ids = messages[0].player_id, [one.id for one in messages]
    if author != moderator_id:
        await powers.require_ordinary_player(caller, author)
    await record.add(
        redis, "messages_deleted", moderator_id, player_id=author, table_id=table_id, count=len(ids)
    )
    await chat.delete(redis, table_id, ids)
    text = msgspec.json.encode(ChatDeletedFrame(table_id, ids))
    await _send(redis, SelectiveFrame(table_id, text, only, needs_names=True))


@delete("/tables/{table_id:str}/chat/{message_id:str}", summary="Delete a message, as a moderator")
async def delete_message(
    caller: Caller, table_id: FromPath[str], message_id: FromPath[str]
) -> None:
    await _delete(caller, table_id, lambda message: message.id == message_id)


@delete("/tables/{table_id:str}/chat/by/{author:str}", summary="Delete one author's messages")
async def delete_messages(caller: Caller, table_id: FromPath[str], author: FromPath[str]) -> None:
    await _delete(caller, table_id, lambda message: message.player_id == author)


ROUTES = [read_chat, say, set_access, delete_message, delete_messages]
