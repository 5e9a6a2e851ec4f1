"""Sending one partition's parcels as they fall due, and trying again."""

import asyncio
from weakref import WeakValueDictionary

import msgspec
import structlog
from msgspec.structs import replace

from turnstream.contracts.envelopes import DeadLetter
from turnstream.contracts.notices import Parcel
from turnstream.eventlog import keys
from turnstream.eventlog.append import bury
from turnstream.eventlog.connection import OUTAGE, Connection
from turnstream.eventlog.leases import Lease
from turnstream.eventlog.outbox import Outbox
from turnstream.eventlog.topics import PAGE
from turnstream.notifications.failure import NotDelivered
from turnstream.notifications.post import Post
from turnstream.runtime import metrics
from turnstream.runtime.clock import now_ms
from turnstream.runtime.service import task_group

log = structlog.get_logger()

RETRY_SECONDS = (1, 5, 30, 120, 600, 3600, 6 * 3600)
_LOOK_SECONDS = 0.5
_CLAIM_MS = 10_000
"""How long after its worker's death a parcel that was under way is tried again."""


class Courier:
    """A parcel stays in Redis until it has been sent, so it goes out at least once."""

    def __init__(self, redis: Connection, post: Post, lease: Lease) -> None:
        self._redis = redis
        self._post = post
        self._lease = lease
        self._outbox = Outbox(redis, lease.partition)
        self._under_way: set[bytes] = set()
        # One at a time for each recipient: in order, and a dead one holds up only its own.
        self._queues = WeakValueDictionary[tuple[str, str], asyncio.Lock]()

    async def run(self) -> None:
        async with task_group() as group:
            while True:
                # Noted before the look: one that ends meanwhile may still be in the answer.
                begun = set(self._under_way)
                if due := await self._outbox.due(now_ms()):
                    await self._claim(due)
                for stored in due:
                    if stored not in begun:
                        self._under_way.add(stored)
                        group.create_task(self._see_through(stored))
                if len(due) < PAGE:
                    await asyncio.sleep(_LOOK_SECONDS)

    async def _claim(self, due: list[bytes]) -> None:
        commit = self._lease.commit()
        for stored in due:
            self._outbox.put_off(commit, stored, now_ms() + _CLAIM_MS)
        await commit.run(self._redis)

    async def _see_through(self, stored: bytes) -> None:
        commit = self._lease.commit()
        self._outbox.remove(commit, stored)
        try:
            if again := await self._attempt(msgspec.msgpack.decode(stored, type=Parcel)):
                self._outbox.put(commit, *again)
        except OUTAGE:
            raise
        except Exception as error:
            log.exception("a notification cannot be sent")
            metrics.FAULTS.labels(self._lease.service).inc()
            letter = DeadLetter(self._lease.service, None, repr(error), stored)
            bury(commit, self._lease.partition, letter)
        await commit.run(self._redis)
        self._under_way.remove(stored)

    async def _attempt(self, parcel: Parcel) -> tuple[Parcel, int] | None:
        """The next try and its time, if one is needed."""
        if parcel.notice and not keys.is_table_id(parcel.notice.table_id):
            raise ValueError("the notice names no table")
        try:
            async with self._queues.setdefault((parcel.player_id, parcel.channel), asyncio.Lock()):
                later = await self._post.send(parcel)
        except NotDelivered as failure:
            final = failure.final or parcel.failures >= len(RETRY_SECONDS)
            log.warning(
                "a notification is given up" if final else "a notification will be tried again",
                player_id=parcel.player_id,
                channel=parcel.channel,
                error=str(failure),
            )
            if final:
                return None
            due = now_ms() + 1000 * RETRY_SECONDS[parcel.failures]
            return replace(parcel, failures=parcel.failures + 1), due
        return (parcel, later) if later else None
