"""The writer of one partition's tables for one service."""

import logging
import time
from collections.abc import Sequence
from contextlib import closing

import structlog

from turnstream.eventlog.append import append, pass_over
from turnstream.eventlog.clocks import Outages
from turnstream.eventlog.topics import START
from turnstream.runtime import metrics
from turnstream.runtime.clock import now_ms
from turnstream.runtime.service import Service
from turnstream.store import keys, messaging
from turnstream.store.commit import Conflict
from turnstream.store.leases import Lease
from turnstream.writer.batch import Calls, read_calls
from turnstream.writer.cache import TableCache
from turnstream.writer.courier import Courier
from turnstream.writer.decide import decide_batch
from turnstream.writer.responder import Responder
from turnstream.writer.work import Decider, Work

log = structlog.get_logger()

_ENTRIES_PER_BATCH = 8
_TRIES = 5


class Worker:
    def __init__(self, service: Service, decider: Decider, lease: Lease) -> None:
        self._service = service
        self._decider = decider
        self._lease = lease
        self._tables = TableCache(service.logs, decider, service.settings.cached_tables)
        self._outages = Outages(service.redis, lease.partition, decider.name)
        self._moves = metrics.MOVES.labels(decider.name)
        self._seconds = metrics.BATCH_SECONDS.labels(decider.name)

    async def run(self) -> None:
        redis, (partition, name, _) = self._service.redis, self._lease
        await messaging.tell_of_takeover(redis, partition, name)
        stream = keys.commands(partition, name)
        service = self._service
        with Courier.shared(redis) as courier:
            self._responder = Responder(service, self._decider, self._lease, self._tables, courier)
            with closing(self._responder):
                # Each append trims the stream, so all that is in it is new. The stored position
                # can be ahead of that, if Redis has restarted with its clock set back.
                await service.streams.consume(stream, START, self._take, _ENTRIES_PER_BATCH)

    async def _handle(self, calls: Calls, position: str) -> Work:
        in_archive = await self._tables.load(calls.table_ids())
        calls, deferred = calls.set_aside(in_archive)
        work = self._decide(calls, await self._outages_for(calls))
        if calls.writes or calls.dead_letters:
            await append(self._service.redis, self._lease, work.appends, position)
        else:
            await pass_over(self._service.redis, self._lease, position)
        # Only after the append, since no player may be ahead of the log.
        await self._responder.respond(calls, work, deferred)
        return work

    async def _outages_for(self, calls: Calls) -> Sequence[tuple[int, int]]:
        tables = (self._tables.tables.get(call.request.table_id) for call in calls.writes)
        has_a_clock = any(live and live.game and live.table.clocks for live in tables)
        return await self._outages.until(now_ms()) if has_a_clock else ()

    def _decide(self, calls: Calls, outages: Sequence[tuple[int, int]]) -> Work:
        work = Work(now_ms(), outages)
        work.appends.dead_letters += calls.dead_letters
        decide_batch(self._decider, self._tables, calls.writes, work)
        return work

    async def _take(self, messages: list[bytes], position: str) -> None:
        started = time.perf_counter()
        calls = read_calls(messages, self._lease)
        self._tables.drop(calls.tables_to_reload())
        work = await self._retry_on_conflict(calls, position)
        self._tables.drop_foreign(calls.table_ids())
        self._tables.trim()
        self._observe(work, time.perf_counter() - started)

    async def _retry_on_conflict(self, calls: Calls, position: str) -> Work:
        """Another service may have written to one of the tables, to abandon or to upgrade it."""
        for _ in range(_TRIES):
            try:
                return await self._handle(calls, position)
            except Conflict:
                self._tables.drop(calls.table_ids())
        raise Conflict

    def _observe(self, work: Work, seconds: float) -> None:
        self._moves.inc(work.appends.moves)
        self._seconds.observe(seconds)
        for call, outcome in work.answers if log.is_enabled_for(logging.DEBUG) else ():
            log.debug(
                type(call.request.command).__name__,
                table_id=call.request.table_id,
                correlation_id=call.request.correlation_id,
                outcome=getattr(outcome, "code", outcome if isinstance(outcome, int) else "moved"),
            )
