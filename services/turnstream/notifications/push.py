"""Encrypting a notice for one browser, and handing it to that browser's push service."""

import hmac
from email.utils import parseaddr

import msgspec
from httpx import codes
from webpush import WebPush  # type: ignore[import-untyped]
from webpush.types import WebPushSubscription  # type: ignore[import-untyped]

from turnstream.contracts.push import PushPayload, PushSubscription
from turnstream.notifications.failure import NotDelivered
from turnstream.notifications.posting import Poster
from turnstream.notifications.wording import Message
from turnstream.players import pushes
from turnstream.runtime.settings import ServerSettings
from turnstream.store.connection import Connection

_LONGEST_WAIT_SECONDS = 2 * 24 * 3600
_SHORTEST_WAIT_SECONDS = 60
_WAKES_A_PHONE = ("your_turn", "clock_warning", "hurried")
_TEXT_CHARS = 300
"""Two texts of this length fit in the 4 KB that every push service takes, in any script."""
_GONE = (codes.NOT_FOUND, codes.GONE)
_HOPELESS = (codes.BAD_REQUEST, codes.REQUEST_ENTITY_TOO_LARGE)


def payload(message: Message, subscription: PushSubscription) -> PushPayload:
    notice, language = message.notice, subscription.language
    title, body = message.headline(language), " · ".join(message.details(language))
    path = f"/tables/{notice.table_id}"
    return PushPayload(notice.id, title[:_TEXT_CHARS], body[:_TEXT_CHARS], notice.table_id, path)


def delivery_headers(message: Message, subscription: PushSubscription) -> dict[str, str]:
    """How the service is to treat a push while the device cannot be reached."""
    left = message.left_ms // 1000 if message.left_ms else _LONGEST_WAIT_SECONDS
    # The push service reads the topic, and must not learn the id of a link-only table.
    topic = hmac.digest(subscription.auth.encode(), message.notice.table_id.encode(), "sha256")
    return {
        "ttl": str(max(_SHORTEST_WAIT_SECONDS, min(left, _LONGEST_WAIT_SECONDS))),
        "urgency": "high" if message.notice.type in _WAKES_A_PHONE else "normal",
        "topic": topic[:16].hex(),
    }


class Pusher:
    def __init__(self, redis: Connection, poster: Poster, settings: ServerSettings) -> None:
        self._redis, self._poster = redis, poster
        self._allowed_hosts = settings.push_hosts
        self._contact = parseaddr(settings.mail_from or "")[1]

    async def tell(self, message: Message, device_id: str) -> None:
        """Sends nothing if the device has no subscription any more. Raises `NotDelivered`."""
        subscription = await pushes.of_device(self._redis, message.player_id, device_id)
        key = await pushes.host_key(self._redis)
        if subscription is None or key is None:
            return
        # The operator may have withdrawn a service since the browser subscribed.
        if refusal := pushes.refusal(subscription.endpoint, self._allowed_hosts):
            raise NotDelivered(refusal, final=True)
        body, headers = self._sealed(message, subscription, key)
        status = await self._poster.post(subscription.endpoint, body, headers)
        if status in _GONE:
            await pushes.unsubscribe(
                self._redis, message.player_id, device_id, subscription.endpoint
            )
        elif not codes.is_success(status):
            raise NotDelivered(f"the push service answered {status}", final=status in _HOPELESS)

    def _sealed(
        self, message: Message, subscription: PushSubscription, key: pushes.HostKey
    ) -> tuple[bytes, dict[str, str]]:
        # A push service wants an address at which it could complain.
        contact = self._contact if "@" in self._contact else f"postmaster@{subscription.site}"
        keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
        sealed = WebPush(key.private_pem, key.public_pem, contact).get(
            msgspec.json.encode(payload(message, subscription)),
            WebPushSubscription.model_validate({"endpoint": subscription.endpoint, "keys": keys}),
        )
        return sealed.encrypted, {
            "authorization": sealed.headers["authorization"],
            "content-encoding": sealed.headers["content-encoding"],
            "content-type": "application/octet-stream",
            **delivery_headers(message, subscription),
        }
