"""The outermost ASGI app: probes, limits and security headers, before any route."""

from typing import Any

from turnstream.contracts import limits
from turnstream.contracts.errors import Problem, Rejected
from turnstream.gateway import input, problems
from turnstream.gateway.caller import address_of
from turnstream.gateway.context import Gateway
from turnstream.gateway.files import ANY_HOST
from turnstream.gateway.probes import GatewayProbes
from turnstream.gateway.ratelimit import TOO_FAST
from turnstream.gateway.sockets import converse
from turnstream.runtime.http import respond

API = "/api/v1"
_LOG_UPLOAD = f"{API}/logs"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; manifest-src 'self'; worker-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; frame-src 'self'"
    # A second policy narrows the first, and keeps a board from steering its frame anywhere else.
    f", frame-src {ANY_HOST}/boards/"
)
_DEFAULT_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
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


class Edge:
    def __init__(self, gateway: Gateway, app: Any) -> None:
        self._gateway = gateway
        self._app = app
        self._probes = GatewayProbes(gateway)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "websocket":
            await self._socket(scope, receive, send)
            return

        async def send_guarded(message: Any) -> None:
            if message["type"] == "http.response.start":
                own = [*message.get("headers", ())]
                named = {name for name, _ in own}
                message["headers"] = own + [h for h in _DEFAULT_HEADERS if h[0] not in named]
            await send(message)

        try:
            await self._request(scope, receive, send_guarded)
        except Rejected as refusal:
            body, headers = problems.render(refusal.problem)
            more = [(name.encode(), value.encode()) for name, value in headers.items()]
            await respond(send_guarded, refusal.problem.status, body, problems.MEDIA_TYPE, *more)

    async def _request(self, scope: Any, receive: Any, send: Any) -> None:
        if await self._probes.answer(scope["path"], send):
            return
        if scope["method"] in ("GET", "HEAD"):
            await self._app(scope, receive, send)
            return
        unread = [{"type": "http.request", "body": await _read_body(scope, receive)}]
        scope["headers"] = [h for h in scope["headers"] if h[0] != b"content-length"]

        async def replay() -> Any:
            return unread.pop() if unread else await receive()

        await self._app(scope, replay, send)

    async def _socket(self, scope: Any, receive: Any, send: Any) -> None:
        gateway, address = self._gateway, address_of(scope)
        if scope["path"] != f"{API}/ws":
            problem = Problem(404, "not_found", f"the WebSocket is at {API}/ws")
        elif len(gateway.watching.clients) >= gateway.settings.max_sockets:
            problem = Problem(503, "too_many_sockets", "this gateway takes no more sockets")
        elif not gateway.rate_limit.allows(address):
            problem = TOO_FAST
        else:
            await converse(gateway, scope, receive, send, address)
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
