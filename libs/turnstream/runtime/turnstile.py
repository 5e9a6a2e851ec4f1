"""Lets callers into some costly work one at a time, with their senders taking turns."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from turnstream.contracts.errors import Rejected


class Turnstile:
    def __init__(self, what: str, per_sender: int, in_all: int) -> None:
        """`what` names the things that wait, for the refusal of one past these numbers."""
        self._what, self._per_sender, self._in_all = what, per_sender, in_all
        self._inside = asyncio.Lock()
        self._first_of: dict[str, asyncio.Lock] = {}
        self._waiting = Counter[str]()

    @asynccontextmanager
    async def turn(self, sender: str) -> AsyncIterator[None]:
        waiting = self._waiting
        if waiting[sender] >= self._per_sender or waiting.total() >= self._in_all:
            detail = f"too many {self._what} are waiting; try again shortly"
            raise Rejected(503, "overloaded", detail)
        waiting[sender] += 1
        try:
            # Only each sender's first caller stands in the common line.
            async with self._first_of.setdefault(sender, asyncio.Lock()), self._inside:
                yield
        finally:
            waiting[sender] -= 1
            if not waiting[sender]:
                del waiting[sender], self._first_of[sender]
