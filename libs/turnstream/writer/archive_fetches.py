"""Commands for archived tables wait here for their file, so that no other table waits for it."""

import asyncio
from contextlib import suppress

from turnstream.contracts.envelopes import Batch, Delivery
from turnstream.contracts.errors import Rejected
from turnstream.runtime.service import Service
from turnstream.store import messaging
from turnstream.store.connection import OUTAGE
from turnstream.store.leases import Lease
from turnstream.writer.work import Call


class ArchiveFetches:
    """The calls that wait for a file from the archive.

    They are kept in memory only. Nothing can change a sealed table, so a crash loses at worst an
    answer.
    """

    def __init__(self, service: Service, lease: Lease) -> None:
        self._service = service
        self._lease = lease
        self._calls: dict[str, list[Call]] = {}
        self._fetches: set[asyncio.Task[None]] = set()

    def defer(self, call: Call) -> None:
        """Keeps a call until its table's file has been fetched."""
        table_id = call.request.table_id
        if table_id not in self._calls:
            self._calls[table_id] = []
            fetch = asyncio.create_task(self._fetch(table_id))
            self._fetches.add(fetch)
            fetch.add_done_callback(self._fetches.discard)
        self._calls[table_id].append(call)

    def close(self) -> None:
        for fetch in self._fetches:
            fetch.cancel()

    async def _fetch(self, table_id: str) -> None:
        """Reads the file into the archive's cache, then puts the calls in the stream again."""
        redis, (partition, name, _) = self._service.redis, self._lease
        with suppress(*OUTAGE):  # If Redis fails here, the callers get no answer and time out.
            problem = None
            try:
                await self._service.logs.stored([(table_id, None)])
            except Rejected as refusal:
                problem = refusal.problem
            finally:
                calls = self._calls.pop(table_id)
            for call in calls:
                reply_to, request = call.reply_to, call.request
                if problem is None:
                    await messaging.send(redis, partition, name, Batch(reply_to, [request]))
                elif reply_to:
                    delivery = Delivery(answers=[(request.id, problem)])
                    await messaging.deliver(redis, reply_to, delivery)
