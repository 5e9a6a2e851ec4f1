"""Writing, signing and posting webhooks."""

import asyncio
import base64
import hashlib
import hmac
import html
import re
import time
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any, assert_never

import httpx
import msgspec

from turnstream.contracts.notices import Webhook
from turnstream.notifications.failure import NotDelivered
from turnstream.notifications.wording import Message
from turnstream.players.contacts import webhook_refusal

TIMEOUT_SECONDS = 10
_GONE = 410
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


class Webhooks:
    def __init__(self, allowed_hosts: str) -> None:
        self._allowed_hosts = allowed_hosts
        self._client = httpx.AsyncClient(
            headers={"content-type": "application/json", "user-agent": "Turnstream"},
            # What one player's endpoint sets must not go to another's.
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            # A redirect could lead anywhere.
            follow_redirects=False,
            # With a bound, endpoints that hang could take every connection.
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
            timeout=None,
        )

    async def close(self) -> None:
        await self._client.aclose()

    async def tell(self, message: Message, webhook: Webhook) -> None:
        # The operator may have withdrawn a host since the player chose it.
        if refusal := webhook_refusal(webhook.url, self._allowed_hosts):
            raise NotDelivered(refusal, final=True)
        body = msgspec.json.encode(payload(message, webhook))
        occasion = hashlib.sha256(f"{message.player_id} {message.notice.id}".encode())
        headers = signed_headers(webhook.secret, occasion.hexdigest()[:32], int(time.time()), body)
        try:
            # As a stream, so that the answer's body is never read.
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                self._client.stream("POST", webhook.url, content=body, headers=headers) as answer,
            ):
                status = answer.status_code
        except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
            raise NotDelivered(type(error).__name__) from None
        if not answer.is_success:
            raise NotDelivered(f"the endpoint answered {status}", final=status == _GONE)
