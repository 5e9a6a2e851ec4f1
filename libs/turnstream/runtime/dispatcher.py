"""Sending commands to tables' writers, and matching the answers."""

import asyncio
import itertools
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Self

import msgspec
import structlog

from turnstream.contracts.commands import Command
from turnstream.contracts.envelopes import Batch, Delivery, Moved, Outcome, Request
from turnstream.contracts.errors import Problem, Rejected
from turnstream.contracts.pacing import PacedDelivery
from turnstream.contracts.services import SESSIONS
from turnstream.contracts.tables import Head
from turnstream.eventlog.logs import Logs
from turnstream.runtime import first_release, metrics, outages
from turnstream.runtime.shared_reads import SharedReads
from turnstream.runtime.tasks import every, task_group
from turnstream.store import keys, leases, messaging
from turnstream.store.connection import OUTAGE, Connection
from turnstream.store.full import NoRoomFor
from turnstream.store.leases import Roster

log = structlog.get_logger()

TIMEOUT_SECONDS = 10.0
MAX_IN_FLIGHT = 30_000
_AFTER_TAKEOVER_SECONDS = 1.0
_REQUESTS_PER_BATCH = 256
_LONGEST_HOLD_SECONDS = 0.01
"""The longest that a batch waits for the answer to the one before, which may hold a slow query."""
_GATHER_SECONDS = 0.008
"""The least time between batches while commands overlap. A batch costs as much as six moves."""
_OWNERS_KEPT = 200_000
_MAX_REDIRECTS = 3

NO_TABLE = Problem(404, "table_not_found", "there is no such table")
_UNKNOWN = "so the outcome is unknown: try again with the same idempotency key"
NO_ANSWER = Problem(503, "timeout", f"no answer came in time, {_UNKNOWN}")
NO_REDIS = outages.STORE_DOWN
OVERLOADED = Problem(503, "overloaded", "too many requests are waiting; try again shortly")

Callback = Callable[[Outcome], None]


def service_down(service: str) -> Problem:
    code = "service_unavailable" if service == SESSIONS else "ruleset_unavailable"
    return Problem(503, code, f"the service {service} is not running; its tables wait for it")


class _Pending(msgspec.Struct, gc=False):
    request: Request
    callback: Callback
    route: tuple[int, str]
    sent: float
    deadline: float
    redirects: int = 0
    answered: asyncio.Event | None = None
    """A batch's last request has this event, which its answer sets to release the next batch."""


