"""Sends a worker's deliveries, so that Redis never holds much for any one process.

Redis drops a subscriber for which 32 MB are waiting, or 8 MB for a minute, and a gateway then fails
every request that it has pending. So what a process has not yet read waits here instead.
"""

import asyncio
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import ClassVar

from turnstream.contracts.envelopes import Request
from turnstream.contracts.pacing import PacedDelivery
from turnstream.runtime.tasks import every
from turnstream.store import keys, messaging
from turnstream.store.connection import OUTAGE, Connection
from turnstream.writer.backlog import MESSAGE_BYTES, MIB, Backlog, size_of

WINDOW_BYTES = 2 * MIB
"""Nothing more goes to a process while this much has had no receipt."""

_RECEIPT_EVERY_BYTES = WINDOW_BYTES // 2
_ASK_AGAIN_SECONDS = 1.0
_UNPACED_BYTES_PER_SECOND = 32 * MIB
_HEAD_START_SECONDS = 0.05
_FIRST_RECEIPT_SECONDS = 0.25
_FORGET_AFTER_SECONDS = 3600


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


class DeliveryLine:
    """The way to one process."""

    def __init__(self, redis: Connection, process: str, receipts_to: str) -> None:
        self._redis = redis
        self._channel = keys.channel(process)
        self._receipts_to = receipts_to
        self.backlog = Backlog()
        self.used_at = time.monotonic()
        self._undecided_until = self.used_at + _FIRST_RECEIPT_SECONDS
        self._sent = self._confirmed = 0
        self._asked = -_RECEIPT_EVERY_BYTES  # So the very first message asks for a receipt.
        self._was_heard = True
        self._draining: asyncio.Task[None] | None = None
        self._news = asyncio.Event()
        self._at_rest = asyncio.Event()

    async def send(self, delivery: PacedDelivery, queries: Mapping[int, Request]) -> bool:
        self.used_at = time.monotonic()
        is_free = not (self._draining or self._is_full())
        if is_free and len(queries) < 2 and size_of(delivery) <= MESSAGE_BYTES:
            await self._publish(delivery)
            return self._was_heard
        if not self.backlog.paced and self.used_at < self._undecided_until:
            await self._wait_for_first_receipt()
        self.backlog.add(delivery, queries)
        if not self._draining:
            self._at_rest.clear()
            self._draining = asyncio.create_task(self._drain())
            # The worker's next batch would otherwise keep this one's answers waiting.
            await _wait(self._at_rest, _HEAD_START_SECONDS)
        return self._was_heard

    def confirm(self, sent: int) -> None:
        """Takes a receipt. If it leaves the line full, another is asked for."""
        self.backlog.paced = True
        self._confirmed = max(self._confirmed, min(sent, self._sent))
        self._news.set()

    def close(self) -> None:
        if self._draining:
            self._draining.cancel()

    def _is_full(self) -> bool:
        return self.backlog.paced and self._sent - self._confirmed >= WINDOW_BYTES

    async def _drain(self) -> None:
        try:
            self._was_heard = True
            with suppress(*OUTAGE):  # Requests time out, and gateways find the gaps in updates.
                while self.backlog and self._was_heard:
                    await (self._wait_for_receipt() if self._is_full() else self._send_next())
        finally:
            self.backlog.clear()
            self._draining = None
            self._at_rest.set()

    async def _send_next(self) -> None:
        size = await self._publish(self.backlog.take())
        if self.backlog and not self.backlog.paced:
            # No receipts come from release 0.1.0, so it gets a pace that a gateway can keep up.
            await asyncio.sleep(size / _UNPACED_BYTES_PER_SECOND)

    async def _wait_for_first_receipt(self) -> None:
        """Gives a new process a moment to show that it understands shared answers and parts."""
        await self.ask_for_receipt()
        await _wait(self._news, self._undecided_until - time.monotonic())

    async def _wait_for_receipt(self) -> None:
        """Asks again if none comes, which also finds out whether the process is still there."""
        self._at_rest.set()
        self._news.clear()
        await _wait(self._news, _ASK_AGAIN_SECONDS)
        if self._is_full():
            await self.ask_for_receipt()

    async def _publish(self, delivery: PacedDelivery) -> int:
        message = messaging.encode(delivery)
        self._sent += len(message)
        await self._transmit(message)
        if self._sent - self._asked >= _RECEIPT_EVERY_BYTES:
            await self.ask_for_receipt()
        return len(message)

    async def ask_for_receipt(self) -> None:
        self._asked = self._sent
        wish = PacedDelivery(receipt_wanted=(self._receipts_to, self._sent))
        await self._transmit(messaging.encode(wish))

    async def _transmit(self, message: bytes) -> None:
        self._was_heard = await self._redis.publish(self._channel, message) > 0
        if not self._was_heard:
            self._confirmed = self._asked = self._sent


class Courier:
    """One for each process, since its partitions and games must share one window."""

    _in_use: ClassVar[dict[Connection, "Courier"]] = {}

    def __init__(self, redis: Connection) -> None:
        self._redis = redis
        self._name = f"receipts-{secrets.token_hex(8)}"
        self._lines: dict[str, DeliveryLine] = {}
        self._listening: asyncio.Task[None] | None = None
        self._users = 0

    @classmethod
    @contextmanager
    def shared(cls, redis: Connection) -> Iterator["Courier"]:
        courier = cls._in_use[redis] = cls._in_use.get(redis) or cls(redis)
        courier._users += 1
        try:
            yield courier
        finally:
            courier._users -= 1
            if not courier._users:
                cls._in_use.pop(redis)._close()

    def is_paced(self, process: str) -> bool:
        return self._line(process).backlog.paced

    async def send(
        self, process: str, delivery: PacedDelivery, queries: Mapping[int, Request]
    ) -> bool:
        """Sends or queues a delivery. Returns False if the process is known to have gone.

        `queries` has the request of each answer that is a document or a first frame.
        """
        return await self._line(process).send(delivery, queries)

    def _line(self, process: str) -> DeliveryLine:
        if process not in self._lines:
            stale = time.monotonic() - _FORGET_AFTER_SECONDS
            for gone in [name for name, line in self._lines.items() if line.used_at < stale]:
                self._lines.pop(gone).close()
            self._lines[process] = DeliveryLine(self._redis, process, self._name)
            self._listening = self._listening or asyncio.create_task(every(0, self._listen))
        return self._lines[process]

    async def _listen(self) -> None:
        async for receipt in messaging.receipts(self._redis, self._name):
            if receipt is None:
                for each in list(self._lines.values()):
                    await each.ask_for_receipt()  # Its receipts may have been missed until now.
            elif line := self._lines.get(receipt.process):
                line.confirm(receipt.sent)

    def _close(self) -> None:
        if self._listening:
            self._listening.cancel()
        for line in self._lines.values():
            line.close()
