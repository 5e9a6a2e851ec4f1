"""Trimming, damaged messages, and consumers of one's own."""

import asyncio
import signal
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from tests.support.showdowns import HIGH, LOW, becomes, ids, inbox, running_host, showdown
from tests.support.system import clean_environment
from tests.support.waiting import eventually
from turnstream.contracts.envelopes import DeadLetter
from turnstream.engine.errors import BadInput
from turnstream.eventlog.topics import FEED, START
from turnstream.runtime.history import open_history
from turnstream.store import keys
from turnstream.store.connection import connect

EXAMPLE = Path(__file__).parents[2] / "docs/examples/seat_statistics.py"


async def test_the_feed_is_trimmed_behind_its_slowest_reader(redis_url):
    redis, stream = await connect(redis_url), keys.feed(0)
    entries = ["9-0", "10-0", "10-1", "10-10", "11-0"]
    for entry_id in entries:
        await redis.client.xadd(stream, {"m": ""}, entry_id)

    async def left():
        return [entry_id.decode() for entry_id, _ in await redis.client.xrange(stream)]

    *started, late = FEED.always_read_by
    await FEED.hold(redis, 0, "mine", "10-1")
    for reader in started:
        await FEED.hold(redis, 0, reader, "11-0")
    assert await left() == entries
    await FEED.hold(redis, 0, late, "9-0")
    assert await left() == entries[1:]
    await FEED.hold(redis, 0, late, "10-10")
    assert await left() == entries[3:]
    assert not await FEED.hold(redis, 0, "lapsed", START, seconds=-1)
    await FEED.release(redis, 0, "mine")
    assert await left() == entries[4:]
    await FEED.hold(redis, 0, late, "11-0")
    assert (await left(), await FEED.end(redis, 0)) == ([], "11-0")
    await redis.close()


def test_services_that_start_late_or_are_killed_miss_and_repeat_nothing(tmp_path):
    with running_host(tmp_path, readers=("projections", "notifications")) as host:
        ada, bo = host.players(2)
        games = [showdown([ada, bo])]
        becomes(lambda: ids(ada, f"/players/{ada.player_id}/tables"), games)
        assert host.lengths(keys.feed) >= 4
        survivor, *victims = (host.add("scoring") for _ in range(3))
        for victim in victims:
            games += [showdown([ada, bo]) for _ in range(3)]
            victim.kill()
        games.append(showdown([ada, bo]))

        becomes(lambda: host.lengths(keys.feed) + host.lengths(keys.turns), 0)
        (record,) = ada.get(f"/players/{ada.player_id}")["games"]
        assert (record["games"], record["rated_games"]) == (8, 8)
        assert survivor.process.is_alive()


def test_a_message_that_cannot_be_read_stops_nothing(host):
    ada, bo = host.players(2)
    table_id = showdown([ada, bo])
    partition = keys.partition_of(table_id)
    sound = msgspec.msgpack.decode(host.redis.hget(keys.infos(partition), table_id))
    senseless = [
        {**sound, "version": 99, "players": sound["players"] * 2},
        {**sound, "table_id": "{x}"},
    ]
    damaged = [b"\xc1", *(msgspec.msgpack.encode([info]) for info in senseless)]
    for message in damaged:
        host.redis.xadd(keys.feed(partition), {"m": message})

    def buried():
        stored = host.redis.xrange(keys.dead_letters(partition))
        letters = [msgspec.msgpack.decode(fields[b"m"], type=DeadLetter) for _, fields in stored]
        return {(letter.service, letter.batch) for letter in letters}

    services = ("projections", "scoring", "notifications")
    becomes(buried, {(service, message) for service in services for message in damaged})
    while keys.partition_of(later := showdown([ada, bo])) != partition:
        pass
    eventually(lambda: later in ids(ada, f"/players/{ada.player_id}/tables"))
    eventually(lambda: ("game_over", later) in inbox(ada))


async def test_a_named_consumer_reads_all_history_and_goes_on_where_it_stopped(host):
    async def catch_up():
        async with open_history(host.redis_url, "mine") as history:
            pages = [page async for page in history.catch_up()]
        return {one.table_id for page in pages for one in page if one.status == "finished"}

    players = host.players(2)
    before = showdown(players)
    becomes(lambda: host.lengths(keys.feed), 0)
    assert before in await catch_up()
    after = showdown(players)
    eventually(lambda: ("game_over", after) in inbox(players[0]))
    assert await catch_up() == {after}
    assert await catch_up() == set()

    async with open_history(host.redis_url, "mine") as history:
        await history.forget()
    showdown(players)
    await asyncio.to_thread(becomes, lambda: host.lengths(keys.feed), 0)
    with pytest.raises(BadInput, match="platform's own"):
        async with open_history(host.redis_url, "lobby"):
            pass


def test_the_example_counts_old_games_and_then_new_ones(tmp_path):
    with running_host(tmp_path, archive_after=0) as host:
        players = host.players(2)
        for picks in ((HIGH, LOW), (HIGH, LOW), (LOW, HIGH)):
            showdown(players, picks)
        becomes(lambda: (host.lengths(keys.feed), list(host.redis.scan_iter("*:log:*"))), (0, []))
        command = [sys.executable, EXAMPLE, host.redis_url, "--follow"]
        env = clean_environment(TURNSTREAM_ARCHIVE=tmp_path / "archive")
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as example:
            try:
                lines = filter(None, map(str.strip, example.stdout))
                assert next(lines) == "showdown, 2 seats, all: 3 games, wins by seat [2, 1]"
                showdown(players, (HIGH, HIGH))
                assert next(lines) == "showdown, 2 seats, all: 4 games, wins by seat [3, 2]"
            finally:
                example.send_signal(signal.SIGKILL)
