"""The sessions service."""

from contextlib import suppress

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
from turnstream.sessions.signing import load_key
from turnstream.store.connection import OUTAGE
from turnstream.store.leases import Lease
from turnstream.writer.worker import Worker

log = structlog.get_logger()


async def main(service: Service) -> None:
    path = signing_key_path(service.settings)
    decider = SessionsDecider(load_key(path))
    with suppress(*OUTAGE):
        published = await catalog.public_keys(service.redis)
        if published and published[0] != decider.public_key:
            log.warning("this signing key is not the one that the host last used", file=str(path))

    async def serve(lease: Lease) -> None:
        await catalog.publish_key(service.redis, decider.public_key)
        await together(
            Worker(service, decider, lease).run(),
            watch_clocks(service, lease),
            abandon_forgotten(service, lease),
            archive_ended(service, lease),
        )

    await share_partitions(service, SESSIONS, serve)
