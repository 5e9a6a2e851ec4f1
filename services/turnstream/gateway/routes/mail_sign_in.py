"""Signing in by a link in a mail."""

import re
from typing import Any

from litestar import Request, Response, post
from litestar.di import Provide
from litestar.params import JSONBody

from turnstream.contracts import notices as n
from turnstream.contracts.envelopes import SignInWanted
from turnstream.contracts.errors import Problem, Rejected
from turnstream.contracts.services import NOTIFICATIONS
from turnstream.gateway import browsers
from turnstream.gateway.caller import OPEN, Caller, identify_leniently
from turnstream.gateway.context import Gateway
from turnstream.gateway.routes.notifications import checked_address
from turnstream.players import contacts, sign_in_links
from turnstream.runtime.clock import now_ms
from turnstream.store import messaging

_COST = 50
"""How many requests of the rate limit it takes to ask for a link."""
# Anyone can have a link sent, and so choose its page. That page may not lie outside the host's
# path, nor have a fragment, in which another player's token could travel.
_OWN_PAGE = re.compile(r"(?=/)(/[\w-]+)*/?(\?[\w.~=&%+,-]*)?", re.ASCII)
_DEAD_LINK = Problem(
    403, "bad_sign_in_link", "the link is incomplete, too old or used already; ask for a new one"
)
# Whoever signs in may still hold a token that has ended.
_LENIENT = {"caller": Provide(identify_leniently)}


@post(
    "/mail/sign-in-link",
    status_code=202,
    summary="Have a link that signs in sent to an address, if a player has confirmed it",
    dependencies=_LENIENT,
    opt=OPEN,
)
async def ask_for_link(caller: Caller, data: JSONBody[n.NewSignInLink]) -> n.SignInLinkRequested:
    # The address is looked up, and its limits are applied, only in the notifications service. So
    # neither this answer nor the time that it takes depends on the address.
    address = checked_address(caller.gateway.settings, data.address)
    if not _OWN_PAGE.fullmatch(data.next):
        raise Rejected(422, "bad_next", "`next` must be a path of this host, such as /tables/ID")
    caller.charge(_COST)
    wanted = SignInWanted(contacts.address_digest(address), data.language, data.next, now_ms())
    await messaging.tell_service(caller.gateway.redis, NOTIFICATIONS, wanted)
    return n.SignInLinkRequested()


async def _open_link(gateway: Gateway, given: n.SignInLink) -> tuple[list[n.LinkedPlayer], str]:
    """The players whom a link can sign in, and its page. Raises `Rejected` if there are none."""
    redis, link_id = gateway.redis, sign_in_links.id_of(given.secret)
    link = await sign_in_links.find(redis, link_id)
    if link is None or await sign_in_links.is_spent(redis, link_id, but_for=given.retry_key):
        raise Rejected.of(_DEAD_LINK)
    owners = await sign_in_links.owners_of(redis, link)
    names = await gateway.players.names(owners)
    players = [
        n.LinkedPlayer(player_id, names[player_id], email.confirmed_at or email.asked_at)
        for player_id, email in owners.items()
        if player_id in names
    ]
    if not players:
        raise Rejected.of(_DEAD_LINK)
    return sorted(players, key=lambda player: player.confirmed_at), link.next


@post(
    "/mail/sign-in/players",
    status_code=200,
    summary="The players whom a link can sign in. This does not spend the link",
    dependencies=_LENIENT,
    opt=OPEN,
)
async def linked_players(caller: Caller, data: JSONBody[n.SignInLink]) -> n.LinkedPlayers:
    players, _ = await _open_link(caller.gateway, data)
    return n.LinkedPlayers(players)


def _chosen(players: list[n.LinkedPlayer], player_id: str | None) -> str:
    fitting = [one.player_id for one in players if player_id in (None, one.player_id)]
    if not fitting:
        raise Rejected.of(_DEAD_LINK)
    if len(fitting) > 1:
        raise Rejected(409, "choose_player", "several players share the address; give `player_id`")
    return fitting[0]


@post(
    "/mail/sign-in",
    status_code=200,
    summary="Spend a link, and sign this browser in",
    dependencies=_LENIENT,
    opt=OPEN,
)
async def spend_link(
    request: Request[Any, Any, Any], caller: Caller, data: JSONBody[n.SignInByLink]
) -> Response[n.SignedInByLink]:
    gateway = caller.gateway
    browsers.require_own_page(request)
    players, then = await _open_link(gateway, data)
    player_id = _chosen(players, data.player_id)
    await gateway.players.require_not_banned(player_id)
    link_id = sign_in_links.id_of(data.secret)
    if not await sign_in_links.spend(gateway.redis, link_id, data.retry_key):
        raise Rejected.of(_DEAD_LINK)
    cookie = await browsers.sign_in(request, player_id)
    return Response(n.SignedInByLink(player_id, then), cookies=[cookie])


ROUTES = [ask_for_link, linked_players, spend_link]
