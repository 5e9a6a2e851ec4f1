"""The tournaments service."""

import asyncio
from collections import defaultdict
from contextlib import suppress

from turnstream.contracts import commands as c
from turnstream.contracts.entries import HOST
from turnstream.contracts.envelopes import Delivery, Outcome, Request
from turnstream.contracts.errors import Problem
from turnstream.contracts.services import TOURNAMENTS
from turnstream.contracts.tables import TableInfo
from turnstream.engine.table import Stamp
from turnstream.engine.tournament.decider import Occasion, decide
from turnstream.eventlog import dead_letters
from turnstream.eventlog import tournaments as stored
from turnstream.eventlog.topics import FEED, PAGE, UNREADABLE, decode_infos
from turnstream.runtime.clock import now_ms
from turnstream.runtime.partitions import share_partitions
from turnstream.runtime.service import Service
from turnstream.runtime.tasks import task_group, together
from turnstream.store import keys, leases, messaging
from turnstream.store.leases import Lease
from turnstream.tournaments.books import Book, Books
from turnstream.tournaments.rounds import Rounds
from turnstream.writer.batch import read_calls

_FEED_READER = f"{TOURNAMENTS}:feed"
_HOLD_SECONDS = 3600
"""For how long the feed waits for this service. A host that stops running it must not fill up."""
_CATCH_UP_SECONDS = 20
_GATHER_SECONDS = 0.1
"""The pause after a batch, so that a busy feed is read in a few large batches."""

_DAMAGED = Problem(409, "tournament_damaged", "this tournament's log is damaged; tell the host")


class Director:
    """Runs the tournaments of one partition, whose tables are all in that partition too."""

    def __init__(self, service: Service, lease: Lease) -> None:
        self._service = service
        self._redis = service.redis
        self._lease = lease
        self._books = Books(service.redis, lease)
        self._rounds = Rounds(service, self._books)
        self._has_begun = asyncio.Event()
        self._read_up_to = ""

    async def run(self) -> None:
        redis, partition = self._redis, self._lease.partition
        async with self._books.changing():
            await self._books.load_unfinished()
        self._read_up_to = await leases.position(redis, partition, _FEED_READER)
        position = await leases.position(redis, partition, TOURNAMENTS)
        await messaging.tell_of_takeover(redis, partition, TOURNAMENTS)
        commands = keys.commands(partition, TOURNAMENTS)
        await together(
            self._service.streams.consume(commands, position, self._take_commands),
            self._follow_while_playing(),
        )

    # Commands.

    async def _take_commands(self, messages: list[bytes], position: str) -> None:
        calls = read_calls(messages, self._lease)
        answers: dict[str | None, list[tuple[int, Outcome]]] = defaultdict(list)
        async with self._books.changing():
            for letter in calls.dead_letters:
                dead_letters.add(self._books.commit, self._lease.partition, letter)
            for call in (*calls.writes, *calls.queries):
                answers[call.reply_to].append((call.request.id, await self._answer(call.request)))
            self._lease.commit_up_to(position, self._books.commit)
        self._has_begun.set()
        # Only after the commit, since nobody may be ahead of the log.
        for process, own in answers.items():
            if process:
                await messaging.deliver(self._redis, process, Delivery(answers=own))

    async def _answer(self, request: Request) -> int | Problem:
        command, stamp = request.command, Stamp(request.player_id or HOST, request.key, now_ms())
        if isinstance(command, c.ForgetEntrant):
            stored.forget_player(self._books.commit, self._lease.partition, command.player_id)
        try:
            book = await self._books.find(request.table_id)
        except UNREADABLE:
            return _DAMAGED
        if isinstance(command, c.OpenTournament):
            if book is None:  # Otherwise it is a repeat: its id followed from its idempotency key.
                self._books.open(request.table_id, command, stamp)
            return 1
        if book is None:
            return stored.NO_TOURNAMENT
        is_repeat = (stamp.actor, stamp.command_id) in book.tournament.commands
        refusal = None if is_repeat else await self._carry_out(book, request, stamp)
        return refusal or book.tournament.version

    async def _carry_out(self, book: Book, request: Request, stamp: Stamp) -> Problem | None:
        tournament, command = book.tournament, request.command
        by = Occasion(request.player_id, stamp.at, book.secret)
        if isinstance(command, c.StartTournament):
            by = by._replace(gone=await self._rounds.gone(tournament))
        elif isinstance(command, c.CallOffTable):
            by = by._replace(stopped=await self._service.logs.faults(tournament.running))
        ruling = decide(tournament, by, command)
        if isinstance(ruling, Problem):
            return ruling
        self._books.write(book, ruling, stamp)
        if ruling and isinstance(command, c.CallOffTable):
            self._rounds.abandon(command.table_id)
        await self._rounds.move_on(book)
        return None

    # Tables.

    async def _follow_while_playing(self) -> None:
        """Reads the feed only while a tournament is playing, so that an idle service rests."""
        while True:
            self._has_begun.clear()
            if self._books.playing:
                await self._follow()
            else:
                await self._has_begun.wait()

    async def _follow(self) -> None:
        redis, partition = self._redis, self._lease.partition
        feed = FEED.stream(partition)
        async with task_group() as group:
            reading = self._service.streams.consume(feed, self._read_up_to, self._take_feed, PAGE)
            reader = group.create_task(reading)
            while await self._catch_up():
                await FEED.hold(redis, partition, _FEED_READER, self._read_up_to, _HOLD_SECONDS)
                await asyncio.sleep(_CATCH_UP_SECONDS)
            reader.cancel()
        await FEED.release(redis, partition, _FEED_READER)

    async def _catch_up(self) -> bool:
        """Returns whether any tournament is still playing."""
        async with self._books.changing():
            for book in self._books.playing:
                await self._rounds.catch_up(book)
        return bool(self._books.playing)

    async def _take_feed(self, messages: list[bytes], position: str) -> None:
        partition, latest = self._lease.partition, dict[str, TableInfo]()
        for message in messages:
            # The services that always read the feed make a dead letter of such a message.
            with suppress(*UNREADABLE):
                latest |= {info.table_id: info for info in decode_infos(message, partition)}
        async with self._books.changing():
            for book in self._books.playing:
                await self._rounds.take_note(book, latest.values())
            if self._books.has_news:
                self._books.commit.add("HSET", keys.positions(partition), _FEED_READER, position)
        self._read_up_to = position
        if len(messages) < PAGE:
            await asyncio.sleep(_GATHER_SECONDS)


async def main(service: Service) -> None:
    await share_partitions(service, TOURNAMENTS, lambda lease: Director(service, lease).run())
