"""What is measured. Each scenario adds runs to the results, under names that `report` knows."""

import json
import os
import random
import resource
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from tests.bench import ours, peer, plain_calls
from tests.bench.counts import counts
from tests.bench.neighbours import heavy, spectators
from tests.bench.pairing import pairing
from tests.bench.phone import phone, updates
from tests.bench.plain_calls import AS_SHIPPED, PLAIN_CALLS
from tests.support.system import turnstream

OURS, IN_MEMORY, ON_FILES = "ours", "memory", "files"
SYSTEMS = (IN_MEMORY, ON_FILES, OURS)
SIZES = (1, 100, 1000)
REAL_GAMES = {"dragon": 3, "railways": 3, "build": 3}
"""With the seats that they are played at."""
LAYOUTS = ((1, 1, 4), (2, 1, 2), (1, 2, 1), (2, 2, 2))
"""Workers, gateways and partitions, each compared with the one of each that `up` starts."""
CROWD = 10_000
MOVES_IN_A_CROWD = 4
RESTING = 5000
MOVES_BEFORE_REST = 60
"""Half a game of Dragon."""
STRETCH = 40
"""The moves around move 20, and around move 2,000, whose costs are compared."""

_WARM_UP_SECONDS = {OURS: 1, IN_MEMORY: 4, ON_FILES: 4}  # Node compiles as it runs.
_SPARE_FILES = 200
_NO_LIMIT_SECONDS = 300
_SIMULATED_GAMES = 400
_AUDITED_GAMES = 100
_SHORT_RUNS_PER_REPEAT = 30


class Bench:
    def __init__(self, directory, repeats, seconds):
        self.directory = directory
        self.repeats = repeats
        self.seconds = seconds
        self.results = defaultdict(list)

    def add(self, name, figures):
        self.results[name].append(figures)
        shown = {key: round(value, 2) for key, value in figures.items() if type(value) is float}
        print(name, shown, file=sys.stderr)

    @contextmanager
    def server(self, system, **options):
        with tempfile.TemporaryDirectory(dir=self.directory) as scratch:
            if system == OURS:
                started = ours.running(self.directory / "plug-in", Path(scratch), **options)
            else:
                files = system == ON_FILES
                started = peer.running(self.directory / "peer", Path(scratch), files, **options)
            with started as server:
                yield server

    @asynccontextmanager
    async def warm(self, system, tables, **options):
        """A new server, and a load that has been playing on it."""
        with self.server(system, **options) as server:
            async with server.seated(tables) as load:
                await load.run(_WARM_UP_SECONDS[system])
                yield server, load

    async def take_turns(self, *runs):
        """Measures the runs in turn, repeatedly. Each is a name, what `warm` gave, and seconds."""
        for _ in range(self.repeats):
            for name, (server, load), seconds in runs:
                self.add(name, await server.measure(load, seconds))


async def small(bench):
    """The systems take turns, so that a slow spell of the machine falls on all of them."""
    for _ in range(bench.repeats):
        for tables in SIZES:
            for system in SYSTEMS:
                options = {"writes": "direct"} if (system, tables) == (ON_FILES, 1) else {}
                async with bench.warm(system, tables, **options) as (server, load):
                    bench.add(f"small {system} {tables}", await server.measure(load, bench.seconds))
                    if tables == SIZES[-1] and system != ON_FILES:
                        most = bench.results[f"small {IN_MEMORY} {tables}"][-1]["moves_per_second"]
                        paced = await server.measure(load, 2 * bench.seconds, rate=most / 2)
                        bench.add(f"paced {system}", paced)


async def plain(bench):
    """The peer as it is commonly used, for comparison with its best."""
    async with bench.warm(IN_MEMORY, SIZES[-1], flags=(), move="plain") as untuned:
        await bench.take_turns(("plain", untuned, bench.seconds))


