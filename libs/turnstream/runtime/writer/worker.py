"""The writer of one partition's tables for one service."""

import asyncio
import logging
import time
from collections.abc import Awaitable
from contextlib import suppress

import msgspec
import structlog

from turnstream.contracts import commands as c
from turnstream.contracts.envelopes import Batch, DeadLetter, Delivery, Moved, Outcome
from turnstream.contracts.errors import Rejected
from turnstream.contracts.log import Record
from turnstream.eventlog import keys, leases, messaging
from turnstream.eventlog.append import Appends, append
from turnstream.eventlog.commit import Conflict
from turnstream.eventlog.connection import OUTAGE
from turnstream.eventlog.leases import Lease
from turnstream.eventlog.logs import decode_records
from turnstream.runtime import metrics
from turnstream.runtime.clock import now_ms
from turnstream.runtime.dispatcher import NO_REDIS, NO_TABLE
from turnstream.runtime.service import Service
from turnstream.runtime.writer import queries
from turnstream.runtime.writer.audience import Audience, Outbox
from turnstream.runtime.writer.cache import TableCache
from turnstream.runtime.writer.decide import decide_batch, stop_table
from turnstream.runtime.writer.waiting_room import WaitingRoom
from turnstream.runtime.writer.watchdog import FAULT, WATCHDOG
from turnstream.runtime.writer.work import STOPPED, Call, Decider, Work

log = structlog.get_logger()

_ENTRIES_PER_BATCH = 8
_TRIES = 5
_QUERIES = frozenset(c.Query.__args__)
_TABLELESS = (c.PlanTable, c.InspectLog)
_REREAD = frozenset({c.Refresh, c.Restart, c.Upgrade, c.Abandon})
"""Commands that must see what another service has written, or that are about to cause that."""
_decode_batch = msgspec.msgpack.Decoder(Batch).decode


