"""What a batch of commands comes to, and what a service supplies to decide it."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Iterable, Sequence
from functools import partial

from msgspec import Struct

from turnstream.contracts.commands import Command
from turnstream.contracts.entries import HOST, TableEntry
from turnstream.contracts.envelopes import Batch, Outcome, Request
from turnstream.contracts.errors import Problem
from turnstream.contracts.log import Log, Record
from turnstream.contracts.views import View, VisibleEvent
from turnstream.engine.table import Stamp
from turnstream.engine.table_rules.referee import Referee
from turnstream.eventlog.append import Appends
from turnstream.writer.live import LiveTable

STOPPED = Problem(
    409, "table_stopped", "a fault in the game's rules has stopped this table; tell the host"
)


class Call(Struct, frozen=True, gc=False):
    reply_to: str | None
    request: Request


class Work:
    """Nothing in it reaches a player until its appends are on disk."""

    def __init__(self, at: int, outages: Sequence[tuple[int, int]] = ()) -> None:
        self.at = at
        self.outages = outages
        """The times at which the batch's tables could not be played, which clocks do not count."""
        self.appends = Appends()
        self.answers: list[tuple[Call, Outcome]] = []
        self.created: dict[str, LiveTable] = {}

    def stamp(self, request: Request, actor: str | None = None) -> Stamp:
        actor = actor or request.player_id or HOST
        return Stamp(actor, request.key, self.at, request.correlation_id)

    def add(self, live: LiveTable, record: Record) -> int:
        """Takes a record that the table has folded, and returns the answer to its command."""
        self.appends.add(live.table, record)
        return live.remember(record)

    def write(
        self, live: LiveTable, request: Request, entry: TableEntry, actor: str | None = None
    ) -> int:
        writer = live.game or live.table
        return self.add(live, writer.write(self.stamp(request, actor), entry))

    def referee(self, live: LiveTable, request: Request) -> Referee:
        """The rules of a table, ready to carry out this request and to add its records here."""
        # A stopped table could not be played since its last entry either.
        outages = [*self.outages, (live.table.at, self.at)] if live.stopped else self.outages
        keep = partial(self.add, live)
        return Referee(live.table, live.game, self.stamp(request), keep, outages)

    def forward(self, service: str, call: Call, command: Command, reply: bool = False) -> None:
        """Sends a command on in the same atomic write. With `reply`, that service answers."""
        first = call.request
        request = Request(first.id, first.table_id, None, first.key, first.correlation_id, command)
        self.appends.forwards.append((service, Batch(call.reply_to if reply else None, [request])))


class Decider(ABC):
    """The part of a table's writer that differs between sessions and a ruleset."""

    name: str
    any_table: tuple[type, ...] = ()
    """The commands that it takes for tables which another service writes."""

    @abstractmethod
    def open(self, log: Log) -> LiveTable:
        """Folds a stored log."""

    @abstractmethod
    def decide(self, live: LiveTable | None, call: Call, work: Work) -> Outcome | None:
        """Carries out a command, or raises `Rejected` before it has changed anything.

        `live` is None only for a command that makes the table. None leaves the answer to the
        service that the command was forwarded to.
        """

    @abstractmethod
    def view(self, live: LiveTable, seat: int | None, face_up: bool = False) -> View: ...

    @abstractmethod
    def events(self, record: Record, seat: int | None, ended: bool) -> list[VisibleEvent]: ...

    def events_by_seat(
        self, records: list[Record], seats: Iterable[int | None]
    ) -> dict[int | None, list[VisibleEvent]]:
        """`events` of new records, for all who watch."""
        return {
            seat: [event for record in records for event in self.events(record, seat, False)]
            for seat in seats
        }

    @abstractmethod
    def consult(self, live: LiveTable | None, request: Request) -> Awaitable[bytes]:
        """Starts on a slow query. What it needs of `live` it takes before it returns."""
