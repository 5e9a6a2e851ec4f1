"""Writing, signing and posting webhooks."""

import base64
import hashlib
import hmac
import html
import re
import time
from typing import Any, assert_never

import msgspec
from httpx import codes

from turnstream.contracts.notices import Webhook
from turnstream.notifications.failure import NotDelivered
from turnstream.notifications.posting import Poster
from turnstream.notifications.wording import Message
from turnstream.players.contacts import webhook_refusal

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def payload(message: Message, webhook: Webhook) -> dict[str, Any]:
    text = message.text(webhook.language)
    match webhook.format:
        case "plain":
            more = {"player_id": message.player_id, "text": text, "url": message.link}
            return {**msgspec.structs.asdict(message.notice), **more}
        case "discord":
            literal = _PUNCTUATION.sub(r"\\\g<0>", text)
            return {"content": f"{literal}\n<{message.link}>", "allowed_mentions": {"parse": []}}
        case "slack":
            # Slack has no escape for formatting, but it leaves `plain_text` alone.
            literal = html.escape(text, quote=False)
            words = {"type": "plain_text", "text": literal, "emoji": False}
            link = {"type": "mrkdwn", "text": f"<{message.link}>"}
            return {
                "text": html.escape(message.headline(webhook.language), quote=False),
                "blocks": [{"type": "section", "text": part} for part in (words, link)],
            }
        case _:
            assert_never(webhook.format)


def signed_headers(secret: str, delivery_id: str, seconds: int, body: bytes) -> dict[str, str]:
    """In the Standard Webhooks form, for which receivers have libraries."""
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signature = hmac.digest(key, f"{delivery_id}.{seconds}.".encode() + body, "sha256")
    return {
        "webhook-id": delivery_id,
        "webhook-timestamp": str(seconds),
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }


async def tell(poster: Poster, message: Message, webhook: Webhook, allowed_hosts: str) -> None:
    """Raises `NotDelivered`."""
    # The operator may have withdrawn a host since the player chose it.
    if refusal := webhook_refusal(webhook.url, allowed_hosts):
        raise NotDelivered(refusal, final=True)
    body = msgspec.json.encode(payload(message, webhook))
    occasion = hashlib.sha256(f"{message.player_id} {message.notice.id}".encode())
    headers = signed_headers(webhook.secret, occasion.hexdigest()[:32], int(time.time()), body)
    status = await poster.post(webhook.url, body, {"content-type": "application/json", **headers})
    if not codes.is_success(status):
        raise NotDelivered(f"the endpoint answered {status}", final=status == codes.GONE)
