"""The notifications service."""

from contextlib import aclosing

from turnstream.contracts.envelopes import ConfirmationWanted, ServiceMessage
from turnstream.contracts.services import NOTIFICATIONS
from turnstream.notifications.outbox import Outbox, OutboxItem
from turnstream.notifications.scheduler import Scheduler, skip_streams
from turnstream.readmodels.keeper import ReadModelKeeper
from turnstream.runtime.partitions import share_partitions
from turnstream.runtime.service import Service
from turnstream.runtime.tasks import together
from turnstream.store.commit import Commit
from turnstream.store.leases import Lease
from turnstream.store.messaging import MESSAGE_PARTITION


async def main(service: Service) -> None:
    async def queue_confirmation(message: ServiceMessage, commit: Commit) -> None:
        if isinstance(message, ConfirmationWanted):
            item = OutboxItem(message.player_id, "email", None, message.asked_at)
            Outbox(service.redis, MESSAGE_PARTITION).put(commit, item, due=message.asked_at)

    inboxes = ReadModelKeeper(service, NOTIFICATIONS, queue_confirmation)
    if service.settings.smtp_url or service.settings.webhook_hosts:
        await _keep_inboxes_and_send(service, inboxes)
    else:
        await _keep_inboxes_only(service, inboxes)


async def _keep_inboxes_only(service: Service, inboxes: ReadModelKeeper) -> None:
    async def serve(lease: Lease) -> None:
        await together(inboxes.serve(lease), skip_streams(service, lease))

    await share_partitions(service, NOTIFICATIONS, serve)


async def _keep_inboxes_and_send(service: Service, inboxes: ReadModelKeeper) -> None:
    # Imported here, so that a host that sends nothing does not load HTTP, SMTP and TLS clients.
    from turnstream.notifications.relay import OutboxRelay
    from turnstream.notifications.sender import Sender

    async with aclosing(Sender(service)) as sender:

        async def serve(lease: Lease) -> None:
            await together(
                inboxes.serve(lease),
                Scheduler(service, lease).run(),
                OutboxRelay(service.redis, sender, lease).run(),
            )

        await share_partitions(service, NOTIFICATIONS, serve)
