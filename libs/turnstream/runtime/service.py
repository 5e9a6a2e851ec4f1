"""One running service: a FastStream app around a `main` coroutine."""

import asyncio
import os
import secrets
import socket
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import structlog
import uvloop
from faststream import FastStream

from turnstream.contracts.services import SESSIONS
from turnstream.runtime import logging
from turnstream.runtime.paths import locate, open_logs
from turnstream.runtime.settings import ServerSettings
from turnstream.runtime.streams import Streams
from turnstream.runtime.tasks import every
from turnstream.store import leases
from turnstream.store.connection import OUTAGE, Connection, Unreachable, connect
from turnstream.store.durability import risks

log = structlog.get_logger()

BEAT_SECONDS = 0.75
DEFAULT_PARTITIONS = 4


class Service:
    """What a service's `main` is given."""

    def __init__(
        self, settings: ServerSettings, redis: Connection, listener: socket.socket | None = None
    ) -> None:
        self.settings = settings
        self.redis = redis
        self.logs = open_logs(redis, settings)
        self.streams = Streams(redis)
        self.listener = listener
        # `first_release` tells processes of release 0.1.0 by the length of the random part.
        self.process = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(4)}"

    async def be_present(self, name: str, *others: str) -> None:
        """Sends heartbeats that list this process as a worker of each name, until cancelled."""

        async def beat() -> None:
            partitions = self.settings.partitions or DEFAULT_PARTITIONS
            await leases.heartbeat(self.redis, name, self.process, partitions, *others)

        try:
            await every(BEAT_SECONDS, beat)
        finally:
            with suppress(*OUTAGE):
                await asyncio.wait_for(leases.leave(self.redis, name, self.process, *others), 1)


Main = Callable[[Service], Coroutine[Any, Any, None]]


def run_service(
    name: str,
    main: Main,
    settings: ServerSettings,
    listener: socket.socket | None = None,
    lifeline: int | None = None,
) -> None:
    """Runs `main` until SIGTERM or SIGINT, or until the pipe `lifeline` is closed."""
    logging.configure(name, settings.log_level)
    # The services of one `up` share a lifeline, and one warning is enough for them all.
    warn = lifeline is None or name == SESSIONS
    uvloop.run(_run(main, settings, listener, lifeline, warn))


async def _run(
    main: Main,
    settings: ServerSettings,
    listener: socket.socket | None,
    lifeline: int | None,
    warn: bool,
) -> None:
    assert settings.redis
    redis = await connect(settings.redis, settings.replica_acks)
    try:
        for risk in await risks(redis) if warn else ():
            log.warning(risk)
        service = Service(await locate(redis, settings), redis, listener)
    except OUTAGE as error:
        await redis.close()
        raise Unreachable.at(settings.redis, error) from None
    app = FastStream(service.streams, logger=None, serializer=None)
    loop = asyncio.get_running_loop()
    running: list[asyncio.Task[None]] = []

    @app.after_startup
    async def start() -> None:
        running.append(asyncio.create_task(main(service)))
        running[0].add_done_callback(lambda _: app.exit())
        log.debug("started", process=service.process)

    @app.on_shutdown
    async def stop() -> None:
        for task in running:
            task.cancel()
            await asyncio.wait([task])

    if lifeline is not None:

        def orphaned() -> None:
            loop.remove_reader(lifeline)
            app.exit()

        loop.add_reader(lifeline, orphaned)
    try:
        await app.run()
    finally:
        await redis.close()
    for task in running:
        if not task.cancelled():
            task.result()
