"""Running asyncio tasks side by side, and through outages of Redis."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any
from weakref import WeakSet

import structlog

from turnstream.store.connection import OUTAGE, describe

log = structlog.get_logger()

_RETRY_SECONDS = 0.25
CLEAN_UP_SECONDS = 4.0
"""A job that still runs so long after its cancellation has missed it, and is cancelled again."""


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


class _InsistentGroup(asyncio.TaskGroup):
    def __init__(self) -> None:
        super().__init__()
        self.members: WeakSet[asyncio.Task[Any]] = WeakSet()

    def create_task(self, coro: Any, **options: Any) -> asyncio.Task[Any]:
        task = super().create_task(coro, **options)
        self.members.add(task)
        return task

    async def insist(self) -> None:
        """Cancels again the tasks that have missed their cancellation."""
        await asyncio.sleep(CLEAN_UP_SECONDS)
        await _end(list(self.members))


@asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """A task group that raises its first error itself, and not an `ExceptionGroup`."""
    group, insisting = _InsistentGroup(), None
    try:
        async with group:
            try:
                yield group
            except BaseException:
                insisting = asyncio.create_task(group.insist())
                raise
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    finally:
        if insisting:
            insisting.cancel()


async def together(*jobs: Coroutine[Any, Any, None]) -> None:
    """Runs jobs side by side. The first to fail cancels the others, and its error is raised.

    It is no task group, since before Python 3.13 that loses its own cancellation if a job fails
    meanwhile. A partition's worker would then go on after its lease has ended.
    """
    errors: list[BaseException] = []

    def note(task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            errors.append(error)

    tasks = [asyncio.create_task(job) for job in jobs]
    for task in tasks:
        task.add_done_callback(note)
    try:
        if tasks:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
    finally:
        await _end(tasks)
    if errors:
        raise errors[0]


async def _end(tasks: list[asyncio.Task[None]]) -> None:
    """Cancels tasks until they have all ended, even if this one is cancelled meanwhile."""
    cancelled, next_round = None, 0.0
    while running := [task for task in tasks if not task.done()]:
        if time.monotonic() >= next_round:
            next_round = time.monotonic() + CLEAN_UP_SECONDS
            for task in running:
                task.cancel()
        try:
            await asyncio.wait(running, timeout=next_round - time.monotonic())
        except asyncio.CancelledError as error:
            cancelled = error
    if cancelled:
        raise cancelled