async def long(bench):
    """Young and old tables take turns on one server."""
    with bench.server(OURS) as server:
        async with server.seated(100) as old:
            await old.run(_NO_LIMIT_SECONDS, 2000 - STRETCH // 2)
            for _ in range(bench.repeats):
                async with server.seated(100) as young:
                    bench.add("long 20", await server.measure(young, _NO_LIMIT_SECONDS, STRETCH))
                bench.add("long 2000", await server.measure(old, _NO_LIMIT_SECONDS, STRETCH))


async def crowd(bench):
    """Both make the same moves, since memory grows with the logs."""
    most = min(CROWD, _most_sockets() // 2)
    for name, system, tables, options in (
        (IN_MEMORY, IN_MEMORY, most, {"flags": ()}),
        (OURS, OURS, most, {}),
        ("baseline", OURS, SIZES[-1], {}),
    ):
        with bench.server(system, **options) as server:
            async with server.seated(tables) as load:
                moves_each = MOVES_IN_A_CROWD * most // tables
                for _ in range(bench.repeats):
                    figures = await server.measure(load, _NO_LIMIT_SECONDS, moves_each)
                    bench.add(f"crowd {name}", {"tables": tables, **figures})


async def real(bench):
    """The small game takes turns with each, as the measure of its cost."""
    for tables in SIZES:
        async with bench.warm(OURS, tables) as marks:
            for game, seats in REAL_GAMES.items():
                async with bench.warm(OURS, tables, game=game, seats=seats) as (server, load):
                    await bench.take_turns(
                        (f"real {game} {tables}", (server, load), bench.seconds),
                        (f"beside {game} {tables}", marks, bench.seconds / 3),
                    )
                    if tables == 100:  # Of the sizes, this one leaves the most finished games.
                        for _ in range(bench.repeats):
                            rebuilt = _printed(server.system.run("rebuild", "--json"))
                            bench.add(f"rebuild {game}", rebuilt)


async def program(bench):
    """The small game as a JavaScript program in its sandbox takes turns with the same in Python."""
    offered = {"game": ours.SMALL_PROGRAM, "games_from": ours.write_program(bench.directory)}
    with bench.server(OURS) as python, bench.server(OURS, **offered) as javascript:
        for tables in SIZES:
            async with python.seated(tables) as one, javascript.seated(tables) as other:
                await one.run(_WARM_UP_SECONDS[OURS])
                await other.run(_WARM_UP_SECONDS[OURS])
                await bench.take_turns(
                    (f"program {tables}", (javascript, other), bench.seconds / 2),
                    (f"beside program {tables}", (python, one), bench.seconds / 2),
                )


async def scaling(bench):
    """The least layout takes turns with each larger one."""
    for tables in SIZES[1:]:
        async with bench.warm(OURS, tables) as least:
            for workers, gateways, partitions in LAYOUTS:
                name = f"{tables} {workers} {gateways} {partitions}"
                layout = {"workers": workers, "gateways": gateways, "partitions": partitions}
                async with bench.warm(OURS, tables, **layout) as larger:
                    await bench.take_turns(
                        (f"scaling {name}", larger, bench.seconds),
                        (f"least {name}", least, bench.seconds),
                    )


async def rest(bench):
    """Dragon tables whose players are all there and thinking, beside a server with none."""
    seats = REAL_GAMES["dragon"]
    tables = min(RESTING, _most_sockets() // seats)
    with bench.server(OURS, game="dragon", seats=seats) as server:
        bench.add("rest empty", await server.measure_at_rest(2 * bench.seconds))
        async with server.seated(tables) as load:
            await load.run(_NO_LIMIT_SECONDS, MOVES_BEFORE_REST)
            for _ in range(bench.repeats):
                figures = await server.measure_at_rest(2 * bench.seconds)
                bench.add("rest", {"tables": tables, **figures})


async def offline(bench):
    for game, seats in REAL_GAMES.items():
        simulate = ("simulate", game, "--players", seats, "--json", "--games")
        logs = bench.directory / f"logs-{game}"
        logged = _printed(turnstream(*simulate, _AUDITED_GAMES, "--out", logs))["moves"]
        for _ in range(bench.repeats):
            one, every = (
                _printed(turnstream(*simulate, _SIMULATED_GAMES, "--jobs", jobs))
                for jobs in (1, os.cpu_count())
            )
            assert (one["moves"], one["by_seat"]) == (every["moves"], every["by_seat"])
            for name, run in (("simulate", one), ("simulate-all", every)):
                bench.add(f"{name} {game}", {"moves_per_second": run["moves"] / run["seconds"]})
            started = time.perf_counter()
            _printed(turnstream("audit", "--json", *logs.iterdir()))
            speed = logged / (time.perf_counter() - started)
            bench.add(f"audit {game}", {"moves_per_second": speed})


async def shortcuts(bench):
    """Many short runs in a shuffled order, since the differences are smaller than the drift."""
    switch, start_up = bench.directory / "switch", bench.directory / "plug-in/sitecustomize.py"
    switch.write_bytes(bytes(1))
    start_up.write_text(
        f"import runpy; runpy.run_path({plain_calls.__file__!r})['install']({str(switch)!r})"
    )
    with bench.server(OURS) as server:
        start_up.unlink()
        for tables in SIZES:
            # Whether a socket stays with uvicorn is settled when it is opened.
            plain_calls.choose(switch, AS_SHIPPED)
            async with server.seated(tables) as load:
                plain_calls.choose(switch, "asgi")
                async with server.seated(tables) as by_asgi:
                    names = [AS_SHIPPED, *PLAIN_CALLS]
                    for turn in range(_SHORT_RUNS_PER_REPEAT * bench.repeats):
                        for name in random.Random(turn).sample(names, len(names)):
                            plain_calls.choose(switch, name)
                            playing = by_asgi if name == "asgi" else load
                            run = await server.cpu_per_move(playing, bench.seconds / 30)
                            bench.results[f"plain call {name} {tables}"].append(run)


def _most_sockets():
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return files - _SPARE_FILES


def _printed(command):
    assert command.returncode == 0, command.stderr
    return json.loads(command.stdout)


SCENARIOS = {
    one.__name__: one
    for one in (small, plain, long, crowd, real, program, scaling, rest, offline, shortcuts)
} | {one.__name__: one for one in (counts, updates, phone, spectators, heavy, pairing)}
NEED_THE_PEER = {"small", "plain", "crowd"}
