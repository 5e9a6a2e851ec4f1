"""Listening on a port, and serving an ASGI app there."""

import asyncio
import errno
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn

from turnstream.engine.errors import BadInput

_PORT_WAIT_SECONDS = 2


def bind(host: str, port: int) -> socket.socket:
    """A bound socket that is not listening yet. Raises `BadInput`."""
    # The processes of a server that was killed a moment ago may still be letting go of the port.
    deadline = time.monotonic() + _PORT_WAIT_SECONDS
    while True:
        listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((host, port))
            return listener
        except OSError as error:
            listener.close()
            if error.errno != errno.EADDRINUSE:
                raise BadInput(f"cannot listen on {host} port {port}: {error.strerror}") from None
            if time.monotonic() > deadline:
                raise BadInput(f"port {port} is already in use; choose one with --port") from None
        time.sleep(0.1)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # The service's FastStream app handles signals, so uvicorn must not.


async def serve_asgi(app: Any, listener: socket.socket, **options: Any) -> None:
    """Serves until cancelled, then lets the requests under way finish."""
    config = uvicorn.Config(
        app,
        interface="asgi3",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=2,
        **options,
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await asyncio.shield(serving)
    finally:
        server.should_exit = True
        await serving


async def respond(
    send: Any, status: int, body: bytes, kind: str, *more: tuple[bytes, bytes]
) -> None:
    headers = [(b"content-type", kind.encode()), (b"content-length", b"%d" % len(body)), *more]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
