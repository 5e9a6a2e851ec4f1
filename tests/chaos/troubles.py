"""Troubles that must leave other tables alone. Each comes by itself, so that it can be judged."""

import asyncio
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import httpx

from tests.chaos.checker import stalled_games
from tests.chaos.history import Spell
from tests.support import loads
from tests.support.playing import play, started_table
from tests.support.storage_faults import lost_archive_file
from tests.support.waiting import eventually
from turnstream.client import Client
from turnstream.contracts.services import SESSIONS
from turnstream.eventlog.archive import file_name

TROUBLES = ("crowd_alone", "heavy_user", "lost_archive_file", "no_sessions", "no_game")
LOST_GAME = "build"

_PATIENCE_SECONDS = 30


class Troubles:
    """Each kind is the context manager of that name. `size` scales the crowd and the heavy user."""

    def __init__(self, stage, workload, size=1.0):
        self._stage, self._workload, self._size = stage, workload, size
        self._fleet = fleet = stage.fleet
        self._heavy = fleet.player("Heavy")
        outsiders = [self._heavy, *(fleet.player("Outsider") for _ in range(4))]
        self.popular = loads.popular_table(outsiders)
        self._reviewed, self._archived = (
            started_table(outsiders[:3], "railways", rated=False) for _ in range(2)
        )
        for table_id in (self._reviewed, self._archived):
            play(outsiders[:3], table_id)

    def undergo(self, kind):
        """Keeps a trouble up until every bystander's table has moved on, or patience runs out."""
        self._stage.wait_until_calm()
        self._workload.wait_for_play(1)
        history = self._workload.history
        hit = {LOST_GAME} if kind == "no_game" else set()
        spell = Spell(kind, hit, time.monotonic())
        reading = loads.repeating(partial(self._read_a_bystander, hit), pause=0.02)
        with reading as reads, getattr(self, kind)():
            spell.in_force = time.monotonic()
            with suppress(AssertionError):
                eventually(lambda: not stalled_games(history, spell), _PATIENCE_SECONDS)
            spell.ended, spell.reads = time.monotonic(), reads.copy()
        history.spells.append(spell)

    def _read_a_bystander(self, hit):
        running = [one for one in self._workload.history.games if one.updates]
        game = next(one for one in reversed(running) if one.ruleset not in hit)
        for url in self._stage.urls:
            with Client(url, patience=0) as reader:
                reader.view(game.table_id)

    @contextmanager
    def crowd(self, gateway, count, strict=False):
        """So many spectators open the popular table, and ten of them ask for its replay."""
        arrived, leave, seen = threading.Event(), threading.Event(), []

        async def gather():
            replays = loads.crowd(gateway, self.popular, [None] * 10, reads=["/replay"])
            async with loads.crowd(gateway, self.popular, [None] * count) as crowd, replays as few:
                seen.append(await crowd.has_seen(1, _PATIENCE_SECONDS if strict else 3))
                seen.append(crowd.errors + few.errors)
                arrived.set()
                await asyncio.to_thread(leave.wait)

        thread = threading.Thread(target=asyncio.run, args=[gather()], daemon=True)
        thread.start()
        eventually(lambda: arrived.is_set() or not thread.is_alive(), 300, "the crowd")
        if strict and seen != [True, {}]:
            self._stage.complain(f"the crowd was not served: {seen}")
        try:
            yield
        finally:
            leave.set()
            thread.join()

    def crowd_alone(self):
        gateway = self._stage.places["gateway-1"].member.url
        return self.crowd(gateway, round(1000 * self._size), strict=True)

    def heavy_user(self):
        return loads.heavy_user(self._heavy, round(40 * self._size), [self._reviewed] * 4)

    @contextmanager
    def lost_archive_file(self):
        archive, backup = self._fleet.directory / "archive", self._fleet.directory / "backup"
        eventually((archive / file_name(self._archived)).exists, 60, "the table's archive file")
        with lost_archive_file(archive, self._archived):
            made = self._fleet.run("backup", backup)
            if made.returncode != 1 or self._archived not in made.stdout + made.stderr:
                self._stage.complain(f"a backup with a lost file said: {made}", "truth")
            backup.unlink()
            yield

    @contextmanager
    def no_sessions(self):
        with self._without(SESSIONS):
            yield
            ready = [httpx.get(f"{url}/readyz").status_code for url in self._stage.urls]
            if set(ready) != {200}:
                self._stage.complain(f"with no sessions, /readyz gave {ready}", "truth")

    @contextmanager
    def no_game(self):
        waiting = started_table([self._heavy], LOST_GAME, bots=1)
        with self._without(LOST_GAME):
            status = self._fleet.run("status")
            if status.returncode != 1 or LOST_GAME not in status.stdout.rpartition("\n\n")[2]:
                self._stage.complain(f"with {waiting} unserved, status said: {status}", "truth")
            yield

    @contextmanager
    def _without(self, service):
        places = [one for one in self._stage.places.values() if one.member.name == service]
        with ExitStack() as stack:
            for place in places:
                stack.enter_context(place.lock)
                place.member.stop()
                stack.callback(place.start)
            yield
