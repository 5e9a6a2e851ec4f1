"""Taking a tournament from round to round: making its tables, and recording how they end."""

import asyncio
from collections.abc import Iterable

import structlog

from turnstream.contracts.commands import Abandon, CreateTable
from turnstream.contracts.services import SESSIONS
from turnstream.contracts.tables import Fixture, TableInfo
from turnstream.contracts.tournaments import ResultRecorded
from turnstream.engine.tournament import decider, points
from turnstream.engine.tournament.state import Tournament
from turnstream.eventlog.archive import ArchiveUnavailable
from turnstream.eventlog.topics import UNREADABLE
from turnstream.eventlog.voids import voided
from turnstream.players import records
from turnstream.runtime.service import Service
from turnstream.store import keys, messaging
from turnstream.tournaments.books import Book, Books

log = structlog.get_logger()

_NOT_TO_BE_HAD = (ArchiveUnavailable, *UNREADABLE)


class Rounds:
    """Every method is called inside `Books.changing`, and does no harm if it is called again."""

    def __init__(self, service: Service, books: Books) -> None:
        self._redis = service.redis
        self._logs = service.logs
        self._books = books
        self._asked_for: set[str] = set()
        """The tables that this worker has asked sessions for, and has not seen yet."""

    async def gone(self, tournament: Tournament) -> set[str]:
        """The entrants who are erased or banned."""
        active, pipeline = tournament.active, self._redis.pipeline()
        for player_id in active:
            pipeline.hmget(keys.player(player_id), "name", records.BANNED)
        found = zip(active, await pipeline.execute(), strict=True)
        return {player_id for player_id, (name, banned) in found if banned or not name}

    async def take_note(self, book: Book, infos: Iterable[TableInfo]) -> None:
        """Acts on snapshots of tables, which may be old or belong to no tournament."""
        for info in infos:
            if info.table_id in book.tournament.running:
                await self._look_at(book, info)
        await self.move_on(book)

    async def catch_up(self, book: Book) -> None:
        """Compares the round with its tables as they are now, and relies on no message.

        A backup holds neither the feed nor waiting commands, and the feed is kept only so long.
        """
        await self._compare(book)
        await self.move_on(book)

    async def move_on(self, book: Book) -> None:
        tournament = book.tournament
        while decider.is_between_rounds(tournament):
            known = await self.gone(tournament), await voided(self._redis, list(tournament.results))
            # Pairing a large field takes long enough to put the lease's renewal at risk.
            step = await asyncio.to_thread(decider.next_step, tournament, book.secret, *known)
            self._books.write(book, step)
            await self._compare(book)

    def abandon(self, table_id: str) -> None:
        messaging.add_command(self._books.commit, SESSIONS, table_id, Abandon("operator"))

    async def _compare(self, book: Book) -> None:
        running = list(book.tournament.running)
        made = await self._logs.heads(running)
        for table_id in running:
            if table_id not in made and table_id not in self._asked_for:
                self._make(book.tournament, table_id)
        for info in (await self._logs.infos(made, partial=True)).values():
            await self._look_at(book, info)

    def _make(self, tournament: Tournament, table_id: str) -> None:
        self._asked_for.add(table_id)
        players = tournament.running[table_id].players
        command = CreateTable(
            tournament.plans[len(players)],
            tournament.opened.settings,
            sit=False,
            kept_for=players,
            tournament=Fixture(tournament.id, len(tournament.rounds)),
        )
        messaging.add_command(self._books.commit, SESSIONS, table_id, command)

    async def _look_at(self, book: Book, info: TableInfo) -> None:
        table_id = info.table_id
        self._asked_for.discard(table_id)
        if info.ended_at:
            if result := await self._result_so_far(table_id):
                self._books.write(book, [result])
        elif table_id in book.tournament.called_off or await self._is_deserted(info):
            self.abandon(table_id)

    async def _is_deserted(self, info: TableInfo) -> bool:
        is_left_to_stand_ins = all(who.absent for who in info.players)
        result = await self._result_so_far(info.table_id) if is_left_to_stand_ins else None
        return result is not None and points.is_deserted(result)

    async def _result_so_far(self, table_id: str) -> ResultRecorded | None:
        """None while the log cannot be read. The next `catch_up` tries again."""
        try:
            table_log = await self._logs.read(table_id)
        except _NOT_TO_BE_HAD as error:
            log.warning("a round waits for a table's log", table_id=table_id, error=repr(error))
            return None
        return points.result_of(table_log) if table_log else None
