"""Lets the requests of a crowd share their reads of Redis."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class SharedReads(Generic[T]):
    """Callers who come during a read share the next one.

    So nobody gets what was read before they asked, and a lone caller does not wait.
    """

    def __init__(self) -> None:
        self._latest: dict[Hashable, asyncio.Task[T]] = {}
        self._not_begun: set[Hashable] = set()

    async def get(self, key: Hashable, read: Callable[[], Awaitable[T]]) -> T:
        """All who give an equal key must be entitled to the same result, and must not change it."""
        if key not in self._not_begun:
            self._not_begun.add(key)
            task = asyncio.create_task(self._after(self._latest.get(key), key, read))
            # If all its callers have been cancelled, a failure is nobody's concern.
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
            self._latest[key] = task
        return await asyncio.shield(self._latest[key])

    async def _after(
        self, earlier: asyncio.Task[T] | None, key: Hashable, read: Callable[[], Awaitable[T]]
    ) -> T:
        if earlier:
            await asyncio.wait([earlier])
        self._not_begun.remove(key)
        try:
            return await read()
        finally:
            if key not in self._not_begun:
                del self._latest[key]
