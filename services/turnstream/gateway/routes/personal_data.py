"""All that the host keeps about a player, for that player to download."""

from litestar import get
from msgspec import Struct

from turnstream.contracts.api import ChatMessage, Me
from turnstream.contracts.moderation import ModerationData
from turnstream.contracts.notices import ChannelsDocument, EmailDocument, Notice, WebhookDocument
from turnstream.contracts.people import Device, Identity, Notes
from turnstream.contracts.push import PushedDevice
from turnstream.contracts.results import Result
from turnstream.contracts.scores import GameRecord
from turnstream.contracts.tables import TableInfo
from turnstream.contracts.tournaments import TournamentSummary
from turnstream.gateway import chat
from turnstream.gateway.caller import Caller
from turnstream.gateway.context import Gateway
from turnstream.gateway.moderation import personal as moderation
from turnstream.gateway.tournaments import people
from turnstream.players import contacts, devices, identities, notes, pushes, read_marks
from turnstream.readmodels import inboxes, lobby, scores

_COST = 500
_TABLES_PER_READ = 200


class OwnTable(Struct):
    table_id: str
    ruleset: str
    status: str
    created_at: int
    ended_at: int | None
    seats: list[int]
    """The seats that are the player's."""
    result: Result | None


class PersonalData(Struct):
    """It has no token and no secret, since a downloaded file gets left lying about."""

    player: Me
    devices: list[Device]
    identity: Identity | None
    channels: ChannelsDocument
    pushes: list[PushedDevice]
    notices: list[Notice]
    notices_read_up_to: int
    results: list[GameRecord]
    tables: list[OwnTable]
    notes: dict[str, Notes]
    """By table."""
    chat: dict[str, list[ChatMessage]]
    """By table, the player's own messages."""
    tournaments: list[TournamentSummary]
    moderation: ModerationData


async def _table_ids(gateway: Gateway, player_id: str) -> list[str]:
    table_ids, after = await lobby.unfinished_tables(gateway.redis, player_id) or [], None
    while True:
        page = await lobby.finished_tables(gateway.redis, player_id, True, after, _TABLES_PER_READ)
        table_ids += page.table_ids
        if (after := page.next) is None:
            return table_ids


def _own_table(info: TableInfo, player_id: str) -> OwnTable:
    seats = [seat for seat, who in enumerate(info.players) if who.player_id == player_id]
    return OwnTable(
        info.table_id, info.ruleset, info.status, info.created_at, info.ended_at, seats, info.result
    )


async def _tables(gateway: Gateway, player_id: str) -> list[OwnTable]:
    table_ids, found = await _table_ids(gateway, player_id), list[OwnTable]()
    for start in range(0, len(table_ids), _TABLES_PER_READ):
        infos = await gateway.logs.infos(table_ids[start : start + _TABLES_PER_READ], partial=True)
        found += (_own_table(info, player_id) for info in infos.values())
    return found


async def _chat(gateway: Gateway, player: Me) -> dict[str, list[ChatMessage]]:
    found: dict[str, list[ChatMessage]] = {}
    for table_id in await chat.tables_of(gateway.redis, player.player_id):
        for message in await chat.read(gateway.redis, table_id):
            if message.player_id == player.player_id:
                message.name = player.name
                found.setdefault(table_id, []).append(message)
    return found


@get("/me/data", summary="All that the host keeps about the caller")
async def download(caller: Caller) -> PersonalData:
    gateway, redis, player_id = caller.gateway, caller.gateway.redis, caller.me.player_id
    caller.charge(_COST)
    email, webhook, *_ = await contacts.of_player(redis, player_id)
    return PersonalData(
        player=caller.me,
        devices=await devices.of_player(redis, player_id),
        identity=await identities.of_player(redis, player_id),
        channels=ChannelsDocument(
            EmailDocument(email.address, email.confirmed, email.notices) if email else None,
            WebhookDocument(webhook.url, webhook.format) if webhook else None,
        ),
        pushes=await pushes.of_player(redis, player_id),
        notices=await inboxes.read(redis, player_id),
        notices_read_up_to=await read_marks.read(redis, player_id),
        results=await scores.game_records(redis, player_id),
        tables=await _tables(gateway, player_id),
        notes=await notes.of_player(redis, player_id),
        chat=await _chat(gateway, caller.me),
        tournaments=await people.of_player(redis, player_id),
        moderation=await moderation.of_player(redis, player_id),
    )


ROUTES = [download]
