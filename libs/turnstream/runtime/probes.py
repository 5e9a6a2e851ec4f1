"""`/healthz`, `/readyz` and `/metrics`, which every service with a port answers."""

from collections.abc import Awaitable
from typing import Any

import prometheus_client

from turnstream.contracts.errors import Rejected
from turnstream.runtime.dispatcher import NO_REDIS
from turnstream.runtime.http import respond, serve_asgi
from turnstream.runtime.service import Service
from turnstream.store import leases
from turnstream.store.connection import OUTAGE


class Probes:
    """A worker's probes. The gateway's subclass has three kinds of ready, and more metrics."""

    def __init__(self, service: Service) -> None:
        self._service = service

    async def require_ready(self) -> None:
        """Raises `Rejected`, or an error of Redis, unless this process can do its work."""
        roster = await leases.roster(self._service.redis)
        if not any(self._service.process in workers for workers in roster.workers.values()):
            raise Rejected(503, "service_unavailable", "this worker has not joined its service")

    async def require_started(self) -> None:
        """Like `require_ready`, but also raises until games could be played for the first time."""
        await self.require_ready()

    async def require_playable(self) -> None:
        """Like `require_ready`, but also raises whenever games cannot be played."""
        await self.require_ready()

    async def metrics(self) -> bytes:
        return prometheus_client.generate_latest()

    async def answer(self, path: str, send: Any) -> bool:
        """Returns False if the path is not a probe's. Raises `Rejected` for "not ready"."""
        match path:
            case "/healthz":
                await respond(send, 200, b"ok\n", "text/plain")
            case "/readyz":
                await _answer_if(self.require_started(), send)
            case "/readyz/self":
                await _answer_if(self.require_ready(), send)
            case "/readyz/games":
                await _answer_if(self.require_playable(), send)
            case "/metrics":
                kind = prometheus_client.CONTENT_TYPE_LATEST
                await respond(send, 200, await self.metrics(), kind)
            case _:
                return False
        return True


async def _answer_if(check: Awaitable[None], send: Any) -> None:
    try:
        await check
    except OUTAGE:
        raise Rejected.of(NO_REDIS) from None
    await respond(send, 200, b"ok\n", "text/plain")


async def serve_probes(service: Service) -> None:
    """Serves a worker's probes and nothing else, if it was given a port."""
    probes = Probes(service)

    async def app(scope: Any, _receive: Any, send: Any) -> None:
        try:
            if not await probes.answer(scope["path"], send):
                await respond(send, 404, b"not found\n", "text/plain")
        except Rejected:
            await respond(send, 503, b"not ready\n", "text/plain")

    if service.listener:
        await serve_asgi(app, service.listener, ws="none")
