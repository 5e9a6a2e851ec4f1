"""Running asyncio tasks side by side, and through outages of Redis."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

import structlog

from turnstream.store.connection import OUTAGE, describe

log = structlog.get_logger()

_RETRY_SECONDS = 0.25


async def retry_through_outages(
    step: Callable[[], Awaitable[None]], pause: float = _RETRY_SECONDS
) -> None:
    """Calls `step` until it succeeds, however long Redis is unavailable."""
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
        await retry_through_outages(step, seconds or _RETRY_SECONDS)
        await asyncio.sleep(seconds)


@asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """A task group that raises its first error itself, and not an `ExceptionGroup`."""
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
