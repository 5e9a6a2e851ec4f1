"""A player's inbox, mail address and webhook."""

import base64
import hmac
import secrets
from typing import Annotated, TypeAlias
from urllib.parse import quote

from litestar import delete, get, post, put
from litestar.params import FromQuery, JSONBody, QueryParameter
from litestar.response import Redirect
from msgspec.structs import replace

from turnstream.contracts import limits
from turnstream.contracts import notices as n
from turnstream.contracts.envelopes import AddressChanged, ConfirmationWanted
from turnstream.contracts.errors import Problem, Rejected
from turnstream.contracts.services import NOTIFICATIONS
from turnstream.gateway import accounts
from turnstream.gateway.caller import OPEN, Caller
from turnstream.gateway.routes.lists import PAGE
from turnstream.players import contacts, mail_trouble
from turnstream.players.records import is_player_id
from turnstream.readmodels import inboxes, turn_notices
from turnstream.runtime.clock import now_ms
from turnstream.runtime.settings import ServerSettings
from turnstream.store import messaging
from turnstream.store.connection import Connection

CONFIRMATIONS_A_DAY = 5
_DAY_SECONDS = 24 * 3600
_LINK_SECONDS = 2 * _DAY_SECONDS
_BAD_LINK = Problem(403, "bad_link", "the link is incomplete, or was for an earlier address")

Token: TypeAlias = Annotated[str, QueryParameter(max_length=limits.KEY_CHARS)]


