"""Keeping a process's leases alive."""

import asyncio
import time

from turnstream.runtime.service import BEAT_SECONDS
from turnstream.store import leases
from turnstream.store.commit import Fenced
from turnstream.store.connection import Connection
from turnstream.store.leases import Lease


class Renewals:
    """Renews the leases of one partition in one call, however many games the process serves."""

    def __init__(self, redis: Connection) -> None:
        self._redis = redis
        self._ends: dict[Lease, asyncio.Future[Exception]] = {}
        self._renewing: asyncio.Task[None] | None = None

    async def keep(self, lease: Lease) -> None:
        """Renews a lease until cancelled. Raises `Fenced` if it is lost, or an error of Redis."""
        self._ends[lease] = asyncio.get_running_loop().create_future()
        self._renewing = self._renewing or asyncio.create_task(self._renew())
        try:
            raise await self._ends[lease]
        finally:
            del self._ends[lease]
            if not self._ends:
                self._renewing.cancel()
                self._renewing = None

    async def _renew(self) -> None:
        while True:
            # Renew at the same moments as every other process, so that all share one write to disk.
            await asyncio.sleep(BEAT_SECONDS - time.time() % BEAT_SECONDS + 0.002)
            held = list(self._ends)
            try:
                self._end(await leases.renew_all(self._redis, held), Fenced())
            except Exception as error:
                self._end(held, error)

    def _end(self, ended: list[Lease], cause: Exception) -> None:
        for lease in ended:
            if (end := self._ends.get(lease)) and not end.done():
                end.set_result(cause)
