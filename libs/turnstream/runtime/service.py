"""One running service: a FastStream app around a `main` coroutine."""

import asyncio
import os
import secrets
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

import structlog
import uvloop
from faststream import FastStream

from turnstream.contracts.tables import SESSIONS
from turnstream.eventlog import leases
from turnstream.eventlog.connection import OUTAGE, Connection, connect, describe
from turnstream.eventlog.risks import risks
from turnstream.runtime import logging
from turnstream.runtime.paths import locate
from turnstream.runtime.settings import Settings
from turnstream.runtime.storage import open_logs
from turnstream.runtime.streams import Streams

log = structlog.get_logger()

BEAT_SECONDS = 0.75
DEFAULT_PARTITIONS = 4
_RETRY_SECONDS = 0.25


class Service:
    """What a service's `main` is given."""

    def __init__(
        self, settings: Settings, redis: Connection, listener: socket.socket | None = None
    ) -> None:
        self.settings = settings
        self.redis = redis
        self.logs = open_logs(redis, settings)
        self.streams = Streams(redis)
        self.listener = listener
        self.process = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(3)}"

    async def be_present(self, name: str) -> None:
        """Gives signs of life under a service's name, until cancelled."""

        async def beat() -> None:
            partitions = self.settings.partitions or DEFAULT_PARTITIONS
            await leases.beat(self.redis, name, self.process, partitions)

        try:
            await every(BEAT_SECONDS, beat)
        finally:
            with suppress(*OUTAGE):
                await asyncio.wait_for(leases.leave(self.redis, name, self.process), 1)


Main = Callable[[Service], Coroutine[Any, Any, None]]


async def persevere(step: Callable[[], Awaitable[None]], pause: float = _RETRY_SECONDS) -> None:
    """Takes a step once, however long Redis is out."""
    failing = False
    while True:
        try:
            return await step()
        except OUTAGE as error:
            if not failing:
                log.warning("Redis failed; trying on", step=step.__name__, error=describe(error))
            failing = True
        await asyncio.sleep(pause)


async def every(seconds: float, step: Callable[[], Awaitable[None]]) -> None:
    """Repeats a step with that pause between, through outages of Redis, until cancelled."""
    while True:
        await persevere(step, seconds or _RETRY_SECONDS)
        await asyncio.sleep(seconds)


@asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """A task group that raises its first error bare."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


async def together(*jobs: Coroutine[Any, Any, None]) -> None:
    """Runs jobs side by side. The first to fail cancels the others, and its error is raised."""
    async with task_group() as group:
        for job in jobs:
            group.create_task(job)


def run_service(
    name: str,
    main: Main,
    settings: Settings,
    listener: socket.socket | None = None,
    lifeline: int | None = None,
) -> None:
    """Runs `main` until SIGTERM or SIGINT, or until the pipe `lifeline` is closed."""
    logging.configure(name, settings.log_level)
    # The services of one `up` share a lifeline, and one warning is enough for them all.
    warn = lifeline is None or name == SESSIONS
    uvloop.run(_run(main, settings, listener, lifeline, warn))


async def _run(
    main: Main, settings: Settings, listener: socket.socket | None, lifeline: int | None, warn: bool
) -> None:
    assert settings.redis
    redis = await connect(settings.redis, settings.replica_acks)
    for risk in await risks(redis) if warn else ():
        log.warning(risk)
    service = Service(await locate(redis, settings), redis, listener)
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
