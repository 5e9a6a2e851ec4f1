import asyncio

import pytest

from turnstream.runtime.streams import Streams
from turnstream.store.commit import FIELD
from turnstream.store.connection import OUTAGE, connect


@pytest.fixture
async def streams(store):
    redis = await connect(store.url)
    streams = Streams(redis)
    await streams.start()
    store.client.xadd("stream", {FIELD: b"first"})
    yield streams
    await streams.stop()
    await redis.close()


async def test_every_consumer_of_a_stream_hears_of_an_outage(streams, store):
    batches = asyncio.Queue()
    consumers = [
        asyncio.create_task(streams.consume("stream", "0-0", lambda *batch: batches.put(batch)))
        for _ in range(2)
    ]
    for _ in consumers:
        assert (await batches.get())[0] == [b"first"]
    store.kill()
    outcomes = await asyncio.wait_for(asyncio.gather(*consumers, return_exceptions=True), 30)
    assert all(isinstance(outcome, OUTAGE) for outcome in outcomes)


async def test_a_consumer_that_is_cancelled_while_it_stops_leaves_no_handler_running(streams):
    started, ended = asyncio.Event(), asyncio.Event()

    async def endless(*_):
        started.set()
        try:
            await asyncio.Event().wait()
        finally:
            ended.set()

    consumer = asyncio.create_task(streams.consume("stream", "0-0", endless))
    await started.wait()
    while not consumer.done():
        consumer.cancel()
        await asyncio.sleep(0.01)
    await asyncio.wait_for(ended.wait(), 30)
