"""Changes to a player that reach beyond their own record. For the gateway and for operators."""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import suppress

from turnstream.contracts import commands as c
from turnstream.contracts.api import Credentials
from turnstream.contracts.envelopes import Batch, Delivery, NameChanged, PlayerErased, Request
from turnstream.contracts.errors import Rejected
from turnstream.contracts.services import READ_MODELS
from turnstream.contracts.tables import TableInfo
from turnstream.eventlog.logs import Logs
from turnstream.eventlog.topics import FEED, START, UNREADABLE, decode_infos
from turnstream.gateway import chat
from turnstream.gateway.moderation import personal as moderation
from turnstream.gateway.tournaments import people
from turnstream.players import devices, identities
from turnstream.players.records import Players, digest_of
from turnstream.readmodels import lobby
from turnstream.runtime.dispatcher import Dispatcher
from turnstream.store import keys, leases, messaging
from turnstream.store.connection import Connection

_TABLES_AT_ONCE = 100
_TABLES_PER_DELIVERY = 500


async def reissue(redis: Connection, player_id: str) -> Credentials | None:
    """Issues a new token, and signs out whatever was signed in."""
    credentials = await Players(redis).reissue(player_id)
    if credentials:
        await end_old_token(redis, credentials)
    return credentials


async def end_old_token(redis: Connection, new: Credentials, kept: Sequence[str] = ()) -> None:
    """Signs out whatever the token that `new` replaces had signed in, except the devices `kept`."""
    found = await devices.of_player(redis, new.player_id)
    if others := [device.device_id for device in found if device.device_id not in kept]:
        await devices.remove(redis, new.player_id, others)
    delivery = Delivery(
        signed_out=new.player_id, new_token_digest=digest_of(new.token), kept_digests=tuple(kept)
    )
    await messaging.tell_gateways(redis, delivery)


async def sign_out(redis: Connection, player_id: str, device_ids: list[str]) -> None:
    """Signs some of a player's browsers out, and closes their sockets."""
    if device_ids:
        await devices.remove(redis, player_id, device_ids)
        delivery = Delivery(signed_out=player_id, ended_digests=tuple(device_ids))
        await messaging.tell_gateways(redis, delivery)


async def announce_name(
    redis: Connection, player_id: str, chat_tables: list[str], erased: bool = False
) -> None:
    """Tells the gateways that a player has a new name, or none any more."""
    for start in range(0, len(chat_tables) or 1, _TABLES_PER_DELIVERY):
        change = NameChanged(player_id, chat_tables[start : start + _TABLES_PER_DELIVERY], erased)
        delivery = Delivery(name_changed=change, signed_out=player_id if erased else None)
        await messaging.tell_gateways(redis, delivery)


async def tables_of(logs: Logs, redis: Connection, player_id: str) -> list[TableInfo]:
    """A player's unfinished tables as listed, less those that have ended or been left since."""
    listed = await lobby.unfinished_tables(redis, player_id) or []
    return [
        info
        for info in (await logs.infos(listed, partial=True)).values()
        if info.ended_at is None
        and player_id in (info.manager, *(who.player_id for who in info.players))
    ]


async def require_room(redis: Connection, player_id: str, table_id: str, most: int) -> None:
    """Refuses to let a player make or join a table if they have `most` unfinished others."""
    if await lobby.count_unfinished(redis, player_id, but_for=table_id) < most:
        return
    # The list may lag, and whoever has just left a table must not be refused for it.
    tables = await tables_of(Logs(redis), redis, player_id)
    if sum(info.table_id != table_id for info in tables) >= most:
        detail = f"a player may have {most} unfinished tables; finish, leave or cancel one"
        raise Rejected(429, "too_many_tables", detail)


