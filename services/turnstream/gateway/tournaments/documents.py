"""A tournament as the API shows it. It is read from the log, and so needs no other service."""

import asyncio
import time
from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import asdict, replace

from turnstream.contracts import tournaments as t
from turnstream.contracts.errors import Rejected
from turnstream.contracts.services import SESSIONS, TOURNAMENTS
from turnstream.engine.tournament import points
from turnstream.engine.tournament.state import Tournament
from turnstream.eventlog import tournaments as stored
from turnstream.eventlog.voids import voided
from turnstream.gateway.context import Gateway
from turnstream.gateway.tournaments import people
from turnstream.store import keys

_WAITS_FOR_TABLES = (0.02, 0.05, 0.1, 0.3, 0.5, 1, 1, 0)
_LONG_LOG = 300
_SHARED_SECONDS = 2


class _Shared(NamedTuple):
    version: int
    until: float
    document: "asyncio.Task[t.TournamentDocument]"


_shared: dict[str, _Shared] = {}
"""Every entrant's page asks for a large tournament, so those who ask together share one answer."""


async def info_of(gateway: Gateway, tournament_id: str) -> t.TournamentInfo:
    """Raises `Rejected` if there is no such tournament."""
    is_an_id = keys.is_table_id(tournament_id)
    if info := await stored.info(gateway.redis, tournament_id) if is_an_id else None:
        return info
    raise Rejected.of(stored.NO_TOURNAMENT)


async def document(gateway: Gateway, tournament_id: str) -> t.TournamentDocument:
    version, now = (await info_of(gateway, tournament_id)).version, time.monotonic()
    if version < _LONG_LOG:
        return await _read(gateway, tournament_id)
    shared = _shared.get(tournament_id)
    if shared is None or shared.version != version or shared.until < now:
        for stale in [key for key, one in _shared.items() if one.until < now]:
            del _shared[stale]
        reading = asyncio.create_task(_read(gateway, tournament_id))
        shared = _shared[tournament_id] = _Shared(version, now + _SHARED_SECONDS, reading)
    return await asyncio.shield(shared.document)


async def _read(gateway: Gateway, tournament_id: str) -> t.TournamentDocument:
    redis = gateway.redis
    tournament = Tournament.from_lines(await stored.lines(redis, tournament_id))
    (summary,) = await people.with_names(redis, [tournament.info()])
    void = await voided(redis, list(tournament.results))
    rounds = [_round(tournament, number, void) for number in range(1, summary.round + 1)]
    if not await _tables_exist(gateway, tournament.running):
        rounds.pop()
    plan = tournament.opened.plans[0]
    return t.TournamentDocument(
        **asdict(summary),
        options=plan.options,
        custom_cards=plan.custom_cards,
        fewest_players=tournament.fewest_players,
        commitment=tournament.opened.commitment,
        secret=tournament.ended.secret if tournament.ended else None,
        scoring=points.system(tournament),
        rounds=rounds,
        standings=await named_standings(gateway, tournament, void),
        available=await gateway.dispatcher.is_running(TOURNAMENTS),
    )


async def named_standings(
    gateway: Gateway, tournament: Tournament, void: Collection[str]
) -> list[t.TournamentStanding]:
    names = await gateway.players.names(tournament.entrants)
    standings = points.standings(tournament, void)
    return [replace(one, name=names.get(one.player_id)) for one in standings]


async def _tables_exist(gateway: Gateway, table_ids: Collection[str]) -> bool:
    """Sessions makes a round's tables a moment after its pairing. No link may lead nowhere."""
    for seconds in _WAITS_FOR_TABLES:
        if len(await gateway.logs.heads(table_ids)) == len(table_ids):
            return True
        if not await gateway.dispatcher.is_running(SESSIONS):
            break
        await asyncio.sleep(seconds)
    return False


def _round(tournament: Tournament, number: int, void: Collection[str]) -> t.TournamentRound:
    _, tables, byes = tournament.rounds[number - 1]
    games = [_game(tournament, one, one.table_id in void) for one in tables]
    return t.TournamentRound(number, [one.table_id for one in tables], games, list(byes))


def _game(tournament: Tournament, table: t.Pairing, is_void: bool) -> t.TournamentGame:
    table_id, result = table.table_id, tournament.results.get(table.table_id)
    called_off = table_id in tournament.called_off
    if result is None:
        seats = [t.SeatScore(one, None, None) for one in table.players]
        status: t.GameStatus = "uncounted" if tournament.ended else "playing"
        return t.TournamentGame(table_id, status, called_off, seats)
    won = {one: 0 if is_void else points.parts_won(one, result.placings) for one in result.placings}
    seats = [t.SeatScore(one.player_id, points.as_points(won[one]), one.forfeit) for one in won]
    status = "voided" if is_void else "abandoned" if result.abandoned else "finished"
    return t.TournamentGame(table_id, status, called_off, seats)
