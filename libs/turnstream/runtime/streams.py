"""Reading a Redis stream in batches, through a FastStream subscriber."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from contextvars import ContextVar
from typing import Any

from faststream.message import StreamMessage
from faststream.redis import RedisBroker, StreamSub
from faststream.redis.configs.state import ConnectionState

from turnstream.store.commit import FIELD
from turnstream.store.connection import OUTAGE, Connection

Handler = Callable[[list[bytes], str], Awaitable[None]]
"""Takes the messages of some stream entries, and the id of the last of them."""

_BLOCK_MS = 2000
_FINISH_BATCH_SECONDS = 0.5

_subscription: ContextVar["_Subscription"] = ContextVar("subscription")
"""Tells `_Reader` whose read it is making, since two subscriptions may read the same stream."""


class _Subscription:
    """One run of `Streams.consume`. Its first error ends it, and no later batch is handled."""

    def __init__(self, handler: Handler) -> None:
        self._handler = handler
        self._handling = asyncio.Lock()
        self.error: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()

    def fail(self, error: Exception) -> None:
        if not self.error.done():
            self.error.set_result(error)

    async def handle(self, batch: tuple[list[bytes], str]) -> None:
        async with self._handling:
            try:
                if not self.error.done():
                    await self._handler(*batch)
            except Exception as error:
                self.fail(error)

    async def finish_batch(self) -> None:
        """Refuses further batches, and gives the one under way a moment to send its answers."""
        self.error.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(_FINISH_BATCH_SECONDS), self._handling:
                pass


class _Reader(ConnectionState[Any]):
    """Gives FastStream the service's own connection, which may be to a cluster.

    After a failed read FastStream would sleep for five seconds, then go on from a position
    that a failover may have undone. So a failure goes to whoever consumes that stream instead.
    """

    def __init__(self, redis: Connection) -> None:
        super().__init__()
        self._redis = redis

    async def connect(self) -> Any:
        self._client, self._connected = self, True
        return self

    async def ping(self) -> bool:
        return True

    async def aclose(self) -> None:
        """The service closes its connection itself, once it has given up its leases."""

    async def xread(self, streams: dict[str, str], count: int, block: int) -> Any:
        ((stream, after),) = streams.items()
        try:
            return await self._redis.wait_for_entries(stream, after, count, block)
        except OUTAGE as error:
            _subscription.get().fail(error)
            # FastStream pauses after this kind of error, and `consume` stops it during the pause.
            raise ConnectionError from error


# The stock batch parser re-encodes a batch as JSON, and fails on MessagePack.
async def _parse(raw: Any) -> StreamMessage[Any]:
    return StreamMessage(raw_message=raw, body=b"", correlation_id="-", message_id="-")


async def _decode(message: Any) -> Any:
    raw = message.raw_message
    return [fields.get(FIELD, b"") for fields in raw["data"]], raw["message_ids"][-1].decode()


class Streams(RedisBroker):
    def __init__(self, redis: Connection) -> None:
        self._reader = _Reader(redis)
        bare: dict[str, Any] = {"logger": None, "serializer": None, "apply_types": False}
        super().__init__(graceful_timeout=0, **bare)

    def _make_connection_state(self, *_: Any, **__: Any) -> ConnectionState[Any]:
        return self._reader

    async def consume(self, stream: str, after: str, handler: Handler, entries: int = 64) -> None:
        """Hands every entry after an id to `handler`, in order, until cancelled.

        Raises what the handler or a read raises; start again from the stored position. There is
        no consumer group: a partition has one reader, which stores its position with its effect.
        """
        subscription = _Subscription(handler)
        _subscription.set(subscription)
        source = StreamSub(
            stream, last_id=after, batch=True, max_records=entries, polling_interval=_BLOCK_MS
        )
        subscriber = self.subscriber(
            stream=source, parser=_parse, decoder=_decode, no_reply=True, persistent=False
        )
        subscriber(subscription.handle)
        async with AsyncExitStack() as ending:
            ending.push_async_callback(subscriber.stop)
            ending.push_async_callback(subscription.finish_batch)
            await subscriber.start()
            raise await subscription.error
