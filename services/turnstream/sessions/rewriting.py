"""Seeing to it that erased data leaves Redis's own files."""

import asyncio

import structlog

from turnstream.runtime.service import Service
from turnstream.runtime.tasks import every
from turnstream.store.leases import Lease
from turnstream.store.rewriting import rewrite_stale_files

log = structlog.get_logger()

_LONGEST_PAUSE_SECONDS = 60


async def keep_rewriting(service: Service, lease: Lease) -> None:
    """One worker does this for the whole system: the one that holds partition 0."""
    period = service.settings.rewrite_every
    if lease.partition != 0 or not period:
        return

    async def rewrite() -> None:
        for failure in await rewrite_stale_files(service.redis, period):
            log.warning(failure)

    pause = min(period / 4, _LONGEST_PAUSE_SECONDS)
    await asyncio.sleep(pause)  # Redis has enough to do while the services start.
    await every(pause, rewrite)
