"""Whole games in two moves, on a host whose services can be stopped one by one."""

import site
from contextlib import contextmanager
from functools import partial

from redis import Redis

from tests.support import lab
from tests.support.fleet import Fleet
from tests.support.playing import started_table
from tests.support.redis import running_redis
from tests.support.waiting import eventually
from turnstream.store import keys

HIGH, MIDDLE, LOW = 333, 222, 111
READERS = ("projections", "scoring", "notifications")


def pick(player, table_id, number=HIGH):
    player.move(table_id, {"type": "Pick", "n": number})


def showdown(players, picks=(HIGH, LOW), **settings):
    """A finished game, which the highest pick wins."""
    table_id = started_table(players, "showdown", **settings)
    for player, number in zip(players, picks, strict=True):
        pick(player, table_id, number)
    return table_id


def ids(client, path, **query):
    return [table["table_id"] for table in client.get(path, **query)["items"]]


def inbox(player):
    return [(one["type"], one["table_id"]) for one in player.get("/me/notifications")["items"]]


def becomes(read, expected):
    """Waits until `read()` gives what is expected, and otherwise shows the difference."""
    try:
        eventually(lambda: read() == expected)
    except AssertionError:
        assert read() == expected


class Host(Fleet):
    """Has the games Showdown and Tally, two partitions, and in `redis` a client of its Redis."""

    def __init__(self, directory, url, **settings):
        super().__init__(directory, url, **{"partitions": 2, "shortest_clock": 1, **settings})
        self.redis = Redis.from_url(url)
        lab.install(directory / "games")

    def add_game(self, game):
        member = self.add(game, [partial(site.addsitedir, str(self.directory / "games"))])
        self.wait_until_ready()
        self.wait_for_game(game)
        return member

    def stop(self, *names):
        for member in self.members:
            if member.name in names and member.process.is_alive():
                assert member.stop() == 0

    def restart(self, *names, **settings):
        self.stop(*names)
        for name in names:
            self.add(name, **settings)

    def players(self, count):
        return [self.player(name) for name in ("Ada", "Bo", "Cy", "Di")[:count]]

    def lengths(self, stream):
        """How many entries a stream such as `keys.feed` has, over all partitions."""
        partitions = range(int(self.redis.get(keys.PARTITION_COUNT)))
        return sum(self.redis.xlen(stream(partition)) for partition in partitions)


@contextmanager
def running_host(directory, readers=READERS, **settings):
    with running_redis(directory / "redis") as url, Host(directory, url, **settings) as host:
        for name in ("gateway", "sessions", *readers):
            host.add(name)
        host.add_game("showdown")
        with host.redis:
            yield host
