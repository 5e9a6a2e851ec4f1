"""Sends commands to a partition's stream, and deliveries to a process's pub/sub channel."""

import secrets
import time
from collections.abc import AsyncIterator

import msgspec

from turnstream.contracts.commands import Command
from turnstream.contracts.envelopes import Batch, Delivery, Request, ServiceMessage
from turnstream.contracts.pacing import DeliveryPart, DeliveryReceipt, PacedDelivery
from turnstream.contracts.services import BOTS, GATEWAY
from turnstream.store import full, keys, leases
from turnstream.store.commit import FIELD, OFF_THE_DISK, Commit
from turnstream.store.connection import Connection, Script

MESSAGE_PARTITION = 0
"""A `ServiceMessage` concerns no table, so it goes to the one partition that every system has."""

_PARTS_KEPT_SECONDS = 60

_ADD_IN_MEMORY = Script(f"""#!lua
{OFF_THE_DISK}
redis.call('XADD', KEYS[1], '*', ARGV[1], ARGV[2])
""")
# Erasing a player frees memory, so its message must get through when Redis is full.
_ADD_EVEN_IF_FULL = Script("""#!lua flags=allow-oom
redis.call('XADD', KEYS[1], '*', ARGV[1], ARGV[2])
""")

encode = msgspec.msgpack.Encoder().encode
_decode_delivery = msgspec.msgpack.Decoder(PacedDelivery).decode
_decode_receipt = msgspec.msgpack.Decoder(DeliveryReceipt).decode


async def send(redis: Connection, partition: int, service: str, batch: Batch) -> None:
    """Raises `full.NoRoomFor` those requests that a full Redis does not take.

    A batch that awaits an answer stays off the disk: if it is lost, no answer comes. Nobody would
    miss any other, so that is written.
    """
    stream = keys.commands(partition, service)
    try:
        if batch.reply_to:
            await redis.run(_ADD_IN_MEMORY, (stream,), (FIELD, encode(batch)))
        else:
            await redis.client.xadd(stream, {FIELD: encode(batch)})
    except full.RedisFull:
        await full.send_what_is_let_in(redis, stream, batch)


async def tell_service(redis: Connection, service: str, message: ServiceMessage) -> None:
    """Sends a message to a service. If the service is down, the message waits in its stream."""
    stream = keys.commands(MESSAGE_PARTITION, service)
    await redis.write(_ADD_EVEN_IF_FULL, (stream,), (FIELD, encode(message)))


def add_command(commit: Commit, service: str, table_id: str, command: Command) -> None:
    """Makes a commit send a command of the host's own, which gets no answer."""
    key = secrets.token_hex(8)
    batch = Batch(None, [Request(0, table_id, None, key, key, command)])
    commit.append(keys.commands(keys.partition_of(table_id), service), encode(batch))


async def deliver(redis: Connection, process: str, delivery: Delivery) -> bool:
    """Returns whether the process was listening. If not, the delivery is lost."""
    return await redis.publish(keys.channel(process), encode(delivery)) > 0


async def tell_gateways(redis: Connection, delivery: Delivery) -> None:
    await _tell(redis, delivery, GATEWAY)


async def tell_of_takeover(redis: Connection, partition: int, service: str) -> None:
    """Tells gateways and bots of a new worker, since they may be waiting for the previous one."""
    await _tell(redis, Delivery(taken_over=(partition, service)), GATEWAY, BOTS)


async def _tell(redis: Connection, delivery: Delivery, *services: str) -> None:
    workers = (await leases.roster(redis, patient=True)).workers
    for service in services:
        for process in workers.get(service, ()):
            await deliver(redis, process, delivery)


class _PartJoiner:
    """Puts together the deliveries that come in parts."""

    def __init__(self) -> None:
        self._begun: dict[str, tuple[float, bytearray]] = {}

    def add(self, part: DeliveryPart) -> PacedDelivery | None:
        """Returns the delivery that this part completes. One that lacks a part is left out."""
        now = time.monotonic()
        if part.offset == 0:
            stale = now - _PARTS_KEPT_SECONDS
            self._begun = {name: one for name, one in self._begun.items() if one[0] > stale}
        _, whole = self._begun.pop(part.series, (now, bytearray()))
        if len(whole) != part.offset:
            return None
        whole += part.data
        if len(whole) < part.total:
            self._begun[part.series] = now, whole
            return None
        delivery: PacedDelivery = _decode_delivery(whole)
        if part.request_ids:
            delivery.shared_answers.append((part.request_ids, delivery.answers.pop()[1]))
        return delivery


async def deliveries(redis: Connection, process: str) -> AsyncIterator[PacedDelivery | None]:
    """Yields None once listening, then each delivery. Raises if any may have been lost.

    Parts are joined, shared answers are listed among `answers`, and receipts are sent.
    """
    parts = _PartJoiner()
    async for message in redis.listen(keys.channel(process)):
        if message is None:
            yield None
            continue
        delivery = _decode_delivery(message)
        if delivery.receipt_wanted:
            worker, sent = delivery.receipt_wanted
            await redis.publish(keys.channel(worker), encode(DeliveryReceipt(process, sent)))
        if whole := parts.add(delivery.part) if delivery.part else delivery:
            for numbers, outcome in whole.shared_answers:
                whole.answers += [(number, outcome) for number in numbers]
            yield whole


async def receipts(redis: Connection, name: str) -> AsyncIterator[DeliveryReceipt | None]:
    """Yields None once listening, then each receipt that is sent to this name."""
    async for message in redis.listen(keys.channel(name)):
        yield None if message is None else _decode_receipt(message)
