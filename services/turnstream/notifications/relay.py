"""Sending the items of one partition's outbox as they fall due, and trying failures again."""

import asyncio
from weakref import WeakValueDictionary

import msgspec
import structlog
from msgspec.structs import replace

from turnstream.contracts.envelopes import DeadLetter
from turnstream.eventlog import dead_letters
from turnstream.eventlog.topics import PAGE
from turnstream.notifications.failure import NotDelivered, NotDueYet
from turnstream.notifications.outbox import Outbox, OutboxItem
from turnstream.notifications.sender import Sender
from turnstream.runtime import metrics
from turnstream.runtime.clock import now_ms
from turnstream.runtime.tasks import task_group
from turnstream.store import keys
from turnstream.store.connection import OUTAGE, Connection
from turnstream.store.leases import Lease

log = structlog.get_logger()

RETRY_SECONDS = (1, 5, 30, 120, 600, 3600, 6 * 3600)
_POLL_SECONDS = 0.5
_CLAIM_MS = 10_000
"""How long after its worker's death an item that was under way is tried again."""


class OutboxRelay:
    """An item stays in Redis until it has been sent, so it goes out at least once."""

    def __init__(self, redis: Connection, sender: Sender, lease: Lease) -> None:
        self._redis = redis
        self._sender = sender
        self._lease = lease
        self._outbox = Outbox(redis, lease.partition)
        self._under_way: set[bytes] = set()
        # Each recipient gets one item at a time, so that items arrive in order, and an endpoint
        # that hangs holds up only its own items.
        self._queues = WeakValueDictionary[tuple[str, str, str], asyncio.Lock]()

    async def run(self) -> None:
        async with task_group() as group:
            while True:
                # This copy is made first, since an item that ends meanwhile can still be listed.
                begun = set(self._under_way)
                if due := await self._outbox.due(now_ms()):
                    await self._claim(due)
                for stored in due:
                    if stored not in begun:
                        self._under_way.add(stored)
                        group.create_task(self._process(stored))
                if len(due) < PAGE:
                    await asyncio.sleep(_POLL_SECONDS)

    async def _claim(self, due: list[bytes]) -> None:
        commit = self._lease.commit()
        for stored in due:
            self._outbox.put_off(commit, stored, now_ms() + _CLAIM_MS)
        await commit.run(self._redis)

    async def _process(self, stored: bytes) -> None:
        commit = self._lease.commit()
        self._outbox.remove(commit, stored)
        try:
            if again := await self._attempt(msgspec.msgpack.decode(stored, type=OutboxItem)):
                self._outbox.put(commit, *again)
        except OUTAGE:
            raise
        except Exception as error:
            log.exception("a notification cannot be sent")
            metrics.FAULTS.labels(self._lease.service).inc()
            letter = DeadLetter(self._lease.service, None, repr(error), stored)
            dead_letters.add(commit, self._lease.partition, letter)
        await commit.run(self._redis)
        self._under_way.remove(stored)

    async def _attempt(self, item: OutboxItem) -> tuple[OutboxItem, int] | None:
        """The next try and its time, if one is needed."""
        if item.notice and not keys.is_table_id(item.notice.table_id):
            raise ValueError("the notice names no table")
        recipient = item.player_id, item.channel, item.device_id
        try:
            async with self._queues.setdefault(recipient, asyncio.Lock()):
                await self._sender.send(item)
        except NotDueYet as early:
            return item, early.due
        except NotDelivered as failure:
            final = failure.final or item.failures >= len(RETRY_SECONDS)
            log.warning(
                "a notification is given up" if final else "a notification will be tried again",
                player_id=item.player_id,
                channel=item.channel,
                error=str(failure),
            )
            await self._sender.note_failure(item, final)
            if final:
                return None
            due = now_ms() + 1000 * RETRY_SECONDS[item.failures]
            return replace(item, failures=item.failures + 1), due
        return None
