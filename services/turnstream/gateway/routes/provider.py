"""Signing in at the host's OpenID Connect provider.

While the browser is away at the provider, the attempt waits in a cookie. So a stranger's attempt
stores nothing, and only the browser that began an attempt can finish it.
"""

import base64
import hmac
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import msgspec
from litestar import Request, Response, delete, get, post
from litestar.params import JSONBody

from turnstream.contracts import people as p
from turnstream.contracts.api import Me
from turnstream.contracts.errors import Rejected
from turnstream.gateway import browsers, cookies
from turnstream.gateway.caller import OPEN, Caller, Visit
from turnstream.gateway.context import Gateway
from turnstream.gateway.names import usable_name
from turnstream.players import identities

if TYPE_CHECKING:
    from turnstream.gateway.oidc import Provider

_COOKIE = "-attempt"
_ATTEMPT_SECONDS = 15 * 60
_COST = 50


class _Attempt(msgspec.Struct, array_like=True):
    challenge: p.Challenge
    wish: p.ProviderWish
    player_id: str | None
    """The player who is to get the account, or None for a sign-in."""


def _provider(gateway: Gateway) -> "Provider":
    if gateway.provider is None:
        raise Rejected(422, "provider_off", "this host has no OpenID Connect provider")
    return gateway.provider


@post("/provider/begin", status_code=200, summary="Begin to sign in at the provider", opt=OPEN)
async def begin(
    request: Request[Any, Any, Any], caller: Caller, data: JSONBody[p.ProviderWish]
) -> Response[p.ProviderPage]:
    caller.charge(_COST)
    browsers.require_own_page(request)
    url, challenge = await _provider(caller.gateway).begin()
    attempt = _Attempt(challenge, data, caller.reader.player_id if caller.reader else None)
    cookie = cookies.make(
        caller.gateway.settings,
        request.headers,
        base64.b32encode(msgspec.json.encode(attempt)).decode().replace("=", "."),
        suffix=_COOKIE,
        seconds=_ATTEMPT_SECONDS,
    )
    return Response(p.ProviderPage(url), cookies=[cookie])


def _attempt_of(request: Request[Any, Any, Any], caller: Visit, state: str) -> _Attempt:
    held = request.cookies.get(cookies.name_of(caller.gateway.settings, request.headers) + _COOKIE)
    with suppress(ValueError, msgspec.DecodeError):
        json = base64.b32decode((held or "").replace(".", "="))
        attempt = msgspec.json.decode(json, type=_Attempt)
        same_player = attempt.player_id == (caller.reader.player_id if caller.reader else None)
        if same_player and hmac.compare_digest(attempt.challenge.state.encode(), state.encode()):
            return attempt
    raise Rejected(403, "bad_attempt", "this sign-in is too old, or began in another browser")


async def _new_player(gateway: Gateway, names: list[str], invite: str | None) -> str:
    if gateway.settings.needs_invitation and not gateway.settings.oidc_admits:
        if invite is None:
            raise Rejected(403, "not_a_member", "no player has this account; ask for an invitation")
        if not await gateway.players.use_invite(invite):
            raise Rejected(403, "bad_invite", "the invitation is unknown, used up or too old")
    name = next(filter(None, map(usable_name, names)), "?")
    return (await gateway.players.create(name)).player_id


@post("/provider/finish", status_code=200, summary="Sign in with the provider's code", opt=OPEN)
async def finish(
    request: Request[Any, Any, Any], caller: Caller, data: JSONBody[p.ProviderAnswer]
) -> Response[p.Arrival]:
    gateway, provider = caller.gateway, _provider(caller.gateway)
    caller.charge(_COST)
    browsers.require_own_page(request)
    attempt = _attempt_of(request, caller, data.state)
    identity, names = await provider.finish(data.code, attempt.challenge)
    known = await identities.player_of(gateway.redis, identity)
    if known and attempt.player_id not in (None, known):
        raise Rejected(409, "identity_taken", "another player has this account")
    player_id = known or attempt.player_id or await _new_player(gateway, names, attempt.wish.invite)
    if not known:
        await identities.connect(gateway.redis, player_id, identity)
    signed_in = await browsers.sign_in(request, player_id)
    spent = cookies.make(gateway.settings, request.headers, "", suffix=_COOKIE)
    player = Me(player_id, (await gateway.players.names([player_id]))[player_id])
    return Response(p.Arrival(player, attempt.wish.next), cookies=[signed_in, spent])


@get("/me/provider", summary="Whether the caller can sign in at the provider")
async def connection(caller: Caller) -> p.ProviderConnection:
    identity = await identities.of_player(caller.gateway.redis, caller.me.player_id)
    issuer = (caller.gateway.settings.oidc_issuer or "").rstrip("/")
    return p.ProviderConnection(identity is not None and identity.issuer == issuer)


@delete("/me/provider", summary="Stop signing in at the provider")
async def disconnect(caller: Caller) -> None:
    await identities.erase(caller.gateway.redis, caller.me.player_id)


ROUTES = [begin, finish, connection, disconnect]
