import asyncio
import signal
from collections import Counter

import msgspec
import pytest

from tests.support.playing import next_turn, play, started_table
from tests.support.proxy import REQUESTS, Proxy
from tests.support.waiting import eventually
from turnstream.contracts.envelopes import Delivery
from turnstream.runtime.partitions import share_of
from turnstream.store import keys
from turnstream.store.connection import connect
from turnstream.store.leases import Roster

DRAGON = "dragon@2"


def holders(store, service=DRAGON, partitions=6):
    """The process id of each partition's worker."""
    tokens = store.client.mget([keys.lease(p, service) for p in range(partitions)])
    return [token and int(token.split(b"-")[-2]) for token in tokens]


def wait_for_split(store, workers, each, partitions=6):
    expected = {worker.pid: each for worker in workers}
    eventually(lambda: Counter(holders(store, partitions=partitions)) == expected, what=expected)


@pytest.mark.parametrize("partitions", [1, 4, 7, 64])
@pytest.mark.parametrize("workers", [1, 2, 3, 5, 9])
def test_every_partition_falls_to_one_worker_and_shares_differ_by_one_at_most(partitions, workers):
    names = [f"worker-{number}" for number in range(workers)]
    shares = [share_of(name, DRAGON, Roster(partitions, {DRAGON: names})) for name in names]
    assert sorted(p for share in shares for p in share) == list(range(partitions))
    assert max(map(len, shares)) - min(map(len, shares)) <= 1


def test_partitions_follow_the_workers_that_come_and_go_while_a_game_goes_on(fleet, store):
    *_, first = fleet.add_all("gateway", "sessions", "dragon")
    players = [fleet.player("Ada"), fleet.player("Bo")]
    table_id = started_table(players)
    wait_for_split(store, [first], 6)

    second, third = fleet.add("dragon"), fleet.add("dragon")
    versions = play(players, table_id, 5)
    wait_for_split(store, [first, second, third], 2)

    assert first.stop() == 0
    assert first.pid not in holders(store), "its leases were given up, not left to run out"
    versions += play(players, table_id, 5)
    wait_for_split(store, [second, third], 3)

    second.kill()
    wait_for_split(store, [third], 6)
    versions += play(players, table_id, 5)

    wait_for_split(store, [third, fleet.add("dragon", partitions=8)], 4, partitions=8)
    versions += play(players, table_id, 5)
    assert versions == sorted(set(versions))
    assert sum(event["type"] == "MoveMade" for event in players[0].events(table_id)) == 20


def test_a_worker_that_froze_with_a_write_on_its_way_cannot_write(fleet, store):
    with Proxy(store.socket) as proxy:
        fleet.add("gateway")
        fleet.add("sessions")
        sleeper = fleet.add("dragon", redis=f"redis://127.0.0.1:{proxy.port}")
        fleet.wait_until_ready()
        players = [fleet.player("Ada"), fleet.player("Bo")]
        table_id = started_table(players)
        partition = keys.partition_of(table_id)
        player, view = next_turn(players, table_id)

        with player.socket() as socket, proxy.holding(REQUESTS, containing=b"MoveMade"):
            socket.move(table_id, view["legal"][0], view["version"])
            eventually(lambda: proxy.held)
            sleeper.send(signal.SIGSTOP)
            # With the command gone, the table stays at the version which the held commit
            # expects. So only the fence can stop it.
            store.client.delete(keys.commands(partition, DRAGON))
            wait_for_split(store, [successor := fleet.add("dragon")], 6)
        sleeper.send(signal.SIGCONT)

        wait_for_split(store, [sleeper, successor], 3)
        assert player.view(table_id) == view
        assert len(play(players, table_id, 5)) == 5


def test_a_bot_does_not_wait_for_an_answer_that_died_with_a_worker(fleet, store):
    with Proxy(store.socket) as proxy:
        doomed = fleet.add("dragon", redis=f"redis://127.0.0.1:{proxy.port}")
        fleet.add_all("gateway", "sessions", "bots")
        wait_for_split(store, [doomed], 6)
        ada = fleet.player()
        with proxy.holding(REQUESTS, containing=b'"move"'):
            table_id = ada.create_table("dragon", 2, sit=False)
            for _ in range(2):
                ada.add_bot(table_id, "random")
            ada.start(table_id)
            eventually(lambda: proxy.held)
            doomed.kill()
            proxy.cut()
    fleet.add("dragon")
    # The bots' own timeout is two minutes.
    eventually(lambda: any(one["type"] == "MoveMade" for one in ada.events(table_id)), 90)


def test_a_game_that_loses_redis_while_it_starts_tries_again(fleet, store):
    with Proxy(store.socket) as proxy:
        with proxy.holding(REQUESTS, containing=keys.RULESETS.encode()):
            worker = fleet.add("dragon", redis=f"redis://127.0.0.1:{proxy.port}")
            eventually(lambda: proxy.held)
            proxy.cut()
        wait_for_split(store, [worker], 6)
        assert store.client.hexists(keys.RULESETS, DRAGON)


def test_a_gateway_is_sent_only_the_updates_that_its_sockets_watch(fleet, store):
    first, second, *_ = fleet.add_all("gateway", "gateway", "sessions", "dragon")
    fleet.wait_until_ready(second.url)
    players = [fleet.player("Ada"), fleet.player("Bo")]
    watched, other = started_table(players), started_table(players)
    (channel,) = store.client.pubsub_shardchannels(f"*-{second.pid}-*")

    with store.client.pubsub() as tap, fleet.client(url=second.url).socket() as socket:

        def tables_pushed():
            store.client.spublish(channel, mark := msgspec.msgpack.encode(Delivery()))
            pushed = set()
            while (message := tap.get_message(timeout=30))["data"] != mark:
                if message["type"] == "smessage":
                    delivery = msgspec.msgpack.decode(message["data"], type=Delivery)
                    pushed.update(push.table_id for push in delivery.pushes)
            return pushed

        def play_both():
            for table_id in (watched, other):
                play(players, table_id, 2)
                players[0].view(table_id)  # Answered after every push of the moves before.
            return tables_pushed()

        tap.ssubscribe(channel)
        assert tap.get_message(timeout=30)["type"] == "ssubscribe"
        assert play_both() == set()
        socket.watch(watched)
        socket.receive("update")
        assert play_both() == {watched}
        socket.send({"type": "unwatch", "table_id": watched})
        eventually(lambda: play_both() == set())

    # Any gateway serves any player.
    first.kill()
    elsewhere = [fleet.client(player.token, second.url) for player in players]
    assert len(play(elsewhere, watched, 2)) == 2


async def test_a_cancellation_is_never_lost_in_a_call_to_redis(store):
    redis = await connect(store.url)
    for steps in range(12):

        async def busy():
            for _ in range(200):
                await redis.client.ping()

        task = asyncio.create_task(busy())
        for _ in range(steps):
            await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled(), f"lost after {steps} turns of the loop"
        await redis.client.ping()
    await redis.close()