class Worker:
    def __init__(self, service: Service, decider: Decider, lease: Lease) -> None:
        self._service = service
        self._decider = decider
        self._lease = lease
        self._cache = TableCache(service.logs, decider, service.settings.cached_tables)
        self._audience = Audience(decider)
        self._waiting_room = WaitingRoom(service, lease)
        self._consultations: set[asyncio.Task[None]] = set()
        self._moves = metrics.MOVES.labels(decider.name)
        self._seconds = metrics.BATCH_SECONDS.labels(decider.name)

    async def run(self) -> None:
        redis, (partition, name, _) = self._service.redis, self._lease
        position = await leases.position(redis, partition, name)
        await messaging.tell_of_takeover(redis, partition, name)
        stream = keys.commands(partition, name)
        try:
            await self._service.streams.consume(stream, position, self._handle, _ENTRIES_PER_BATCH)
        finally:
            self._waiting_room.close()
            for task in self._consultations:
                task.cancel()

    async def _handle(self, messages: list[bytes], position: str) -> None:
        started = time.perf_counter()
        writes, reads, unreadable = self._read(messages)
        work = await self._write(writes, reads, unreadable, position)
        # Only after the append: no player may be ahead of the log.
        outbox = Outbox()
        for call, outcome in work.answers:
            _answer(outbox, call, outcome)
        self._push(work, writes, outbox)
        if reads:
            failures = await self._answer_queries(reads, outbox)
            if failures.dead_letters:
                await append(self._service.redis, self._lease, failures, position)
        for process, delivery in outbox.items():
            if not await messaging.deliver(self._service.redis, process, delivery):
                self._audience.remove_gateway(process)
        self._forget_others_tables([*writes, *reads])
        self._moves.inc(work.appends.moves)
        self._seconds.observe(time.perf_counter() - started)

    def _read(self, messages: list[bytes]) -> tuple[list[Call], list[Call], list[DeadLetter]]:
        writes: list[Call] = []
        reads: list[Call] = []
        unreadable = []
        prefix = f"{self._lease.partition}-"
        for message in messages:
            try:
                batch = _decode_batch(message)
                if not all(request.table_id.startswith(prefix) for request in batch.requests):
                    raise ValueError("a table id names another partition")
            except (ValueError, msgspec.DecodeError, RecursionError) as error:
                log.error("a command cannot be read", error=str(error))
                metrics.FAULTS.labels(self._decider.name).inc()
                unreadable.append(DeadLetter(self._decider.name, None, str(error), message))
                continue
            for request in batch.requests:
                kind = reads if type(request.command) in _QUERIES else writes
                kind.append(Call(batch.reply_to, request))
        return writes, reads, unreadable

    async def _write(
        self, writes: list[Call], reads: list[Call], unreadable: list[DeadLetter], position: str
    ) -> Work:
        cache = self._cache
        wanted = {call.request.table_id for call in writes}
        wanted.update(
            call.request.table_id
            for call in reads
            if not isinstance(call.request.command, (*_TABLELESS, c.Unwatch))
        )
        cache.drop(
            call.request.table_id for call in writes if type(call.request.command) in _REREAD
        )
        for _ in range(_TRIES):
            await cache.load(wanted)
            if cache.archived:
                self._waiting_room.take_from(writes, cache.archived)
                self._waiting_room.take_from(reads, cache.archived)
            work = Work(now_ms())
            work.appends.dead_letters += unreadable
            decide_batch(self._decider, cache, writes, work)
            try:
                await append(self._service.redis, self._lease, work.appends, position)
            except Conflict:
                cache.drop(wanted)  # An operator or a janitor has written to one of them.
                continue
            if log.is_enabled_for(logging.DEBUG):
                _log_answers(work)
            return work
        raise Conflict

    def _push(self, work: Work, writes: list[Call], outbox: Outbox) -> None:
        for table_id, (table, records) in work.appends.records.items():
            if table.owner != self._decider.name:
                self._audience.dismiss(table_id, outbox)
                continue
            try:
                with WATCHDOG:
                    self._audience.push(table_id, self._cache.tables[table_id], records, outbox)
            except FAULT:
                log.exception("the rules fail to show this table", table_id=table_id)
                self._audience.dismiss(table_id, outbox)
        for call in writes:
            if isinstance(call.request.command, c.Refresh):
                self._audience.dismiss(call.request.table_id, outbox)

    async def _answer_queries(self, reads: list[Call], outbox: Outbox) -> Appends:
        """Returns what is to be stored about the tables that the rules failed to show."""
        tables, starts, failures = self._cache.tables, {}, Appends()
        for index, request in enumerate(call.request for call in reads):
            live = tables.get(request.table_id)
            if live and (after := queries.history_wanted(live.table, request)) is not None:
                starts[index] = (request.table_id, after)
        stored = await self._service.logs.at_hand(list(starts.values())) if starts else []
        histories = dict(zip(starts, stored, strict=True))
        for index, call in enumerate(reads):
            if (entries := histories.get(index, ())) is None:
                self._waiting_room.admit(call)
                continue
            try:
                with WATCHDOG:
                    outcome = self._query(call, decode_records(entries), outbox)
            except Rejected as refusal:
                outcome = refusal.problem
            except FAULT as error:
                stop_table(self._decider, self._cache, call, failures, error)
                outcome = STOPPED
                if live := tables.get(call.request.table_id):
                    live.blind = True
            if isinstance(outcome, Awaitable):
                task = asyncio.create_task(self._answer_later(call, outcome))
                self._consultations.add(task)
                task.add_done_callback(self._consultations.discard)
            else:
                _answer(outbox, call, outcome)
        return failures

    def _query(
        self, call: Call, history: list[Record], outbox: Outbox
    ) -> Outcome | Awaitable[bytes]:
        request = call.request
        if isinstance(request.command, _TABLELESS):
            return self._decider.consult(None, request)
        if isinstance(request.command, c.Unwatch):
            self._audience.remove(request.table_id, (call.reply_to or "", request.player_id))
            return 0
        live = self._cache.tables.get(request.table_id)
        if live is None:
            return STOPPED if request.table_id in self._cache.unreadable else NO_TABLE
        if live.table.owner != self._decider.name:
            return Moved(live.table.owner)
        if live.blind:
            return STOPPED
        return queries.answer(self._decider, self._audience, live, call, history, outbox)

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
            outcome = STOPPED
        if call.reply_to:
            delivery = Delivery(answers=[(request.id, outcome)])
            with suppress(*OUTAGE):  # The asker's own timeout covers this.
                await messaging.deliver(self._service.redis, call.reply_to, delivery)

    def _forget_others_tables(self, calls: list[Call]) -> None:
        tables, name = self._cache.tables, self._decider.name
        for call in calls:
            live = tables.get(call.request.table_id)
            if live and live.table.owner != name:
                del tables[call.request.table_id]
        self._cache.trim()


def _answer(outbox: Outbox, call: Call, outcome: Outcome) -> None:
    if call.reply_to:
        outbox[call.reply_to].answers.append((call.request.id, outcome))


def _log_answers(work: Work) -> None:
    for call, outcome in work.answers:
        request = call.request
        log.debug(
            type(request.command).__name__,
            table_id=request.table_id,
            correlation_id=request.correlation_id,
            outcome=getattr(outcome, "code", outcome if isinstance(outcome, int) else "moved"),
        )
