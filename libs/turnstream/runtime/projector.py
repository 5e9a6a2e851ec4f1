"""Keeping a projection up with the feeds."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

import structlog

from turnstream.contracts.envelopes import DeadLetter
from turnstream.eventlog.append import bury
from turnstream.eventlog.commit import Commit, Fenced
from turnstream.eventlog.derived import Cursor
from turnstream.eventlog.leases import Lease
from turnstream.eventlog.topics import FEED, PAGE, UNREADABLE, decode_infos
from turnstream.runtime import metrics
from turnstream.runtime.projection import Projection, rebuild
from turnstream.runtime.service import Service, together

log = structlog.get_logger()

T = TypeVar("T")

_GATHER_SECONDS = 0.1
"""The pause after a batch, so that a busy feed is read in few, large ones."""
_TEND_SECONDS = 1


def readable(
    messages: Iterable[bytes],
    decode: Callable[[bytes, int], list[T]],
    lease: Lease,
    commit: Commit,
) -> list[T]:
    """The messages' items. One that cannot be read becomes a dead letter, in `commit`."""
    items = []
    for message in messages:
        try:
            items += decode(message, lease.partition)
        except UNREADABLE as error:
            log.error("a message cannot be read", error=str(error), partition=lease.partition)
            metrics.FAULTS.labels(lease.service).inc()
            bury(commit, lease.partition, DeadLetter(lease.service, None, str(error), message))
    return items


class Projector:
    def __init__(self, service: Service, projection: Projection) -> None:
        self._service = service
        self._redis = service.redis
        self._projection = projection
        self._building = asyncio.Lock()

    async def serve(self, lease: Lease) -> None:
        """Follows one partition, from one generation to the next."""
        while True:
            # Not the lease's fence, which would also cut off the mail that is being sent.
            with suppress(Fenced):
                await self._follow(lease)

    async def _follow(self, lease: Lease) -> None:
        cursor = await self._cursor(lease.partition)

        async def handle(messages: list[bytes], position: str) -> None:
            burial = lease.commit()
            each = [readable([message], decode_infos, lease, burial) for message in messages]
            if not all(each):
                await burial.run(self._redis)
            commit = cursor.commit()
            infos = (info for some in each for info in some)
            await self._projection.apply(cursor.generation, infos, commit)
            await cursor.advance(commit, position)
            await self._projection.settle(cursor.generation)
            if len(messages) < PAGE:
                await asyncio.sleep(_GATHER_SECONDS)

        stream = FEED.stream(lease.partition)
        await together(
            self._service.streams.consume(stream, cursor.position, handle, PAGE),
            self._tend(cursor, lease.partition),
        )

    async def _cursor(self, partition: int) -> Cursor:
        """The place to go on from, once the projection exists and the feed reaches back to it."""
        name = self._projection.name
        while True:
            async with self._building:
                cursor = await Cursor.load(self._redis, name, partition)
                built = cursor.generation.built
                if built and await FEED.hold(self._redis, partition, name, cursor.position):
                    return cursor
                # One worker is enough to build what all of them lack.
                if built or partition == 0:
                    history = await rebuild([self._projection], skip_damaged=True)
                    for table_id, cause in history.damaged.items():
                        log.error("a log cannot be read", table_id=table_id, error=cause)
                    continue
            await asyncio.sleep(_GATHER_SECONDS)

    async def _tend(self, cursor: Cursor, partition: int) -> None:
        reported = cursor.position
        while await cursor.generation.is_current():
            if cursor.position != reported:
                reported = cursor.position
                await FEED.hold(self._redis, partition, self._projection.name, reported)
            if partition == 0:  # For what a worker that was killed has left undone.
                await self._projection.settle(cursor.generation)
            await asyncio.sleep(_TEND_SECONDS)
        raise Fenced
