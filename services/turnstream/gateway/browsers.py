"""Signing a browser in, once its user has proved in some way who they are."""

from typing import Any

from litestar import Request
from litestar.datastructures import Cookie

from turnstream.contracts.errors import Rejected
from turnstream.gateway import accounts, cookies
from turnstream.gateway.caller import BAD_TOKEN
from turnstream.gateway.context import Gateway
from turnstream.players import devices
from turnstream.players.records import digest_of
from turnstream.runtime.clock import now_ms

# By a word of the User-Agent header. The first that is found counts, as browsers name each other.
_BROWSERS = {
    "Edg": "Edge",
    "SamsungBrowser": "Samsung Internet",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "Chrome": "Chrome",
    "CriOS": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "Windows": "Windows",
    "CrOS": "ChromeOS",
    "Macintosh": "Mac",
    "Linux": "Linux",
}


def label_of(user_agent: str) -> str:
    """Just enough for a player to recognise their device, such as `Safari, iPhone`."""
    found = (
        next((name for word, name in names.items() if word in user_agent), None)
        for names in (_BROWSERS, _SYSTEMS)
    )
    return ", ".join(filter(None, found))


def require_own_page(request: Request[Any, Any, Any]) -> None:
    """Another site must not sign a visitor in as a player of its choice."""
    settings, headers = request.app.state.gateway.settings, request.headers
    if "origin" in headers and not cookies.is_from_own_page(settings, headers):
        raise Rejected.of(cookies.FORGED)


async def sign_in(request: Request[Any, Any, Any], player_id: str) -> Cookie:
    """Makes the requesting browser one of the player's devices, and gives the cookie to set.

    A browser that is one already keeps its token. One that was another player's stops being so.
    """
    require_own_page(request)
    gateway: Gateway = request.app.state.gateway
    held = request.cookies.get(cookies.name_of(gateway.settings, request.headers), "")
    holder = await gateway.players.authenticate(held)
    if holder and holder.player_id == player_id:
        await devices.note_use(gateway.redis, player_id, digest_of(held), now_ms())
        return cookies.make(gateway.settings, request.headers, held)
    await gateway.players.require_not_banned(player_id)
    label = label_of(request.headers.get("user-agent", ""))
    token = await devices.add(gateway.redis, player_id, label, now_ms())
    if token is None:
        raise Rejected.of(BAD_TOKEN)
    if holder:
        await accounts.sign_out(gateway.redis, holder.player_id, [digest_of(held)])
    return cookies.make(gateway.settings, request.headers, token)
