"""The notifications service."""

from contextlib import aclosing

from turnstream.eventlog.leases import Lease
from turnstream.notifications.inboxes import Inboxes
from turnstream.notifications.scheduler import Scheduler, pass_over
from turnstream.runtime.partitions import share_partitions
from turnstream.runtime.projector import Projector
from turnstream.runtime.service import Service, together

NAME = "notifications"


async def main(service: Service) -> None:
    inboxes = Projector(service, Inboxes(service.redis, service.logs))
    if service.settings.smtp_url or service.settings.webhook_hosts:
        await _with_deliveries(service, inboxes)
    else:
        await share_partitions(
            service, NAME, lambda lease: together(inboxes.serve(lease), pass_over(service, lease))
        )


async def _with_deliveries(service: Service, inboxes: Projector) -> None:
    # Only here, so that a host that sends nothing does not load HTTP, SMTP and TLS clients.
    from turnstream.notifications.courier import Courier
    from turnstream.notifications.post import Post

    async with aclosing(Post(service)) as post:

        async def serve(lease: Lease) -> None:
            await together(
                inboxes.serve(lease),
                Scheduler(service, lease).run(),
                Courier(service.redis, post, lease).run(),
            )

        await share_partitions(service, NAME, serve)
