"""No message is large, and Redis holds little for a gateway however slowly that reads."""

import asyncio
import random
from contextlib import aclosing

import msgspec
import pytest

from turnstream.contracts.commands import GetReplay
from turnstream.contracts.envelopes import Delivery, Frame, Push, Request
from turnstream.contracts.pacing import PacedDelivery
from turnstream.store import keys, messaging
from turnstream.store.connection import connect
from turnstream.writer.backlog import LANE_BYTES, MESSAGE_BYTES, MIB, Backlog
from turnstream.writer.courier import WINDOW_BYTES, Courier


def answers(outcomes, first=1, table_id="0-a", player_id=None):
    """A delivery of these outcomes, and the queries that they answer."""
    numbered = list(enumerate(outcomes, first))
    queries = {n: Request(n, table_id, player_id, "", "", GetReplay()) for n, _ in numbered}
    return PacedDelivery(numbered), queries


def push(table_id, version, size=10):
    return PacedDelivery(pushes=[Push(table_id, None, version - 1, version, bytes(size))]), {}


def backlog_of(*deliveries, paced=True):
    backlog = Backlog()
    backlog.paced = paced
    for delivery in deliveries:
        backlog.add(*delivery)
    return backlog


def messages(backlog):
    found = []
    while backlog:
        found.append(backlog.take())
    return found


def test_a_move_overtakes_a_long_replay_and_a_crowd_s_first_frames():
    frames = [Frame(1, bytes(50_000)) for _ in range(200)]
    backlog = backlog_of(answers([bytes(10 * MIB)]), answers(frames, 2, "0-b"))
    backlog.take()
    backlog.add(PacedDelivery([(999, 7)]), {})
    backlog.add(*push("0-c", 7))
    sent = messages(backlog)
    first = next(message for message in sent if not message.part)
    assert sent.index(first) <= 1
    assert (first.answers, [one.table_id for one in first.pushes]) == ([(999, 7)], ["0-c"])
    assert max(len(messaging.encode(message)) for message in sent) <= MESSAGE_BYTES


def test_a_table_s_updates_keep_their_order_whatever_their_sizes():
    chance, backlog, sent = random.Random(1), backlog_of(paced=False), []
    for version in range(1, 100):
        for table_id in ("0-a", "0-b"):
            backlog.add(*push(table_id, version, chance.choice((10, 20_000, 300_000))))
        sent += [backlog.take()] if version % 7 == 0 else []
    pushes = [one for message in sent + messages(backlog) for one in message.pushes]
    for table_id in ("0-a", "0-b"):
        assert [one.version for one in pushes if one.table_id == table_id] == list(range(1, 100))


def test_an_answer_that_many_wait_for_is_sent_once():
    frame, replay = Frame(1, bytes(50_000)), bytes(3 * MIB)
    backlog = backlog_of(answers([frame] * 5000), answers([replay], 5001))
    sent = [backlog.take(), backlog.take()]
    backlog.add(*answers([replay], 5002))
    sent += messages(backlog)
    assert sent[0].shared_answers == [(list(range(1, 5001)), frame)]
    assert sent[-1].part.request_ids == [5001, 5002]
    assert sum(len(message.part.data) for message in sent[1:]) < len(replay) + 100


def test_only_the_reader_who_asks_for_too_much_is_refused():
    many = [bytes(MIB // 2) for _ in range(2 * LANE_BYTES // MIB + 3)]
    backlog = backlog_of(answers(many, player_id="keen"), answers([b"{}"], 999, player_id="ada"))
    sent = messages(backlog)
    assert [problem.code for one in sent for _, problem in one.answers] == ["overloaded"] * 3
    assert ([999], b"{}") in sent[0].shared_answers


@pytest.fixture
async def redis(redis_url):
    connection = await connect(redis_url)
    yield connection
    await connection.close()


async def published_bytes(redis):
    return (await redis.client.info("stats"))["total_net_input_bytes"]


async def test_a_gateway_that_stalls_is_sent_one_window_and_then_gets_everything(redis):
    chance = random.Random(1)
    documents = [chance.randbytes(size) for size in (40 * MIB, *[MIB // 2] * 20)]
    update, received, pushes = push("0-b", 1, 2 * MIB), {}, []
    async with aclosing(messaging.deliveries(redis, "gateway")) as gateway:
        await anext(gateway)
        with Courier.shared(redis) as courier:
            await courier.send("gateway", PacedDelivery([(0, 1)]), {})
            while not courier.is_paced("gateway"):
                reading = asyncio.ensure_future(anext(gateway))
                await courier.send("gateway", PacedDelivery(), {})
                await reading
            before = await published_bytes(redis)
            await courier.send("gateway", *answers(documents[:1], player_id="ada"))
            await courier.send("gateway", *answers(documents[1:], 2, player_id="bo"))
            await courier.send("gateway", *update)
            await asyncio.sleep(0.3)
            assert await published_bytes(redis) - before < WINDOW_BYTES + MESSAGE_BYTES + 50_000
            async with asyncio.timeout(60):
                while len(received) < len(documents) or not pushes:
                    delivery = await anext(gateway)
                    received |= {number: one for number, one in delivery.answers if number}
                    pushes += delivery.pushes
    assert [received[number] for number in sorted(received)] == documents
    assert pushes == update[0].pushes


async def test_a_gateway_of_the_first_release_gets_plain_answers_in_small_messages(redis):
    frame, received = Frame(1, bytes(50_000)), []
    async with aclosing(redis.listen(keys.channel("old"))) as gateway, asyncio.timeout(60):
        await anext(gateway)
        with Courier.shared(redis) as courier:
            await courier.send("old", *answers([frame] * 100))
            while len(received) < 100:
                message = await anext(gateway)
                assert len(message) <= MESSAGE_BYTES
                received += msgspec.msgpack.decode(message, type=Delivery).answers
            assert not await courier.send("gone", PacedDelivery([(1, 1)]), {})
    assert received == [(number, frame) for number in range(1, 101)]
