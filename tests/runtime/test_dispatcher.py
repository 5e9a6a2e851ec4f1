"""How commands are put into batches."""

import asyncio

import msgspec
import pytest

from turnstream.contracts.commands import Unwatch
from turnstream.contracts.envelopes import Batch, Delivery
from turnstream.runtime import dispatcher
from turnstream.store import keys, messaging
from turnstream.store.connection import connect

TABLE = "0-aaaaaaaaaaaaaaaa"


@pytest.fixture
async def line(store, monkeypatch):
    """Sends commands, and answers the next batch as a worker would. No wait ends by itself."""
    monkeypatch.setattr(dispatcher, "_GATHER_SECONDS", 600)
    monkeypatch.setattr(dispatcher, "_LONGEST_HOLD_SECONDS", 600)
    redis, stream, answers = await connect(store.url), keys.commands(0, "game"), asyncio.Queue()

    def send(count):
        for _ in range(count):
            sender.submit("game", TABLE, Unwatch(), None, None, answers.put_nowait)

    async def answer_batch(milliseconds=3000):
        found = await redis.wait_for_entries(stream, "0-0", 1, milliseconds)
        if not found:
            return 0
        entry, fields = found[0][1][0]
        await redis.client.xdel(stream, entry)
        batch = msgspec.msgpack.decode(*fields.values(), type=Batch)
        delivery = Delivery(answers=[(request.id, 0) for request in batch.requests])
        await messaging.deliver(redis, batch.reply_to, delivery)
        return len([await answers.get() for _ in batch.requests])

    async with dispatcher.Dispatcher(redis).running() as sender:
        yield send, answer_batch
    await redis.close()


async def test_commands_that_come_one_after_another_never_wait(line):
    send, answer_batch = line
    for _ in range(3):
        send(1)
        assert await answer_batch() == 1


async def test_after_commands_that_overlap_the_next_are_gathered(line):
    send, answer_batch = line
    send(2)
    assert await answer_batch() == 2
    send(1)
    assert await answer_batch(100) == 0