class Dispatcher:
    """Sends commands to tables' writers in batches, and hands each answer to its caller.

    Commands that arrive while a worker is busy with one batch, or just after, go together in the
    next. So a lone command goes out at once, and a busy process sends few, large batches.
    """

    def __init__(self, redis: Connection, process: str | None = None) -> None:
        self._redis = redis
        self._process = process or f"tool-{secrets.token_hex(6)}"
        self._ids = itertools.count(1)
        self._prefix = secrets.token_hex(4)
        self._pending: dict[int, _Pending] = {}
        self._queues: dict[tuple[int, str], list[Request]] = {}
        self._writes: set[asyncio.Task[None]] = set()
        self.owners: dict[str, str] = {}
        self._heads = SharedReads[Head | None]()
        self.roster = Roster(0, {})
        self._has_first_workers = False
        self.listening = asyncio.Event()
        self.on_delivery: Callable[[PacedDelivery | None], None] = lambda _: None
        """Is called with each delivery once its answers are handled, or None if some were lost."""

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Self]:
        """Listens for answers while the block runs. The block starts once listening has begun."""
        steps = ((0, self._listen), (1, self.refresh_roster), (0.25, self._expire))
        async with task_group() as group:
            tasks = [group.create_task(every(seconds, step)) for seconds, step in steps]
            await self.listening.wait()
            yield self
            for task in tasks:
                task.cancel()

    async def refresh_roster(self) -> None:
        self.roster = await leases.roster(self._redis, patient=True)
        self._has_first_workers = first_release.has_workers(self.roster)

    async def is_running(self, service: str) -> bool:
        if service not in self.roster.workers:
            await self.refresh_roster()
        return service in self.roster.workers

    def known_owner(self, table_id: str) -> str | None:
        """The service that writes the table, if it is cached here and is running."""
        owner = self.owners.get(table_id)
        return owner if owner in self.roster.workers else None

    def known_game(self, table_id: str) -> str | None:
        """The known owner, unless that is `sessions`.

        A table that was with `sessions` may have started since. Only `sessions` would say so, and a
        running game must not depend on it.
        """
        owner = self.known_owner(table_id)
        return None if owner == SESSIONS else owner

    async def owner(self, table_id: str) -> str:
        """Finds the service that writes the table. Raises `Rejected` if none exists or runs."""
        if owner := self.known_game(table_id):
            return owner
        read = partial(Logs(self._redis).head, table_id)
        head = await self._heads.get(table_id, read) if keys.is_table_id(table_id) else None
        if head is None:
            raise Rejected.of(NO_TABLE)
        if not await self.is_running(head.owner):
            raise Rejected.of(service_down(head.owner))
        if len(self.owners) >= _OWNERS_KEPT:
            self.owners.clear()
        self.owners[table_id] = head.owner
        return head.owner

    async def ask(
        self,
        table_id: str,
        command: Command,
        player_id: str | None = None,
        *,
        key: str | None = None,
        service: str | None = None,
        correlation_id: str | None = None,
        timeout: float = TIMEOUT_SECONDS,
    ) -> Outcome:
        """Sends a command to the table's writer, or to `service`. Raises `Rejected`."""
        if service is None:
            service = await self.owner(table_id)
        elif not await self.is_running(service):
            raise Rejected.of(service_down(service))
        answer: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()

        def settle(outcome: Outcome) -> None:
            if not answer.done():
                answer.set_result(outcome)

        self.submit(service, table_id, command, player_id, key, settle, correlation_id, timeout)
        outcome = await answer
        if isinstance(outcome, Problem):
            raise Rejected.of(outcome)
        return outcome

    def submit(
        self,
        service: str,
        table_id: str,
        command: Command,
        player_id: str | None,
        key: str | None,
        callback: Callback,
        correlation_id: str | None = None,
        timeout: float = TIMEOUT_SECONDS,
    ) -> None:
        """Queues a command. `callback` is called exactly once, with the answer or with a 503."""
        if len(self._pending) >= MAX_IN_FLIGHT:
            return callback(OVERLOADED)
        if not self.listening.is_set():
            return callback(NO_REDIS)
        if self._has_first_workers:
            if (readable := first_release.as_it_reads(command)) is None:
                return callback(first_release.UPGRADING)
            command = readable
        number = next(self._ids)
        own = f"{self._prefix}-{number}"
        request = Request(number, table_id, player_id, key or own, correlation_id or own, command)
        now = time.monotonic()
        route = (keys.partition_of(table_id), service)
        self._pending[number] = _Pending(request, callback, route, now, now + timeout)
        return self._enqueue(route, request)

    def _enqueue(self, route: tuple[int, str], request: Request) -> None:
        queue = self._queues.get(route)
        if queue is not None:
            queue.append(request)
            return
        self._queues[route] = [request]
        write = asyncio.create_task(self._write(route))
        self._writes.add(write)
        write.add_done_callback(self._writes.discard)

    async def _write(self, route: tuple[int, str]) -> None:
        queue = self._queues[route]
        try:
            while requests := queue[:_REQUESTS_PER_BATCH]:
                del queue[:_REQUESTS_PER_BATCH]
                next_due = time.monotonic() + _GATHER_SECONDS
                try:
                    await messaging.send(self._redis, *route, Batch(self._process, requests))
                except NoRoomFor as refusal:
                    for request in refusal.requests:
                        self._answer(request.id, outages.MEMORY_FULL)
                except OUTAGE as error:
                    failed = [*requests, *queue]
                    queue.clear()
                    for request in failed:
                        self._answer(request.id, outages.problem_of(error))
                if len(queue) < _REQUESTS_PER_BATCH:
                    await self._hold_until_answered(requests[-1])
                    is_busy = bool(queue) or len(requests) > 1
                    if is_busy and (left := next_due - time.monotonic()) > 0:
                        await asyncio.sleep(left)
        finally:
            del self._queues[route]

    async def _hold_until_answered(self, request: Request) -> None:
        """Delays the next batch until this request is answered, or a short time has passed.

        Commands that were sent sooner would only wait in the stream, and each small batch would
        cost a write to disk.
        """
        if pending := self._pending.get(request.id):
            pending.answered = answered = asyncio.Event()
            timer = asyncio.get_running_loop().call_later(_LONGEST_HOLD_SECONDS, answered.set)
            await answered.wait()
            timer.cancel()

    async def _listen(self) -> None:
        try:
            async for delivery in messaging.deliveries(self._redis, self._process):
                if delivery is None:
                    await self.refresh_roster()
                    self.listening.set()
                else:
                    self._take(delivery)
                self.on_delivery(delivery)
        finally:
            self.listening.clear()
            for number in list(self._pending):
                self._answer(number, NO_REDIS)

    def _take(self, delivery: Delivery) -> None:
        if delivery.answers and (oldest := self._pending.get(delivery.answers[0][0])):
            metrics.ANSWER_SECONDS.observe(time.monotonic() - oldest.sent)
        for number, outcome in delivery.answers:
            self._answer(number, outcome)
        for table_id in delivery.moved_tables:
            self.owners.pop(table_id, None)
        if delivery.taken_over:
            # Requests that the previous worker had read will never be answered, so they time out
            # early.
            soon = time.monotonic() + _AFTER_TAKEOVER_SECONDS
            for pending in self._pending.values():
                if pending.route == delivery.taken_over:
                    pending.deadline = min(pending.deadline, soon)

    def _answer(self, number: int, outcome: Outcome) -> None:
        pending = self._pending.pop(number, None)
        if pending is None:
            return
        if pending.answered:
            pending.answered.set()
        if isinstance(outcome, Moved):
            owner = self.owners[pending.request.table_id] = outcome.owner
            if pending.redirects < _MAX_REDIRECTS and owner in self.roster.workers:
                pending.redirects += 1
                pending.route = (pending.route[0], owner)
                self._pending[number] = pending
                self._enqueue(pending.route, pending.request)
                return
            outcome = service_down(owner)
        pending.callback(outcome)

    async def _expire(self) -> None:
        now = time.monotonic()
        for number in [n for n, pending in self._pending.items() if pending.deadline < now]:
            self._answer(number, NO_ANSWER)
