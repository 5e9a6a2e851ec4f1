"""Keeping a projection up with the feeds."""

import asyncio
from contextlib import suppress

import structlog

from turnstream.eventlog.topics import FEED, PAGE, decode_infos
from turnstream.readmodels.generations import Cursor
from turnstream.readmodels.projection import Projection, rebuild
from turnstream.runtime.messages import readable
from turnstream.runtime.service import Service
from turnstream.runtime.tasks import together
from turnstream.store.commit import Fenced
from turnstream.store.leases import Lease

log = structlog.get_logger()


_GATHER_SECONDS = 0.1
"""The pause after a batch, so that a busy feed is read in a few large batches."""
_REPORT_SECONDS = 1


class Projector:
    def __init__(self, service: Service, projection: Projection) -> None:
        self._service = service
        self._redis = service.redis
        self._projection = projection
        self._building = asyncio.Lock()

    async def serve(self, lease: Lease) -> None:
        """Follows one partition, from one generation to the next."""
        while True:
            # `Fenced` here means a new generation. Letting it through would give up the lease,
            # and so cut off the service's other work, such as the mail that is being sent.
            with suppress(Fenced):
                await self._follow(lease)

    async def _follow(self, lease: Lease) -> None:
        cursor = await self._cursor(lease.partition)

        async def handle(messages: list[bytes], position: str) -> None:
            letters = lease.commit()
            each = [readable([message], decode_infos, lease, letters) for message in messages]
            if not all(each):
                await letters.run(self._redis)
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
            self._report_position(cursor, lease.partition),
        )

    async def _cursor(self, partition: int) -> Cursor:
        """Loads the cursor. Rebuilds first if the projection is missing, or the feed has a gap."""
        name = self._projection.name
        while True:
            async with self._building:
                cursor = await Cursor.load(self._redis, name, partition)
                built = cursor.generation.built
                if built and await FEED.hold(self._redis, partition, name, cursor.position):
                    return cursor
                # If the projection has never been built, only the holder of partition 0 builds it,
                # and the other workers wait.
                if built or partition == 0:
                    history = await rebuild([self._projection], skip_damaged=True)
                    for table_id, cause in history.damaged.items():
                        log.error("a log cannot be read", table_id=table_id, error=cause)
                    continue
            await asyncio.sleep(_GATHER_SECONDS)

    async def _report_position(self, cursor: Cursor, partition: int) -> None:
        """Lets the feed be trimmed behind the cursor. Raises `Fenced` once a rebuild has ended."""
        reported = cursor.position
        while await cursor.generation.is_current():
            if cursor.position != reported:
                reported = cursor.position
                await FEED.hold(self._redis, partition, self._projection.name, reported)
            if partition == 0:  # A worker may have been killed before it could settle.
                await self._projection.settle(cursor.generation)
            await asyncio.sleep(_REPORT_SECONDS)
        raise Fenced
