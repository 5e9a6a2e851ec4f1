"""Abandoning the tables at which nothing happens any more."""

import asyncio

from turnstream.contracts.commands import Abandon
from turnstream.contracts.services import SESSIONS
from turnstream.runtime.clock import now_ms
from turnstream.runtime.service import Service
from turnstream.store import messaging
from turnstream.store.leases import Lease

_LONGEST_PAUSE_SECONDS = 3600


async def abandon_forgotten(service: Service, lease: Lease) -> None:
    seconds = service.settings.abandon_after
    while True:
        # The pause comes first, so that after a long shutdown players have time to return.
        await asyncio.sleep(min(seconds / 4, _LONGEST_PAUSE_SECONDS))
        cutoff = now_ms() - 1000 * seconds
        async for table_id, head in service.logs.all_heads(lease.partition):
            if not head.sealed and head.at < cutoff:
                commit = lease.commit()
                messaging.add_command(
                    commit, SESSIONS, table_id, Abandon("forgotten", head.version)
                )
                await commit.run(service.redis)
