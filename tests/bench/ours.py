"""Turnstream as the benchmark runs it: `turnstream up`, with the small game installed."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import redis

from tests.bench.meter import Server
from tests.support.system import System
from tests.support.waiting import eventually, free_port
from turnstream.client.load import HostedTable
from turnstream.engine import scaffold
from turnstream.store import keys

SMALL_GAME = "marks"
SMALL_PROGRAM = "marks-js"
# The limiter still runs, but one address may now sign up thousands of players.
RATE_LIMIT = 1_000_000


def install(directory):
    """Installs the small game for those processes that have `directory` on their path."""
    source = Path(__file__).with_name(SMALL_GAME)
    pip = (sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    offline = ("--no-index", "--no-deps", "--no-build-isolation")
    subprocess.run([*pip, *offline, "--target", directory, source], check=True)


def write_program(directory):
    """The small game in JavaScript, with the loop that every new JavaScript game has."""
    folder = scaffold.write_game(SMALL_PROGRAM, directory, "javascript")
    shutil.rmtree(folder / "texts")
    return shutil.copytree(Path(__file__).with_name(SMALL_PROGRAM), folder, dirs_exist_ok=True)


@contextmanager
def running(installed, directory, game=SMALL_GAME, seats=2, workers=1, gateways=1, **settings):
    env = {"PYTHONPATH": installed}
    with System(directory, env, rate_limit=RATE_LIMIT, **settings) as system:
        system.up()
        urls = [system.url]
        for _ in range(1, gateways):
            system.service("gateway", port := free_port())
            urls.append(f"http://127.0.0.1:{port}")
            system.wait_until_ready(urls[-1])
        for _ in range(1, workers):
            system.service(game)
        with redis.Redis.from_url(system.redis_url, decode_responses=True) as store:
            assert store.config_get("appendfsync") == {"appendfsync": "always"}
            assert store.config_get("appendonly") == {"appendonly": "yes"}
            eventually(lambda: len(_holders(store, game)) == workers, what="a lease per worker")
            yield Ours(system, store, urls, game, seats)


def _holders(store, game):
    service = next(one for one, _ in _members(store) if one.startswith(f"{game}@"))
    partitions = range(int(store.get(keys.PARTITION_COUNT)))
    tokens = store.mget(keys.lease(partition, service) for partition in partitions)
    return {token.split()[1] for token in tokens if token}


def _members(store):
    return [member.split() for member in store.zrange(keys.MEMBERS, 0, -1)]


class Ours(Server):
    def __init__(self, system, store, urls, game, seats):
        super().__init__(system.processes)
        self.system = system
        self.store = store
        self._urls = urls
        self._game = game
        self._seats = seats

    def new_table(self, load, http, number):
        url = self._urls[number % len(self._urls)]
        return HostedTable(load, http, url, self._game, self._seats)

    def names(self):
        names = {self.store.info("server")["process_id"]: "redis"}
        for service, process in _members(self.store):
            if name := {"gateway": "gateway", self._game: "worker"}.get(service.partition("@")[0]):
                names[pid := int(process.split("-")[-2])] = name
                if name == "worker" and self._game == SMALL_PROGRAM:
                    started = psutil.Process(pid).children(recursive=True)
                    names |= {child.pid: "program" for child in started}
        return names
