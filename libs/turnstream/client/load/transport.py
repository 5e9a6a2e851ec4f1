"""HTTP and WebSocket connections that use little CPU, so that the generator outruns the server."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any, Self, TypeVar, cast

import httpx
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.http11 import Response
from websockets.uri import parse_uri

from turnstream.client.errors import ApiError

T = TypeVar("T")

CONNECTIONS = 32
RETRY_SECONDS = 0.25
PATIENCE_SECONDS = 60

_tls = cache(httpx.create_ssl_context)


async def _with_retries(attempt: Callable[[], Awaitable[T]]) -> T:
    """Tries again while the server says that it is busy, or that it limits our rate."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return await attempt()
        except ApiError as error:
            if not error.passing or time.monotonic() > deadline:
                raise
        await asyncio.sleep(RETRY_SECONDS)


class Http:
    """A pool of one httpx client per connection, since httpx scans its own pool on each request."""

    def __init__(self) -> None:
        self._clients = [
            httpx.AsyncClient(timeout=PATIENCE_SECONDS, verify=_tls()) for _ in range(CONNECTIONS)
        ]
        self._idle: asyncio.Queue[httpx.AsyncClient] = asyncio.Queue()
        for client in self._clients:
            self._idle.put_nowait(client)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for client in self._clients:
            await client.aclose()

    async def post(self, url: str, token: str | None = None, **body: Any) -> Any:
        """Raises `ApiError`, or `httpx.TransportError`."""
        headers = {"idempotency-key": secrets.token_hex(12)}
        if token:
            headers["authorization"] = f"Bearer {token}"

        async def attempt() -> Any:
            client = await self._idle.get()
            try:
                response = await client.post(url, json=body, headers=headers)
            finally:
                self._idle.put_nowait(client)
            if not response.is_success:
                raise ApiError.of_response(response)
            return response.json()

        return await _with_retries(attempt)


class Link(asyncio.Protocol):
    """A WebSocket that hands each message to a callback, with no task or queue between."""

    _transport: asyncio.Transport

    def __init__(
        self, url: str, on_text: Callable[[bytes], None], on_lost: Callable[[], None]
    ) -> None:
        self._socket = ClientProtocol(parse_uri(url), max_size=None)
        self._on_text = on_text
        self._on_lost = on_lost
        self._fragments = b""
        self._status: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._open = False

    @classmethod
    async def open(
        cls, url: str, on_text: Callable[[bytes], None], on_lost: Callable[[], None]
    ) -> "Link":
        """Raises `ApiError`, or `OSError`."""
        loop, uri = asyncio.get_running_loop(), parse_uri(url)

        async def attempt() -> Link:
            link = cls(url, on_text, on_lost)
            async with asyncio.timeout(PATIENCE_SECONDS):
                tls = _tls() if uri.secure else None
                await loop.create_connection(lambda: link, uri.host, uri.port, ssl=tls)
                status = await link._status
            if not link._open:
                link.close()
                code = "rate_limited" if status == 429 else "socket_refused"
                raise ApiError({"status": status, "code": code, "detail": f"{url} refused us"})
            return link

        return await _with_retries(attempt)

    def send(self, text: bytes) -> None:
        if self._open:
            self._socket.send_text(text)
            self._flush()

    def close(self) -> None:
        self._open = False
        self._transport.abort()

    def _flush(self) -> None:
        self._transport.write(b"".join(self._socket.data_to_send()))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._socket.send_request(self._socket.connect())
        self._flush()

    def data_received(self, data: bytes) -> None:
        self._socket.receive_data(data)
        for event in self._socket.events_received():
            if isinstance(event, Response):
                self._open = self._socket.handshake_exc is None
                if not self._status.done():  # Whoever opened the socket may have given up.
                    self._status.set_result(event.status_code)
            elif isinstance(event, Frame):
                self._take(event)

    def _take(self, frame: Frame) -> None:
        if frame.opcode is Opcode.TEXT or frame.opcode is Opcode.CONT:
            self._fragments += frame.data
            if frame.fin:
                text, self._fragments = self._fragments, b""
                self._on_text(text)
        elif frame.opcode is Opcode.PING:
            self._flush()
        elif frame.opcode is Opcode.CLOSE:
            self.connection_lost(None)
            self.close()

    def connection_lost(self, _: Exception | None) -> None:
        if not self._status.done():
            self._status.set_exception(ConnectionError("the server hung up on a new socket"))
        if self._open:
            self._open = False
            self._on_lost()
