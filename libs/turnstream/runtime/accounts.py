"""Changes to a player that reach beyond their own record. For the gateway and for operators."""

from turnstream.contracts.api import Credentials
from turnstream.contracts.envelopes import Delivery
from turnstream.eventlog import messaging
from turnstream.eventlog.connection import Connection
from turnstream.eventlog.players import Players
from turnstream.runtime.dispatcher import Dispatcher


async def reissue(redis: Connection, player_id: str) -> Credentials | None:
    """A new token. Sockets that were opened with the old one are closed."""
    credentials = await Players(redis).reissue(player_id)
    await messaging.tell_gateways(redis, Delivery(signed_out=player_id))
    return credentials


async def erase(redis: Connection, dispatcher: Dispatcher, player_id: str) -> None:
    await Players(redis).erase(player_id)
    await messaging.tell_gateways(redis, Delivery(signed_out=player_id))
