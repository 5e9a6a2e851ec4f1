"""The sessions service."""

import asyncio
from contextlib import suppress
from pathlib import Path

import structlog

from turnstream.contracts.services import SESSIONS
from turnstream.eventlog import catalog
from turnstream.runtime.partitions import share_partitions
from turnstream.runtime.paths import signing_key_path
from turnstream.runtime.service import Service
from turnstream.runtime.tasks import together
from turnstream.sessions.archiving import archive_ended
from turnstream.sessions.clocks import watch_clocks
from turnstream.sessions.decider import SessionsDecider
from turnstream.sessions.forgotten import abandon_forgotten
from turnstream.sessions.rewriting import keep_rewriting
from turnstream.sessions.signing import create_if_missing, load_key
from turnstream.store.connection import OUTAGE
from turnstream.store.disk import DiskFull
from turnstream.store.full import RedisFull
from turnstream.store.leases import Lease
from turnstream.writer.worker import Worker

log = structlog.get_logger()

_RETRY_SECONDS = 1


async def main(service: Service) -> None:
    path = signing_key_path(service.settings)
    await _create_key_once_there_is_room(path)
    decider = SessionsDecider(load_key(path))
    with suppress(*OUTAGE):
        published = await catalog.public_keys(service.redis)
        if published and published[0] != decider.public_key:
            log.warning("this signing key is not the one that the host last used", file=str(path))

    async def serve(lease: Lease) -> None:
        await catalog.publish_key(service.redis, decider.public_key)
        await together(
            Worker(service, decider, lease).run(),
            _watch_clocks_unless_full(service, lease),
            abandon_forgotten(service, lease),
            archive_ended(service, lease),
            keep_rewriting(service, lease),
        )

    await share_partitions(service, SESSIONS, serve)


async def _create_key_once_there_is_room(path: Path) -> None:
    said = False
    while True:
        try:
            return create_if_missing(path)
        except DiskFull as error:
            if not said:
                log.error(f"{error}; waiting for room")
            said = True
        await asyncio.sleep(_RETRY_SECONDS)


async def _watch_clocks_unless_full(service: Service, lease: Lease) -> None:
    """A full Redis stops the clocks. It must not interrupt the reads and the archiving as well."""
    while True:
        with suppress(RedisFull):
            await watch_clocks(service, lease)
        await asyncio.sleep(_RETRY_SECONDS)
