"""The functions and methods of release 0.1.0 that Turnstream itself no longer calls."""

from turnstream.contracts.commands import AddBot, Join
from turnstream.contracts.envelopes import Request
from turnstream.contracts.errors import Problem, Rejected
from turnstream.contracts.tables import BotLevel
from turnstream.engine.table import Table
from turnstream.engine.table_rules import basics
from turnstream.gateway import chat
from turnstream.notifications.outbox import Outbox, OutboxItem
from turnstream.players.records import Players
from turnstream.store.commit import Commit
from turnstream.store.messaging import encode
from turnstream.writer.archive_fetches import ArchiveFetches
from turnstream.writer.live import LiveTable
from turnstream.writer.work import Call, Work


class PlayersWithChat(Players):
    async def erase(self, player_id: str) -> None:
        await chat.erase(self._redis, player_id)
        await super().erase(player_id)


class OutboxWithPost(Outbox):
    async def post(self, parcel: OutboxItem, due: int) -> None:
        await self._redis.client.zadd(self._queue, {encode(parcel): due})

    def put(self, commit: Commit, parcel: OutboxItem, due: int) -> None:
        super().put(commit, parcel, due)


class WaitingRoom(ArchiveFetches):
    def admit(self, call: Call) -> None:
        self.defer(call)

    def take_from(self, calls: list[Call], table_ids: set[str]) -> None:
        for call in calls:
            if call.request.table_id in table_ids:
                self.defer(call)
        calls[:] = [call for call in calls if call.request.table_id not in table_ids]


def _require(refusal: Problem | None) -> None:
    if refusal:
        raise Rejected.of(refusal)


def require_creator(table: Table, request: Request) -> None:
    _require(basics.unless_in_charge(table, basics.Attempt(request.player_id, table.at)))


def require_unfinished(table: Table) -> None:
    _require(basics.if_over(table))


def require_taken(table: Table, seat: int) -> None:
    _require(basics.unless_taken(table, seat))


def join(live: LiveTable, request: Request, work: Work, nonce: str | None) -> int:
    return Rejected.unless_refused(work.referee(live, request).carry_out(Join(nonce)))


def add_bot(live: LiveTable, request: Request, work: Work, level: BotLevel) -> int:
    return Rejected.unless_refused(work.referee(live, request).carry_out(AddBot(level)))