@get("/me/notifications", summary="The caller's inbox, newest first")
async def inbox(caller: Caller) -> n.Inbox:
    gateway, player_id = caller.gateway, caller.me.player_id
    tables = await accounts.tables_of(gateway.logs, gateway.redis, player_id)
    caller.charge(len(tables) // PAGE)
    now = now_ms()
    calls = [
        notice
        for whose, notice in await turn_notices.calls(gateway.redis, gateway.logs, tables)
        if whose == player_id and notice.is_due(now)
    ]
    # The sort is stable, so a first turn stays ahead of the start that has the same time.
    items = [*calls, *await inboxes.read(gateway.redis, player_id)]
    infos = {info.table_id: info for info in tables}
    items = await turn_notices.in_full(gateway.redis, gateway.logs, player_id, items, infos)
    return n.Inbox(sorted(items, key=lambda notice: -notice.at))


@get("/me/channels", summary="The caller's mail address and webhook")
async def read_channels(caller: Caller) -> n.ChannelsDocument:
    redis, player_id = caller.gateway.redis, caller.me.player_id
    email, webhook = await contacts.of_player(redis, player_id)
    trouble = await mail_trouble.read(redis, player_id, email) if email else None
    return n.ChannelsDocument(
        n.EmailDocument(email.address, email.confirmed, email.notices, trouble) if email else None,
        n.WebhookDocument(webhook.url, webhook.format) if webhook else None,
    )


def checked_address(settings: ServerSettings, given: str) -> str:
    """Raises `Rejected` unless this host could send mail there."""
    if not settings.smtp_url:
        raise Rejected(422, "mail_off", "this host sends no mail")
    if not contacts.is_address(given.strip()):
        raise Rejected(422, "bad_address", "an address must look like name@example.org")
    return given.strip()


@put("/me/email", summary="Set one's address, and get a link that confirms it")
async def set_email(caller: Caller, data: JSONBody[n.NewEmail]) -> n.EmailDocument:
    redis, player_id = caller.gateway.redis, caller.me.player_id
    address = checked_address(caller.gateway.settings, data.address)
    known = (await contacts.of_player(redis, player_id)).email
    if known and known.address == address:
        email = replace(known, language=data.language, asked_at=now_ms())
    else:
        email = n.Email(address, data.language, secrets.token_bytes(32), now_ms())
    email = replace(email, notices=data.notices)
    if not email.confirmed:
        # Mails are counted per mailbox too, since anyone can sign up as any number of players.
        for subject in (player_id, contacts.mailbox_of(address)):
            count = await contacts.count_confirmation(redis, subject, _DAY_SECONDS)
            if count > CONFIRMATIONS_A_DAY:
                detail = f"at most {CONFIRMATIONS_A_DAY} confirmations are sent a day"
                raise Rejected(429, "too_many_mails", detail)
    await contacts.set_email(redis, player_id, email)
    if known and known.confirmed and not email.confirmed:
        await messaging.tell_service(redis, NOTIFICATIONS, AddressChanged(player_id))
    if not email.confirmed:
        wanted = ConfirmationWanted(player_id, email.asked_at)
        await messaging.tell_service(redis, NOTIFICATIONS, wanted)
    return n.EmailDocument(address, email.confirmed, email.notices)


@delete("/me/email", summary="Remove one's address")
async def remove_email(caller: Caller) -> None:
    await _remove_email(caller.gateway.redis, caller.me.player_id)


async def _remove_email(redis: Connection, player_id: str) -> None:
    await contacts.set_email(redis, player_id, None)
    await messaging.tell_service(redis, NOTIFICATIONS, AddressChanged(player_id))


async def _follow_link(
    redis: Connection, token: str, purpose: contacts.Purpose
) -> tuple[str, n.Email | None]:
    """Checks a link's token. Returns the player's id, and their address unless it was removed."""
    player_id = token.partition(".")[0]
    if is_player_id(player_id):
        email = (await contacts.of_player(redis, player_id)).email
        expected = contacts.link_token(player_id, email, purpose) if email else token
        if hmac.compare_digest(expected.encode(), token.encode()):
            return player_id, email
    raise Rejected.of(_BAD_LINK)


@post(
    "/mail/confirm",
    status_code=200,
    summary="Confirm an address, by the token in its link",
    opt=OPEN,
)
async def confirm(caller: Caller, token: Token) -> n.EmailDocument:
    redis = caller.gateway.redis
    player_id, email = await _follow_link(redis, token, "confirm")
    if not email or (not email.confirmed and now_ms() > email.asked_at + 1000 * _LINK_SECONDS):
        raise Rejected(403, "bad_link", "the link is too old; ask for a new one")
    confirmed = replace(email, confirmed=True, confirmed_at=now_ms())
    if not email.confirmed and not await contacts.amend_email(redis, player_id, confirmed):
        raise Rejected.of(_BAD_LINK)
    await messaging.tell_service(redis, NOTIFICATIONS, AddressChanged(player_id))
    return n.EmailDocument(email.address, confirmed=True, notices=email.notices)


@post(
    "/mail/unsubscribe",
    status_code=200,
    summary="Remove an address, or only stop its notices, by the token in a mail",
    opt=OPEN,
)
async def unsubscribe(
    caller: Caller, token: Token, keep_address: FromQuery[bool] = False
) -> dict[str, bool]:
    redis = caller.gateway.redis
    player_id, email = await _follow_link(redis, token, "unsubscribe")
    if email and keep_address:
        await contacts.amend_email(redis, player_id, replace(email, notices=False))
    elif email:
        await _remove_email(redis, player_id)
    return {"unsubscribed": True}


@get("/mail/unsubscribe", include_in_schema=False, opt=OPEN)
async def unsubscribe_page(caller: Caller, token: Token) -> Redirect:
    """Redirects a browser that opens the List-Unsubscribe link to the page for unsubscribing.

    The request itself changes nothing, since mail scanners open such links too.
    """
    root = caller.gateway.settings.root_path
    return Redirect(f"{root}/mail/unsubscribe#{quote(token, safe='')}")


@put("/me/webhook", summary="Set one's webhook, and get the secret that signs it")
async def set_webhook(caller: Caller, data: JSONBody[n.NewWebhook]) -> n.WebhookWithSecret:
    gateway, player_id, url = caller.gateway, caller.me.player_id, data.url.strip()
    if refusal := contacts.webhook_refusal(url, gateway.settings.webhook_hosts):
        raise Rejected(422, "webhook_not_allowed", refusal)
    secret = "whsec_" + base64.b64encode(secrets.token_bytes(24)).decode()
    webhook = n.Webhook(url, data.format, data.language, secret)
    await contacts.set_webhook(gateway.redis, player_id, webhook)
    return n.WebhookWithSecret(url, data.format, secret)


@delete("/me/webhook", summary="Remove one's webhook")
async def remove_webhook(caller: Caller) -> None:
    await contacts.set_webhook(caller.gateway.redis, caller.me.player_id, None)


ROUTES = [
    inbox,
    read_channels,
    set_email,
    remove_email,
    confirm,
    unsubscribe,
    unsubscribe_page,
    set_webhook,
    remove_webhook,
]