async def erase(redis: Connection, dispatcher: Dispatcher, player_id: str) -> None:
    """Withdraws a player from their tables and forgets them. Logs keep the bare id."""
    # The tables come first, so that after a failure the token still serves to ask again.
    await people.erase(redis, player_id)
    await leave_tables(redis, dispatcher, player_id)
    chat_tables = await chat.tables_of(redis, player_id)
    await chat.erase(redis, player_id)
    await identities.erase(redis, player_id)
    await moderation.erase(redis, player_id)
    await Players(redis).erase(player_id)
    for service in {model.service for model in READ_MODELS}:
        await messaging.tell_service(redis, service, PlayerErased(player_id))
    await announce_name(redis, player_id, chat_tables, erased=True)


async def leave_tables(redis: Connection, dispatcher: Dispatcher, player_id: str) -> None:
    """Makes a player leave, cancel or resign each of their unfinished tables."""
    table_ids = await _unfinished_tables(redis, player_id)
    for start in range(0, len(table_ids), _TABLES_AT_ONCE):
        some = table_ids[start : start + _TABLES_AT_ONCE]
        await asyncio.gather(*(_withdraw(redis, dispatcher, player_id, one) for one in some))


def _commands_to_leave(info: TableInfo, player_id: str) -> list[c.Command]:
    own = [seat for seat, who in enumerate(info.players) if who.player_id == player_id]
    is_in_charge = info.manager == player_id
    if info.status == "open":
        others = {*info.offered_to, *(who.player_id for who in info.players)} - {None, player_id}
        if is_in_charge and not others:
            return [c.Cancel()]
        return [c.Leave()] * (len(own) or int(is_in_charge or player_id in info.offered_to))
    if info.status != "playing":
        return []
    resignations: list[c.Command] = [c.Resign(one) for one in own if not info.players[one].resigned]
    return [c.Leave()] if is_in_charge and not own else resignations


async def _unfinished_tables(redis: Connection, player_id: str) -> list[str]:
    """Finds at least every table that the player must leave, however far the lists lag."""
    partitions, found = range((await leases.roster(redis)).partitions), set[str]()
    # The feeds are read first, since whatever is trimmed from them meanwhile is in the list.
    for partition in partitions:
        page = await FEED.read(redis, partition, START)
        while page.messages:
            for message in page.messages:
                with suppress(*UNREADABLE):
                    infos = decode_infos(message, partition)
                    found.update(
                        info.table_id for info in infos if _commands_to_leave(info, player_id)
                    )
            page = await FEED.read(redis, partition, page.position)
    if (listed := await lobby.unfinished_tables(redis, player_id)) is not None:
        return sorted(found.union(listed))
    logs = Logs(redis)
    for partition in partitions:
        unsealed = [one async for one, head in logs.all_heads(partition) if not head.sealed]
        for start in range(0, len(unsealed), _TABLES_AT_ONCE):
            known = await logs.infos(unsealed[start : start + _TABLES_AT_ONCE], partial=True)
            found.update(one for one, info in known.items() if _commands_to_leave(info, player_id))
    return sorted(found)


async def _withdraw(
    redis: Connection, dispatcher: Dispatcher, player_id: str, table_id: str
) -> None:
    logs = Logs(redis)
    for _ in range(2):  # The game may start while its table is being left.
        info = (await logs.infos([table_id], partial=True)).get(table_id)
        try:
            for command in _commands_to_leave(info, player_id) if info else ():
                await _ask_or_queue(redis, dispatcher, player_id, table_id, command)
            return
        except Rejected:
            continue


async def _ask_or_queue(
    redis: Connection, dispatcher: Dispatcher, player_id: str, table_id: str, command: c.Command
) -> None:
    """Sends a command. If the table's service is down, leaves it waiting in its stream."""
    key = secrets.token_hex(8)
    try:
        await dispatcher.ask(table_id, command, player_id, key=key)
    except Rejected as refusal:
        head = await Logs(redis).head(table_id)
        if refusal.problem.status != 503 or head is None:
            raise
        batch = Batch(None, [Request(0, table_id, player_id, key, key, command)])
        await messaging.send(redis, keys.partition_of(table_id), head.owner, batch)
