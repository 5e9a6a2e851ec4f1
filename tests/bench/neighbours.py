"""What a crowd at one table, and one heavy user, cost everybody else."""

import asyncio
import resource
import time
from statistics import median

from tests.support import loads
from tests.support.playing import next_turn, play, started_table

SPECTATORS = 5000
JOINING_SECONDS = 8
"""They arrive within this time, which leaves two of the ten seconds for serving the last."""
BYSTANDERS = 4
HEAVY_TABLES = 40
HEAVY_REVIEWS = 4
SAMPLES = 12
PAGE_READS = ("", "/chat")
CROWDS = {"sockets": (), "pages": PAGE_READS}
WAITS = {"bot": "A `normal` bot's move", "hint": "A hint", "replay": "A replay"}

_STOCK_LIMIT = "pubsub 33554432 8388608 60"


def _timed(call, *arguments):
    began = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - began


class _Bystanders:
    """Two players who move at a table of their own, and read it. They repeat no request."""

    def __init__(self, system):
        self._players = [system.player(name, patience=0) for name in ("Ada", "Bo")]
        self._table_id = started_table(self._players, rated=False)
        self.seconds = []

    def __call__(self):
        player, view = next_turn(self._players, self._table_id)
        if player is None:
            self._table_id = started_table(self._players, rated=False)
        else:
            self.seconds.append(_timed(player.move, self._table_id, view["legal"][0]))


async def join_a_table(system, tokens, seconds, reads):
    players = [system.player(f"Player {seat}") for seat in range(5)]
    table_id = loads.popular_table(players)
    others = [_Bystanders(system) for _ in range(BYSTANDERS)]
    with loads.repeating(*others, pause=0.1) as outcomes:
        began = time.perf_counter()
        async with loads.crowd(system.url, table_id, tokens, seconds, reads) as crowd:
            assert await crowd.has_seen(1), crowd.errors
            joined = time.perf_counter()
            (version,) = await asyncio.to_thread(play, players, table_id, 1)
            assert await crowd.has_seen(version), crowd.errors
            updated = time.perf_counter()
    moves = [one for table in others for one in table.seconds]
    return {
        "spectators": len(crowd.spectators),
        "join_seconds": joined - began,
        "update_seconds": updated - joined,
        "errors": crowd.errors.total(),
        "errors_elsewhere": outcomes.total() - outcomes["ok"],
        "moves_elsewhere": len(moves),
        "p50_ms": 1000 * median(moves),
        "longest_ms": 1000 * max(moves),
    }


async def spectators(bench):
    """Every second spectator is signed in."""
    count = min(SPECTATORS, resource.getrlimit(resource.RLIMIT_NOFILE)[0] - 500)
    with bench.server("ours", game="dragon") as server:
        (limits,) = server.store.config_get("client-output-buffer-limit").values()
        assert _STOCK_LIMIT in limits, limits
        signed_in = await loads.sign_up(server.system.url, count // 2)
        tokens = [None if n % 2 == 0 else signed_in[n // 2] for n in range(count)]
        for _ in range(bench.repeats):
            for name, reads in CROWDS.items():
                figures = await join_a_table(server.system, tokens, JOINING_SECONDS, reads)
                bench.add(f"spectators {name}", figures)


def waits_of(player, samples):
    """The seconds that a player waits, by what for, in the opening of a game against a bot."""
    (table_id,) = loads.tables_against_bots(player, 1, seats=2, level="normal")
    waits = {name: [] for name in WAITS}

    def until_changed(version):
        while player.view(table_id)["version"] == version:
            time.sleep(0.01)

    while min(map(len, waits.values())) < samples:
        _, view = next_turn([player], table_id)
        waits["hint"].append(_timed(player.get, f"/tables/{table_id}/hint"))
        waits["replay"].append(_timed(player.get, f"/tables/{table_id}/replay"))
        version = player.move(table_id, view["legal"][0])
        after = player.view(table_id)
        if after["version"] > version or not after["legal"]:
            waits["bot"].append(_timed(until_changed, version))
    return waits


async def heavy(bench):
    """Each run has a new server, since the heavy user's bots go on thinking for a while."""
    for _ in range(bench.repeats):
        with bench.server("ours", game="dragon") as server:
            system = server.system
            ada, keen = system.player("Ada", patience=0), system.player("Keen")
            finished = [started_table([keen], bots=2) for _ in range(HEAVY_REVIEWS)]
            for table_id in finished:
                play([keen], table_id)
            waits_of(ada, 1)  # This starts the first process of the pool.
            _add_waits(bench, "alone", waits_of(ada, SAMPLES))
            with loads.heavy_user(keen, HEAVY_TABLES, finished):
                _add_waits(bench, "beside", waits_of(ada, SAMPLES))


def _add_waits(bench, when, waits):
    for name, seconds in waits.items():
        bench.add(f"heavy {name} {when}", {"median": median(seconds), "longest": max(seconds)})
