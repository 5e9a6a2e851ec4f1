"""A move's effect is written to disk. Commands and reads are not."""

import pytest

from tests.support.playing import next_turn, play, started_table
from tests.support.servers import Server
from tests.support.system import System
from tests.support.waiting import eventually
from turnstream.contracts.commands import Refresh
from turnstream.contracts.envelopes import Batch, Request
from turnstream.store import keys, messaging
from turnstream.store.connection import connect


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    directory = tmp_path_factory.mktemp("disk")
    with Server(directory / "redis") as store, System(directory, redis=store.url) as system:
        system.up()
        players = [system.player(name) for name in ("Ada", "Bo")]
        yield store, players, started_table(players), directory / "redis"


def test_only_the_effect_of_a_move_is_in_the_append_only_file(running):
    _, players, table, directory = running
    (file,) = directory.rglob("*.incr.aof")
    service = players[0].table(table)["ruleset"]
    stream = keys.commands(keys.partition_of(table), service).encode()
    play(players, table, 1)
    start = file.stat().st_size
    player, view = next_turn(players, table)
    assert stream not in file.read_bytes()[start:]
    player.move(table, view["legal"][0])
    written = [call.split(b"\r\n") for call in file.read_bytes()[start:].split(b"\r\n*")]
    added_to = [call[4] for call in written if len(call) > 4 and call[2].upper() == b"XADD"]
    assert keys.log(table).encode() in added_to
    assert not [key for key in added_to if key.startswith(stream)]


def test_play_goes_on_when_redis_restarts_with_its_clock_behind_the_stored_position(running):
    store, players, table, _ = running
    positions = keys.positions(keys.partition_of(table))
    (before,) = play(players, table, 1)
    (service,) = [one for one in store.client.hkeys(positions) if one.startswith(b"dragon")]
    store.client.hset(positions, service, "9999999999999-0")
    store.kill()
    store.start()
    assert eventually(lambda: play(players, table, 1))[0] > before


async def test_a_command_whose_loss_nobody_would_notice_outlives_a_restart(store):
    redis = await connect(store.url)
    for service, reply_to in (("unanswered", None), ("answered", "gateway")):
        request = Request(0, "0-aaaaaaaaaaaaaaaa", None, "key", "key", Refresh())
        await messaging.send(redis, 0, service, Batch(reply_to, [request]))
    await redis.close()
    store.kill()
    store.start()
    assert store.client.keys() == [keys.commands(0, "unanswered").encode()]
