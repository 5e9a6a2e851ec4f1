"""The tournaments of one partition in a worker's memory, and the way to add to their logs."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import NamedTuple

import structlog

from turnstream.contracts import tournaments as t
from turnstream.contracts.commands import OpenTournament
from turnstream.contracts.entries import HOST
from turnstream.engine import evidence
from turnstream.engine.table import Stamp
from turnstream.engine.tournament.state import Tournament
from turnstream.eventlog import tournaments as stored
from turnstream.eventlog.topics import UNREADABLE
from turnstream.runtime.clock import now_ms
from turnstream.store.commit import Commit, Fenced
from turnstream.store.connection import Connection
from turnstream.store.leases import Lease

log = structlog.get_logger()


class Book(NamedTuple):
    tournament: Tournament
    secret: bytes


class Books:
    """A cache over the logs. It is used only inside `changing`, by one task at a time."""

    def __init__(self, redis: Connection, lease: Lease) -> None:
        self._redis = redis
        self._lease = lease
        self._books: dict[str, Book] = {}
        self._changed: set[str] = set()
        self._turn = asyncio.Lock()
        self._may_be_ahead = False
        self._commit = lease.commit()
        self._must_commit = False

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[None]:
        """Stores all that the block adds, or none of it. After a failure it stores no more."""
        async with self._turn:
            if self._may_be_ahead:
                raise Fenced
            self._may_be_ahead = True
            yield
            for tournament_id in self._changed:
                stored.put_info(self.commit, self._books[tournament_id].tournament.info())
            if self._must_commit:
                await self._commit.run(self._redis)
            self._commit, self._must_commit, self._changed = self._lease.commit(), False, set()
            self._books = {k: one for k, one in self._books.items() if not one.tournament.ended}
            self._may_be_ahead = False

    @property
    def commit(self) -> Commit:
        """The commit of the present change. One that nobody has asked for is not sent to Redis."""
        self._must_commit = True
        return self._commit

    @property
    def has_news(self) -> bool:
        return self._must_commit

    @property
    def playing(self) -> list[Book]:
        return [one for one in self._books.values() if one.tournament.status == "playing"]

    async def load_unfinished(self) -> None:
        for tournament_id in await stored.unfinished(self._redis, self._lease.partition):
            try:
                if await self.find(tournament_id):
                    self._changed.add(
                        tournament_id
                    )  # A backup may hold the info of an earlier moment.
            except UNREADABLE as error:
                log.error("a log cannot be read", tournament_id=tournament_id, error=str(error))

    async def find(self, tournament_id: str) -> Book | None:
        """Raises one of `UNREADABLE` for a log that is damaged."""
        if tournament_id in self._books:
            return self._books[tournament_id]
        if lines := await stored.lines(self._redis, tournament_id):
            secret = await stored.secret(self._redis, tournament_id)
            self._books[tournament_id] = Book(Tournament.from_lines(lines), secret)
        return self._books.get(tournament_id)

    def open(self, tournament_id: str, wish: OpenTournament, stamp: Stamp) -> None:
        secret = secrets.token_bytes(32)
        commitment = evidence.commitment(secret)
        entry = t.TournamentOpened(
            tournament_id, wish.rounds, wish.plans, wish.settings, commitment
        )
        line = t.TournamentLine(1, stamp.at, stamp.actor, stamp.command_id, entry)
        book = self._books[tournament_id] = Book(Tournament(line), secret)
        stored.add_secret(self.commit, tournament_id, secret)
        self._store(book.tournament, line)

    def write(
        self, book: Book, entries: Iterable[t.TournamentEntry], stamp: Stamp | None = None
    ) -> None:
        """Without a stamp, the entries are the host's own."""
        tournament, by = book.tournament, stamp or Stamp(HOST, "", now_ms())
        for entry in entries:
            line = t.TournamentLine(tournament.version + 1, by.at, by.actor, by.command_id, entry)
            tournament.apply(line)
            self._store(tournament, line)

    def _store(self, tournament: Tournament, line: t.TournamentLine) -> None:
        stored.add_line(self.commit, tournament, line)
        self._changed.add(tournament.id)
