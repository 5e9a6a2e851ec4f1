"""Tournaments. Writes go to the tournaments service, and reads come straight from its store."""

from typing import Annotated, TypeAlias

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from litestar.response import Stream
from msgspec.structs import asdict

from turnstream.contracts import commands as c
from turnstream.contracts import limits
from turnstream.contracts import tournaments as t
from turnstream.contracts.api import WithNonce
from turnstream.contracts.errors import Problem, Rejected
from turnstream.contracts.services import TOURNAMENTS
from turnstream.contracts.tables import Settings
from turnstream.contracts.tournaments import TournamentDocument
from turnstream.engine.tournament.state import Tournament
from turnstream.eventlog import tournaments as stored
from turnstream.gateway.caller import Caller, Key, Visit
from turnstream.gateway.moderation import blocks, powers, record, statuses
from turnstream.gateway.names import clean_name
from turnstream.gateway.routes.lists import PAGE, Limit
from turnstream.gateway.routes.tables import game_called, new_id, plan_table, require_a_sound_clock
from turnstream.gateway.tournaments import exports, people
from turnstream.gateway.tournaments.documents import document, info_of

ONE = "/tournaments/{tournament_id:str}"
_ZIP = "application/zip"
_DOWN = Problem(503, "tournaments_unavailable", "this host's tournaments service is not running")

Id: TypeAlias = FromPath[str]
Before: TypeAlias = Annotated[int | None, QueryParameter(ge=0, le=2**53)]


async def _ask(caller: Visit, tournament_id: str, command: c.Command, key: str | None) -> None:
    dispatcher, player_id = caller.gateway.dispatcher, caller.me.player_id
    await dispatcher.ask(tournament_id, command, player_id, key=key, service=TOURNAMENTS)


async def _require_the_service(caller: Visit) -> None:
    caller.require_player()
    if not await caller.gateway.dispatcher.is_running(TOURNAMENTS):
        raise Rejected.of(_DOWN)


async def _change(
    caller: Visit, tournament_id: str, command: c.Command, key: str | None
) -> TournamentDocument:
    await info_of(caller.gateway, tournament_id)
    await _require_the_service(caller)
    await _ask(caller, tournament_id, command, key)
    return await document(caller.gateway, tournament_id)


def _settings(caller: Visit, given: Settings) -> Settings:
    for name in ("hot_seat", "best_scores"):
        if getattr(given, name):
            raise Rejected(422, "bad_option", f"a tournament cannot have the setting {name}")
    require_a_sound_clock(caller, given)
    clock = given.clock_seconds or t.USUAL_CLOCK_SECONDS
    return Settings(**{**asdict(given), "clock_seconds": clock, "auto_start": True})


def _can_be_ranked(plan: c.Plan) -> bool:
    return plan.seats > 1 and not plan.kind.cooperative and not plan.kind.teams


async def _plans(caller: Visit, tournament_id: str, wish: t.NewTournament) -> tuple[c.Plan, ...]:
    """A plan for the size that was asked for, and for each smaller one that the game accepts."""
    game = await game_called(caller, wish.ruleset)
    full = await plan_table(caller, tournament_id, game, wish.seats, wish.options)
    if not _can_be_ranked(full):
        detail = "a tournament ranks single players, so it cannot be solo, co-operative or in teams"
        raise Rejected(422, "cannot_be_ranked", detail)
    plans = [full]
    for seats in reversed(range(game.min_seats, wish.seats)):
        try:
            plans.append(await plan_table(caller, tournament_id, game, seats, wish.options))
        except Rejected as refusal:
            if refusal.problem.status != 422:
                raise
    return tuple(filter(_can_be_ranked, plans))


