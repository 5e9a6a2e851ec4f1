"""The outermost ASGI app: probes, limits and security headers, before any route."""

import asyncio
import ipaddress
from typing import Any

from litestar.connection import ASGIConnection

from turnstream.contracts import limits
from turnstream.contracts.errors import Rejected
from turnstream.gateway import cookies, input, problems
from turnstream.gateway.caller import MEMBERS_ONLY, address_of
from turnstream.gateway.context import Gateway
from turnstream.gateway.probes import GatewayProbes
from turnstream.gateway.ratelimit import TOO_FAST
from turnstream.gateway.sockets import converse
from turnstream.runtime.dispatcher import NO_ANSWER
from turnstream.runtime.http import respond

API = "/api/v1"
_LOG_UPLOAD = f"{API}/logs"
_LAST_ANSWERS_SECONDS = 1.5
"""Less than the server waits when it stops, after which it would answer 500."""
_DEFAULT_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]


async def _read_body(scope: Any, receive: Any) -> bytes:
    """The whole body, within the limits. No body at all reads as an empty JSON object."""
    is_log = scope["path"] == _LOG_UPLOAD
    limit = limits.LOG_UPLOAD_BYTES if is_log else limits.BODY_BYTES
    too_large = Rejected(413, "too_large", f"a body may have {limit} bytes at most")
    declared = dict(scope["headers"]).get(b"content-length", b"0")
    if len(declared) > 18 or int(declared) > limit:
        raise too_large
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] != "http.request":
            raise Rejected(400, "malformed", "the body was cut off")
        body += message.get("body", b"")
        if len(body) > limit:
            raise too_large
        if not message.get("more_body"):
            break
    if is_log:
        return bytes(body)
    try:
        body.decode()
    except UnicodeDecodeError:
        raise Rejected(400, "malformed", "the body is not UTF-8") from None
    json = bytes(body).removeprefix(b"\xef\xbb\xbf").strip()
    if input.too_deep(json):
        raise Rejected.of(input.TOO_DEEP)
    return json or b"{}"


def _take_root_off(scope: Any, root: str) -> None:
    """A proxy may pass on the path under which the host lives, or take it off itself."""
    path = scope["path"]
    # The metrics stay at their one address, which the host's proxy knows to keep closed.
    if root and f"{path}/".startswith(f"{root}/") and path != f"{root}/metrics":
        scope["path"] = path.removeprefix(root) or "/"
        scope["raw_path"] = scope["raw_path"].removeprefix(root.encode()) or b"/"


def _is_from_outside(scope: Any) -> bool:
    """Whether a request came through a proxy, or from an address on the internet."""
    names = {name for name, _ in scope["headers"]}
    is_forwarded = not names.isdisjoint((b"x-forwarded-for", b"x-real-ip", b"forwarded"))
    return is_forwarded or ipaddress.ip_address(address_of(scope)).is_global


class Edge:
    def __init__(self, gateway: Gateway, app: Any) -> None:
        self._gateway = gateway
        self._app = app
        self._probes = GatewayProbes(gateway)
        policy = (b"content-security-policy", gateway.shell.policy.encode())
        self._headers = [policy, *_DEFAULT_HEADERS]
        self._under_way: set[asyncio.Timeout] = set()
        self._last_moment: float | None = None

    async def wind_down_when_cancelled(self) -> None:
        """When the gateway stops, a request that is still waiting gets a 503, to be repeated."""
        try:
            await asyncio.Event().wait()
        finally:
            self._last_moment = asyncio.get_running_loop().time() + _LAST_ANSWERS_SECONDS
            for limit in self._under_way:
                limit.reschedule(self._last_moment)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        _take_root_off(scope, self._gateway.shell.root)
        if scope["type"] == "websocket":
            await self._socket(scope, receive, send)
            return

        limit, has_begun = asyncio.timeout_at(self._last_moment), False

        async def send_guarded(message: Any) -> None:
            nonlocal has_begun
            if message["type"] == "http.response.start":
                has_begun = True
                own = [*message.get("headers", ())]
                named = {name for name, _ in own}
                message["headers"] = own + [h for h in self._headers if h[0] not in named]
            await send(message)

        try:
            async with limit:
                self._under_way.add(limit)
                await self._request(scope, receive, send_guarded)
        except Rejected as refusal:
            problem = refusal.problem
        except TimeoutError:
            if has_begun or not limit.expired():
                raise
            problem = NO_ANSWER
        else:
            return
        finally:
            self._under_way.discard(limit)
        body, headers = problems.render(problem)
        more = [(name.encode(), value.encode()) for name, value in headers.items()]
        await respond(send_guarded, problem.status, body, problems.MEDIA_TYPE, *more)

    async def _request(self, scope: Any, receive: Any, send: Any) -> None:
        is_private = scope["path"] == "/metrics" and self._gateway.settings.members_only
        if is_private and _is_from_outside(scope):
            raise Rejected.of(MEMBERS_ONLY)
        if await self._probes.answer(scope["path"], send):
            return
        if scope["method"] in ("GET", "HEAD"):
            # The server leaves the body out of its answer to HEAD, going by its own `scope`.
            scope = {**scope, "method": "GET"}
            await self._app(scope, receive, send)
            return
        unread = [{"type": "http.request", "body": await _read_body(scope, receive)}]
        scope["headers"] = [h for h in scope["headers"] if h[0] != b"content-length"]

        async def replay() -> Any:
            return unread.pop() if unread else await receive()

        await self._app(scope, replay, send)

    def _admit_socket(self, scope: Any) -> str:
        """Gives the token in the socket's cookie, if any. Raises `Rejected`."""
        gateway = self._gateway
        if scope["path"] != f"{API}/ws":
            raise Rejected(404, "not_found", f"the WebSocket is at {API}/ws")
        if len(gateway.watching.clients) >= gateway.settings.max_sockets:
            raise Rejected(503, "too_many_sockets", "this gateway takes no more sockets")
        if not gateway.rate_limit.allows(address_of(scope)):
            raise Rejected.of(TOO_FAST)
        return cookies.token_in(gateway.settings, ASGIConnection(scope))

    async def _socket(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            cookie = self._admit_socket(scope)
        except Rejected as refusal:
            problem = refusal.problem
        else:
            await converse(self._gateway, scope, receive, send, address_of(scope), cookie)
            return
        body, headers = problems.render(problem)
        headers = {**headers, "content-type": problems.MEDIA_TYPE}
        start = {
            "type": "websocket.http.response.start",
            "status": problem.status,
            "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        }
        await send(start)
        await send({"type": "websocket.http.response.body", "body": body})
