"""What a worker sends once a batch is on disk: answers, updates for watchers, and query results."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog

from turnstream.contracts import commands as c
from turnstream.contracts.envelopes import Frame, Moved, Outcome
from turnstream.contracts.errors import Problem, Rejected
from turnstream.eventlog.append import Appends, record_faults
from turnstream.eventlog.logs import StreamEntries
from turnstream.runtime.dispatcher import NO_REDIS, NO_TABLE
from turnstream.runtime.service import Service
from turnstream.store.connection import OUTAGE
from turnstream.store.leases import Lease
from turnstream.writer import queries
from turnstream.writer.archive_fetches import ArchiveFetches
from turnstream.writer.audience import Audience, ReplyOutbox
from turnstream.writer.batch import TABLELESS, Calls
from turnstream.writer.cache import TableCache
from turnstream.writer.courier import Courier
from turnstream.writer.decide import stop_table
from turnstream.writer.shared_answers import SharedAnswers
from turnstream.writer.tails import history_for, read_tails
from turnstream.writer.watchdog import FAULT, WATCHDOG
from turnstream.writer.work import STOPPED, Call, Decider, Work

log = structlog.get_logger()

_RULES_FAILED = Problem(409, "rules_failed", "the game's rules failed on this; the table goes on")


class Responder:
    def __init__(
        self, service: Service, decider: Decider, lease: Lease, cache: TableCache, courier: Courier
    ) -> None:
        self._redis, self._logs = service.redis, service.logs
        self._decider = decider
        self._lease = lease
        self._cache = cache
        self._courier = courier
        self._audience = Audience(decider, courier.is_paced)
        self._shared = SharedAnswers()
        self._archive = ArchiveFetches(service, lease)
        self._slow_queries: set[asyncio.Task[None]] = set()

    def close(self) -> None:
        self._archive.close()
        for task in self._slow_queries:
            task.cancel()

    async def respond(self, calls: Calls, work: Work, deferred: list[Call]) -> None:
        """Sends one delivery to each process concerned. `deferred` calls wait for the archive."""
        outbox = ReplyOutbox()
        for call, outcome in work.answers:
            outbox.answer(call, outcome)
        self._update_watchers(calls, work, outbox)
        for call in deferred:
            self._archive.defer(call)
        if calls.queries:
            await self._answer_queries(calls.queries, outbox)
        await self._send(outbox)

    async def _send(self, outbox: ReplyOutbox) -> None:
        for process, delivery in outbox.items():
            if not await self._courier.send(process, delivery, outbox.queries.get(process, {})):
                self._audience.remove_gateway(process)

    def _update_watchers(self, calls: Calls, work: Work, outbox: ReplyOutbox) -> None:
        for table_id, (table, records) in work.appends.records.items():
            if table.owner != self._decider.name:
                self._audience.dismiss(table_id, outbox)
                continue
            live = self._cache.tables[table_id]
            self._show(table_id, outbox, self._audience.push, table_id, live, records)
        for call in calls.writes:
            table_id, command = call.request.table_id, call.request.command
            if isinstance(command, c.Refresh):
                self._audience.dismiss(table_id, outbox)
            elif isinstance(command, c.SetOrder) and table_id in work.appends.orders:
                live, player_id = self._cache.tables[table_id], call.request.player_id
                self._show(table_id, outbox, self._audience.repeat_view, live, player_id)

    def _show(
        self, table_id: str, outbox: ReplyOutbox, send: Callable[..., None], *arguments: object
    ) -> None:
        """If the rules fail to make a view, the watchers register again and so learn of it."""
        try:
            with WATCHDOG:
                send(*arguments, outbox)
        except FAULT:
            log.exception("the rules fail to show this table", table_id=table_id)
            self._audience.dismiss(table_id, outbox)

    async def _answer_queries(self, calls: list[Call], outbox: ReplyOutbox) -> None:
        tables = self._cache.tables
        unanswered = [one for one in calls if not self._shared.reserve(tables, one.request)]
        tails = await read_tails(self._logs, tables, (call.request for call in unanswered))
        faults = Appends()
        for call in calls:
            entries = tails.get(call.request.table_id, ())
            if entries is None:
                self._archive.defer(call)
                continue
            outcome = self._guarded_query(call, entries, outbox, faults)
            if isinstance(outcome, Awaitable):
                task = asyncio.create_task(self._answer_later(call, outcome))
                self._slow_queries.add(task)
                task.add_done_callback(self._slow_queries.discard)
            else:
                outbox.answer_query(call, outcome)
        self._shared.end_batch()
        if faults.dead_letters:
            await record_faults(self._redis, self._lease, faults)

    def _guarded_query(
        self, call: Call, entries: StreamEntries, outbox: ReplyOutbox, faults: Appends
    ) -> Outcome | Awaitable[bytes]:
        """Rules that fail to show a table stop it, just as rules that fail on a move do."""
        try:
            with WATCHDOG:
                return self._query(call, entries, outbox)
        except Rejected as refusal:
            return refusal.problem
        except FAULT as error:
            stop_table(self._decider, self._cache, call, faults, error)
            if live := self._cache.tables.get(call.request.table_id):
                live.view_failed = True
            return STOPPED

    def _query(
        self, call: Call, entries: StreamEntries, outbox: ReplyOutbox
    ) -> Outcome | Awaitable[bytes]:
        request = call.request
        if isinstance(request.command, TABLELESS):
            return self._decider.consult(None, request)
        if isinstance(request.command, c.Unwatch):
            self._audience.remove(request.table_id, (call.reply_to or "", request.player_id))
            return 0
        live = self._cache.tables.get(request.table_id)
        if live is None:
            return STOPPED if request.table_id in self._cache.unreadable else NO_TABLE
        if live.table.owner != self._decider.name:
            return Moved(live.table.owner)
        if live.view_failed:
            return STOPPED
        if shared := self._shared.find(live.table, request):
            if isinstance(shared, Frame) and call.reply_to:
                self._audience.add(request.table_id, (call.reply_to, request.player_id))
            return shared
        live.watched = self._audience.is_watched(request.table_id)
        history = history_for(live.table, request, entries)
        outcome = queries.answer(self._decider, self._audience, live, call, history, outbox)
        if isinstance(outcome, bytes | Frame):
            self._shared.keep(live.table, request, outcome)
        return outcome

    async def _answer_later(self, call: Call, pending: Awaitable[bytes]) -> None:
        outcome: Outcome
        request = call.request
        try:
            outcome = await pending
        except Rejected as refusal:
            outcome = refusal.problem
        except OUTAGE:
            outcome = NO_REDIS
        except Exception:
            where = {"table_id": request.table_id, "correlation_id": request.correlation_id}
            log.exception("a query failed", **where)
            outcome = _RULES_FAILED
        outbox = ReplyOutbox()
        outbox.answer_query(call, outcome)
        with suppress(*OUTAGE):  # If the answer is lost, the asker's own timeout ends its wait.
            await self._send(outbox)
