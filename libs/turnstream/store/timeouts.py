"""A time limit that is cheap enough to put on every command."""

import asyncio
import time
from collections.abc import Callable
from typing import Any


class ReusableTimeout:
    """Like `asyncio.timeout`, for one `with` block after another.

    Setting and cancelling a timer costs as much as a command to Redis does. So one timer serves
    all the blocks that begin before it rings, and is set again only if one is still running.
    """

    __slots__ = ("_cancelling", "_due", "_error", "_has_expired", "_seconds", "_task", "_timer")

    def __init__(self, seconds: float, error: Callable[[], Exception] = TimeoutError) -> None:
        self._seconds = seconds
        self._error = error
        self._task: asyncio.Task[Any] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._due = 0.0
        self._cancelling = 0
        self._has_expired = False

    def __enter__(self) -> None:
        self._task = task = asyncio.current_task()
        assert task
        self._cancelling = task.cancelling()
        self._due = time.monotonic() + self._seconds
        if not self._timer:
            self._set_timer(self._seconds)

    def __exit__(self, kind: object, *_: object) -> None:
        task, self._task = self._task, None
        if self._has_expired and task:
            self._has_expired = False
            # If the task has also been cancelled from outside, that is what counts.
            if task.uncancel() <= self._cancelling and kind is asyncio.CancelledError:
                raise self._error() from None

    def _set_timer(self, seconds: float) -> None:
        self._timer = asyncio.get_running_loop().call_later(seconds, self._ring, self._due)

    def _ring(self, due: float) -> None:
        self._timer = None
        if self._task and self._due == due:
            self._has_expired = self._task.cancel()
        elif self._task:
            self._set_timer(self._due - time.monotonic())