async def _require_room(caller: Visit) -> None:
    player_id = caller.me.player_id
    own = await stored.of_player(caller.gateway.redis, player_id)
    caller.charge(len(own) // PAGE)
    if sum(one.organiser == player_id and not one.ending for one in own) >= t.MOST_UNFINISHED:
        detail = f"a player may organise {t.MOST_UNFINISHED} unfinished tournaments; cancel one"
        raise Rejected(429, "too_many_tournaments", detail)


@post("/tournaments", summary="Make a tournament")
async def create_tournament(
    caller: Caller, data: JSONBody[t.NewTournament], key: Key = None
) -> TournamentDocument:
    gateway, tournament_id = caller.gateway, await new_id(caller, key, "tournament ")
    if not await stored.info(gateway.redis, tournament_id):
        await statuses.require_voice(gateway.redis, caller.me.player_id)
        name, settings = clean_name(data.name), _settings(caller, data.settings)
        caller.charge(limits.SEATS)
        await _require_the_service(caller)
        await _require_room(caller)
        command = c.OpenTournament(data.rounds, await _plans(caller, tournament_id, data), settings)
        await people.set_name(gateway.redis, caller.me.player_id, tournament_id, name)
        await _ask(caller, tournament_id, command, key)
    return await document(gateway, tournament_id)


@get("/tournaments", summary="Public tournaments, newest first")
async def public_tournaments(
    caller: Caller, before: Before = None, limit: Limit = PAGE
) -> t.TournamentList:
    return await _page(caller, await stored.listed(caller.gateway.redis, before, limit + 1), limit)


@get("/me/tournaments", summary="The tournaments that the caller has made or entered, newest first")
async def my_tournaments(
    caller: Caller, before: Before = None, limit: Limit = PAGE
) -> t.TournamentList:
    infos = await stored.of_player(caller.gateway.redis, caller.me.player_id, before, limit + 1)
    return await _page(caller, infos, limit)


async def _page(caller: Visit, infos: list[t.TournamentInfo], limit: int) -> t.TournamentList:
    items = await people.with_names(caller.gateway.redis, infos[:limit])
    return t.TournamentList(items, more=len(infos) > limit)


@get(ONE, summary="One tournament, with its rounds and standings")
async def tournament(caller: Caller, tournament_id: Id) -> TournamentDocument:
    found = await document(caller.gateway, tournament_id)
    caller.charge(found.version // 100)
    return found


@post(f"{ONE}/join", status_code=200, summary="Sign up for a tournament, or come back to it")
async def join_tournament(
    caller: Caller, tournament_id: Id, data: JSONBody[WithNonce], key: Key = None
) -> TournamentDocument:
    redis, info = caller.gateway.redis, await info_of(caller.gateway, tournament_id)
    blockers = await blocks.blockers_of(redis, caller.me.player_id)
    if info.status == "open" and info.organiser in blockers:
        raise Rejected(403, "blocked_by_organiser", "this tournament's organiser has blocked you")
    return await _change(caller, tournament_id, c.JoinTournament(data.nonce), key)


@post(f"{ONE}/withdraw", status_code=200, summary="Withdraw from a tournament")
async def withdraw(caller: Caller, tournament_id: Id, key: Key = None) -> TournamentDocument:
    return await _change(caller, tournament_id, c.LeaveTournament(), key)


@post(f"{ONE}/remove", status_code=200, summary="Remove an entrant")
async def remove_entrant(
    caller: Caller, tournament_id: Id, data: JSONBody[t.EntrantChoice], key: Key = None
) -> TournamentDocument:
    return await _change(caller, tournament_id, c.RemoveEntrant(data.player_id), key)


@post(f"{ONE}/start", status_code=200, summary="Close the sign-up, and begin the first round")
async def start_tournament(
    caller: Caller, tournament_id: Id, key: Key = None
) -> TournamentDocument:
    return await _change(caller, tournament_id, c.StartTournament(), key)


@post(f"{ONE}/end-table", status_code=200, summary="End a table that holds a round up")
async def call_off_table(
    caller: Caller, tournament_id: Id, data: JSONBody[t.TableChoice], key: Key = None
) -> TournamentDocument:
    return await _change(caller, tournament_id, c.CallOffTable(data.table_id), key)


@post(f"{ONE}/cancel", status_code=200, summary="End a tournament now")
async def cancel_tournament(
    caller: Caller, tournament_id: Id, key: Key = None
) -> TournamentDocument:
    gateway, player_id = caller.gateway, caller.me.player_id
    info, command = await info_of(gateway, tournament_id), c.CancelTournament()
    if player_id == info.organiser or not await powers.is_moderator(caller):
        return await _change(caller, tournament_id, command, key)
    if not info.ending:
        await _require_the_service(caller)
        await record.add(
            gateway.redis, "tournament_cancelled", player_id, tournament_id=tournament_id
        )
        await gateway.dispatcher.ask(tournament_id, command, service=TOURNAMENTS)
    return await document(gateway, tournament_id)


def _as_download(file_name: str) -> dict[str, str]:
    return {"content-disposition": f'attachment; filename="{file_name}"'}


@get(f"{ONE}/standings.csv", media_type="text/csv", summary="The standings, for a spreadsheet")
async def standings_sheet(
    caller: Caller, tournament_id: Id, semicolons: FromQuery[bool] = False
) -> Response[bytes]:
    gateway = caller.gateway
    caller.charge((await info_of(gateway, tournament_id)).version // 10)
    folded = Tournament.from_lines(await stored.lines(gateway.redis, tournament_id))
    sheet = await exports.standings_csv(gateway, folded, semicolons)
    return Response(sheet, media_type="text/csv", headers=_as_download(f"{tournament_id}.csv"))


@get(f"{ONE}/export", media_type=_ZIP, summary="A tournament's log and its tables' logs, for audit")
async def export_tournament(caller: Caller, tournament_id: Id) -> Stream:
    gateway = caller.gateway
    caller.charge(min(4 * (await info_of(gateway, tournament_id)).version, 2000))
    content = exports.zipped(gateway, await stored.lines(gateway.redis, tournament_id))
    return Stream(content, media_type=_ZIP, headers=_as_download(f"{tournament_id}.zip"))


ROUTES = [
    create_tournament,
    public_tournaments,
    my_tournaments,
    tournament,
    join_tournament,
    withdraw,
    remove_entrant,
    start_tournament,
    call_off_table,
    cancel_tournament,
    standings_sheet,
    export_tournament,
]
