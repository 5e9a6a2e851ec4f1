"""Decoding what a service reads from a stream, and taking the messages of other services."""

from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

import msgspec
import structlog

from turnstream.contracts.envelopes import DeadLetter, ServiceMessage
from turnstream.eventlog import dead_letters
from turnstream.eventlog.topics import UNREADABLE
from turnstream.runtime import metrics
from turnstream.runtime.service import Service
from turnstream.store import keys, leases
from turnstream.store.commit import Commit
from turnstream.store.leases import Lease
from turnstream.store.messaging import MESSAGE_PARTITION

log = structlog.get_logger()

T = TypeVar("T")

MessageHandler = Callable[[ServiceMessage, Commit], Awaitable[None]]
"""Handles a message. Its writes to the commit happen exactly once; others must be repeatable."""


def unreadable(lease: Lease, message: bytes, error: Exception) -> DeadLetter:
    """Logs and counts a message that cannot be decoded, and returns its dead letter."""
    log.error("a message cannot be read", error=str(error), partition=lease.partition)
    metrics.FAULTS.labels(lease.service).inc()
    return DeadLetter(lease.service, None, str(error), message)


def readable(
    messages: Iterable[bytes],
    decode: Callable[[bytes, int], list[T]],
    lease: Lease,
    commit: Commit,
) -> list[T]:
    """Decodes messages into items. An unreadable message is added to `commit` as a dead letter."""
    items = []
    for message in messages:
        try:
            items += decode(message, lease.partition)
        except UNREADABLE as error:
            dead_letters.add(commit, lease.partition, unreadable(lease, message, error))
    return items


def _decode(message: bytes, _partition: int) -> list[ServiceMessage]:
    return [msgspec.msgpack.decode(message, type=ServiceMessage)]


async def take_messages(service: Service, lease: Lease, *handlers: MessageHandler) -> None:
    """Gives every handler each message that `messaging.tell_service` sends to this service."""
    if lease.partition != MESSAGE_PARTITION:
        return

    async def handle(messages: list[bytes], position: str) -> None:
        commit = lease.commit()
        for message in readable(messages, _decode, lease, commit):
            for handler in handlers:
                await handler(message, commit)
        lease.commit_up_to(position, commit)
        await commit.run(service.redis)

    position = await leases.position(service.redis, lease.partition, lease.service)
    await service.streams.consume(keys.commands(lease.partition, lease.service), position, handle)
