"""What the gateway asks of this service about players' addresses."""

from turnstream.contracts import envelopes as e
from turnstream.notifications import addresses
from turnstream.notifications.outbox import Outbox, OutboxItem
from turnstream.players import mail_trouble
from turnstream.store.commit import Commit
from turnstream.store.connection import Connection
from turnstream.store.messaging import MESSAGE_PARTITION


async def handle(redis: Connection, message: e.ServiceMessage, commit: Commit) -> None:
    outbox = Outbox(redis, MESSAGE_PARTITION)
    match message:
        case e.ConfirmationWanted(player_id, asked_at):
            outbox.put(commit, OutboxItem(player_id, "email", None, asked_at), due=asked_at)
        case e.SignInWanted():
            await addresses.complete(redis)
            for owners in await addresses.owners(redis, message.address_digest):
                item = OutboxItem(min(owners), "email", None, sign_in=message)
                outbox.put(commit, item, due=message.asked_at)
        case e.AddressChanged(player_id):
            await addresses.update(redis, [player_id])
        case e.PlayerErased(player_id):
            await addresses.update(redis, [player_id])
            await mail_trouble.forget(redis, player_id)
