"""Making tables, and their seats."""

from typing import Any

import msgspec
from litestar import get, post
from litestar.params import FromPath, JSONBody

from turnstream.contracts import api
from turnstream.contracts import commands as c
from turnstream.contracts.api import SeatAnswer, TableDocument, VersionAnswer
from turnstream.contracts.catalog import RulesetInfo
from turnstream.contracts.errors import Rejected
from turnstream.contracts.services import SESSIONS
from turnstream.contracts.tables import Settings
from turnstream.gateway import accounts
from turnstream.gateway.caller import Caller, Key, Visit
from turnstream.gateway.moderation import blocks
from turnstream.gateway.summaries import document, shared_document


async def new_id(caller: Visit, key: str | None, kind: str = "") -> str:
    """Derives an id from the idempotency key, if any, so that a retry finds what it has made."""
    player_id = caller.me.player_id
    # The key is salted, or the id could be guessed: a player's id is public, and a key may be "1".
    salt = await caller.gateway.players.salt(player_id) if key else None
    return await caller.gateway.new_table_id(salt and f"{kind}{salt} {key}")


async def _require_room(caller: Visit, table_id: str) -> None:
    gateway, player_id = caller.gateway, caller.me.player_id
    most = gateway.settings.max_tables_per_player
    await accounts.require_room(gateway.redis, player_id, table_id, most)


def _bar_to_best_scores(command: c.CreateTable) -> str | None:
    plan, settings = command.plan, command.settings
    bars = {
        "more than one seat": plan.seats > 1,
        "undo": settings.undo,
        "a clock": settings.clock_seconds,  # Running out of time would call a bot to help.
        "custom cards": plan.custom_cards,
        "another game's position": plan.origin,
    }
    return next((name for name, applies in bars.items() if applies), None)


def require_a_sound_clock(caller: Visit, settings: Settings) -> None:
    seconds, shortest = settings.clock_seconds, caller.gateway.settings.shortest_clock
    if seconds and seconds < shortest:
        raise Rejected(422, "bad_option", f"a clock needs at least {shortest} seconds")
    if settings.increment_seconds is not None and not seconds:
        raise Rejected(422, "bad_option", "increment_seconds needs clock_seconds, the bank")


async def game_called(caller: Visit, ruleset: str) -> RulesetInfo:
    games = await caller.gateway.rulesets()
    if ruleset not in games:
        detail = f"there is no game {ruleset!r}; there are: {', '.join(games) or 'none yet'}"
        raise Rejected(422, "unknown_ruleset", detail)
    return games[ruleset]


async def plan_table(
    caller: Visit, table_id: str, game: RulesetInfo, seats: int, options: dict[str, Any] | None
) -> c.Plan:
    """Has the game's own service check the seats and the options."""
    query = c.PlanTable(seats, msgspec.json.encode(options or {}))
    return msgspec.json.decode(await caller.query(table_id, query, game.service), type=c.Plan)


async def make_table(caller: Visit, table_id: str, command: c.CreateTable) -> None:
    require_a_sound_clock(caller, command.settings)
    if command.settings.random_seats and command.plan.origin:
        raise Rejected(422, "bad_option", "a table that plays on cannot have random seats")
    if command.settings.best_scores and (bar := _bar_to_best_scores(command)):
        raise Rejected(422, "bad_option", f"a table with {bar} cannot count for the best scores")
    await _require_room(caller, table_id)
    await caller.gateway.dispatcher.ask(table_id, command, caller.me.player_id, service=SESSIONS)


@post("/tables", summary="Make a table")
async def create_table(
    caller: Caller, data: JSONBody[api.NewTable], key: Key = None
) -> TableDocument:
    table_id = await new_id(caller, key)
    game = await game_called(caller, data.ruleset)
    plan = await plan_table(caller, table_id, game, data.seats, data.options)
    await make_table(caller, table_id, c.CreateTable(plan, data.settings, data.sit, data.nonce))
    return await document(caller.gateway, table_id, caller.reader)


@post("/tables/{table_id:str}/play-on", summary="Make a table that plays on from a moment")
async def play_on(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.PlayOn], key: Key = None
) -> TableDocument:
    made_id = await new_id(caller, key)
    planned = await caller.slow_query(table_id, c.PlanPlayOn(data.version, data.seat))
    plan = msgspec.json.decode(planned, type=c.Plan)
    await make_table(caller, made_id, c.CreateTable(plan, data.settings, nonce=data.nonce))
    return await document(caller.gateway, made_id, caller.reader)


@get("/tables/{table_id:str}", summary="One table")
async def table(caller: Caller, table_id: FromPath[str]) -> TableDocument:
    return await shared_document(caller.gateway, table_id, caller.reader)


@post("/tables/{table_id:str}/join", status_code=200, summary="Take a free seat")
async def join(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.NewSeat], key: Key = None
) -> SeatAnswer:
    await _require_room(caller, table_id)
    info = await caller.gateway.table(table_id)
    await blocks.require_welcome(caller.gateway.redis, caller.me.player_id, info)
    return SeatAnswer(await caller.command(table_id, c.Join(data.nonce, data.seat), key))


@post("/tables/{table_id:str}/bots", status_code=200, summary="Give a free seat to a bot")
async def add_bot(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.NewBot], key: Key = None
) -> SeatAnswer:
    return SeatAnswer(await caller.command(table_id, c.AddBot(data.level, data.seat), key))


@post("/tables/{table_id:str}/swap", status_code=200, summary="Swap two seats, in a game of teams")
async def swap(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.SeatSwap], key: Key = None
) -> VersionAnswer:
    return VersionAnswer(await caller.command(table_id, c.SwapSeats(data.seat, data.other), key))


@post(
    "/tables/{table_id:str}/leave",
    status_code=200,
    summary="Leave, decline a rematch, or stop organising",
)
async def leave(caller: Caller, table_id: FromPath[str], key: Key = None) -> VersionAnswer:
    return VersionAnswer(await caller.command(table_id, c.Leave(), key))


@post("/tables/{table_id:str}/remove", status_code=200, summary="Empty a seat")
async def remove(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.SeatChoice], key: Key = None
) -> VersionAnswer:
    return VersionAnswer(await caller.command(table_id, c.RemovePlayer(data.seat), key))


@post("/tables/{table_id:str}/cancel", status_code=200, summary="Cancel before the start")
async def cancel(caller: Caller, table_id: FromPath[str], key: Key = None) -> VersionAnswer:
    return VersionAnswer(await caller.command(table_id, c.Cancel(), key))


@post("/tables/{table_id:str}/start", status_code=200, summary="Start, and deal")
async def start(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.WithNonce], key: Key = None
) -> VersionAnswer:
    gateway, player_id = caller.gateway, caller.me.player_id
    info = await gateway.table(table_id)
    if player_id == info.manager:
        await gateway.require_running(f"{info.ruleset}@{info.ruleset_version}")
    return VersionAnswer(await caller.command(table_id, c.Start(data.nonce), key))


ROUTES = [create_table, play_on, table, join, add_bot, swap, leave, remove, cancel, start]
