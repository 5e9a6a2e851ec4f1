"""Reading a Redis stream in batches, through a FastStream subscriber."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

from faststream.message import StreamMessage
from faststream.redis import RedisBroker, StreamSub
from faststream.redis.configs.state import ConnectionState

from turnstream.eventlog.commit import FIELD
from turnstream.eventlog.connection import OUTAGE, Connection

Handler = Callable[[list[bytes], str], Awaitable[None]]
"""Takes the messages of some stream entries, and the id of the last of them."""

_BLOCK_MS = 2000
_FINISH_BATCH_SECONDS = 0.5

_failure: ContextVar[asyncio.Future[Exception]] = ContextVar("failure")
"""That of the `consume` whose subscriber is running: two may be reading the same stream."""


async def _fail(error: Exception) -> None:
    """Reports the error, and waits there to be cancelled."""
    if not (failure := _failure.get()).done():
        failure.set_result(error)
    await asyncio.Event().wait()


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

    async def xread(self, streams: dict[str, str], **options: int) -> Any:
        try:
            return await self._redis.client.xread(streams, **options)
        except OUTAGE as error:
            await _fail(error)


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
        failure: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        _failure.set(failure)
        idle = asyncio.Event()
        idle.set()
        source = StreamSub(
            stream, last_id=after, batch=True, max_records=entries, polling_interval=_BLOCK_MS
        )
        subscriber = self.subscriber(
            stream=source, parser=_parse, decoder=_decode, no_reply=True, persistent=False
        )

        async def handle(batch: tuple[list[bytes], str]) -> None:
            if failure.done():
                return
            idle.clear()
            try:
                await handler(*batch)
            except Exception as error:
                idle.set()
                await _fail(error)
            idle.set()

        subscriber(handle)
        try:
            await subscriber.start()
            raise await failure
        finally:
            failure.cancel()
            try:
                # A batch that is under way gets the time to answer those who wait for it.
                with suppress(TimeoutError):
                    async with asyncio.timeout(_FINISH_BATCH_SECONDS):
                        await idle.wait()
            finally:
                await subscriber.stop()
