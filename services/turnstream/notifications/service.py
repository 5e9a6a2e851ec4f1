"""The notifications service."""

from contextlib import aclosing
from functools import partial

from turnstream.contracts.services import NOTIFICATIONS
from turnstream.notifications import requests
from turnstream.notifications.relay import OutboxRelay
from turnstream.notifications.scheduler import Scheduler, skip_streams_until_pushed
from turnstream.notifications.sender import Sender
from turnstream.readmodels.keeper import ReadModelKeeper
from turnstream.runtime.partitions import share_partitions
from turnstream.runtime.service import Service
from turnstream.runtime.tasks import together
from turnstream.store.leases import Lease


async def main(service: Service) -> None:
    inboxes = ReadModelKeeper(service, NOTIFICATIONS, partial(requests.handle, service.redis))
    always_sends = service.settings.smtp_url or service.settings.webhook_hosts

    async with aclosing(Sender(service)) as sender:

        async def send(lease: Lease) -> None:
            if not always_sends:
                await skip_streams_until_pushed(service, lease)
            await together(
                Scheduler(service, lease).run(), OutboxRelay(service.redis, sender, lease).run()
            )

        async def serve(lease: Lease) -> None:
            await together(inboxes.serve(lease), send(lease))

        await share_partitions(service, NOTIFICATIONS, serve)
