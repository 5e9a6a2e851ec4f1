"""`up`: one process per service, restarted if it dies, and none left behind."""

import dataclasses
import gc
import multiprocessing
import multiprocessing.connection
import os
import signal
import socket
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from functools import partial
from multiprocessing.connection import Connection as Pipe
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import TypeVar

import anyio

from turnstream.cli import launch
from turnstream.cli.choosing import by_process
from turnstream.cli.connected import run_with_redis
from turnstream.cli.embedded.server import DataDirectory, PrivateRedis
from turnstream.cli.room import DiskAlarm
from turnstream.cli.rotating_backups import RotatingBackups, Rotation
from turnstream.cli.saying import announce, say
from turnstream.contracts.services import GATEWAY, PLATFORM
from turnstream.engine import registry
from turnstream.engine.errors import BadInput
from turnstream.eventlog import catalog
from turnstream.runtime import http, outages, paths
from turnstream.runtime.address import url_of as url_of
from turnstream.runtime.settings import ServerSettings
from turnstream.sessions import signing
from turnstream.store import leases
from turnstream.store.connection import Connection

T = TypeVar("T")

_BAD_INPUT = 2
_START_SECONDS = 60
_STOP_SECONDS = 6
_RESTART_SECONDS = 1
_TAIL_SECONDS = 12 * 3600

# Forks share the memory of what is imported. But on a Mac, a fork crashes in system calls as plain
# as looking up a host's name or the proxy settings.
PROCESSES = (
    multiprocessing.get_context("spawn")
    if sys.platform == "darwin"
    else multiprocessing.get_context("fork")
)


def supervise(
    settings: ServerSettings,
    data: Path | None,
    games: list[str] | None = None,
    rotation: Rotation | None = None,
) -> None:
    """Runs until SIGINT or SIGTERM. Raises `BadInput` if the system cannot start."""
    assert settings.port is not None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        alarm, directory = DiskAlarm(), (data or paths.default_data()).expanduser().resolve()
        if data or not settings.redis:
            alarm.wait_for(partial(stack.enter_context, DataDirectory(directory)))
        listener = stack.enter_context(http.bind(settings.host, settings.port))
        redis = None if settings.redis else PrivateRedis(directory)
        if redis:
            alarm.wait_for(partial(stack.enter_context, redis), listener)
            settings = dataclasses.replace(settings, redis=redis.url)
        directory = _ask(settings, partial(_choose_data_directory, directory, redis is not None))
        key = paths.signing_key_path(settings, directory)
        alarm.wait_for(partial(signing.create_if_missing, key), listener)
        children = _Children(settings, listener, games or registry.installed_ids(), alarm, redis)
        stack.callback(children.stop)
        children.start_all()
        announce(
            f"Turnstream is running at {settings.public_url or url_of(settings.host, listener)}",
            f"Its files are in {directory}",
            *([f"More services can join with --redis {redis.url}"] if redis else []),
        )
        backups = RotatingBackups(rotation, settings) if rotation else None
        if backups:
            stack.callback(backups.stop)
        while True:
            children.restart_dead()
            if redis:
                redis.delete_old_tails(min(settings.rewrite_every or _TAIL_SECONDS, _TAIL_SECONDS))
            if backups and not alarm.is_on:
                backups.advance()


def _ask(settings: ServerSettings, job: Callable[[Connection], Awaitable[T]]) -> T:
    assert settings.redis
    return run_with_redis(settings.redis, job)


async def _choose_data_directory(directory: Path, private: bool, redis: Connection) -> Path:
    """Returns the data directory to use, and notes it in Redis.

    A shared Redis keeps the first directory noted for it, which has its signing key and archive.
    """
    if not private and (known := await paths.known_data(redis)):
        return known
    await catalog.note_data_directory(redis, os.fsencode(directory))
    return directory


@dataclasses.dataclass(frozen=True)
class _Child:
    """All that a service's process is given. It can be pickled, for a process that is spawned."""

    name: str
    runs: str
    settings: ServerSettings
    listener: socket.socket
    lifeline: Pipe
    lifeline_writer: Pipe
    refusals: Pipe
    disk_alarm: Pipe

    def run(self) -> None:
        self.lifeline_writer.close()
        listener = self.listener if self.name == GATEWAY else None
        if listener is None:
            self.listener.close()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        outages.heed_disk_alarm(self.disk_alarm)
        try:
            main = launch.main_of(self.runs)
            launch.run(self.name, main, self.settings, listener, self.lifeline.fileno())
        except BadInput as error:
            self.refusals.send((self.name, str(error)))
            sys.exit(_BAD_INPUT)


class _Children:
    def __init__(
        self,
        settings: ServerSettings,
        listener: socket.socket,
        games: list[str],
        alarm: DiskAlarm,
        redis: PrivateRedis | None,
    ) -> None:
        self._settings = settings
        self._games = by_process(games)
        self._listener = listener
        self._alarm = alarm
        self._redis = redis
        self._processes: dict[str, BaseProcess] = {}
        # Only this process keeps the writing end, so that however it ends, the others notice.
        self._lifeline = multiprocessing.Pipe(duplex=False)
        self._refusals, self._refuse = multiprocessing.Pipe(duplex=False)

    def start_all(self) -> None:
        # The forks share what is imported here. The gateway's libraries serve no other process,
        # and each game, or family of games, is imported in its own, so that it can fail alone.
        workers = [name for name in PLATFORM if name != GATEWAY]
        for name in workers:
            launch.main_of(name)
        anyio.run(anyio.sleep, 0)  # FastStream's first run would import anyio's back end.
        gc.freeze()
        # The gateway comes last, so that whoever reaches it finds every game.
        for names in ([*workers, *self._games], [GATEWAY]):
            for name in names:
                self._start(name)
            self._wait_for(names)

    def _start(self, name: str) -> None:
        runs, pipes = ",".join(self._games.get(name, [name])), (self._refuse, self._alarm.signal)
        child = _Child(name, runs, self._settings, self._listener, *self._lifeline, *pipes)
        process = PROCESSES.Process(target=child.run, name=name)
        process.start()
        self._processes[name] = process

    def _wait_for(self, names: list[str]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while True:
            if self._redis and self._redis.has_ended:
                # The services' first writes may have taken the last of the room.
                self._alarm.wait_for(self._redis.restart_if_dead, self._idle_listener())
                self.restart_dead()
                deadline = time.monotonic() + _START_SECONDS
            live = self._live_workers()
            pids = {int(worker.split("-")[-2]) for workers in live.values() for worker in workers}
            for name in names:
                if name in self._processes and not self._processes[name].is_alive():
                    self._give_up_on(name)
            waiting = [
                n for n in names if n in self._processes and self._processes[n].pid not in pids
            ]
            if not waiting:
                return
            if time.monotonic() > deadline:
                raise BadInput(f"these services did not start: {', '.join(waiting)}")
            time.sleep(0.05)

    def _idle_listener(self) -> socket.socket | None:
        return None if GATEWAY in self._processes else self._listener

    def _live_workers(self) -> dict[str, list[str]]:
        try:
            return _ask(self._settings, leases.roster).workers
        except BadInput:
            if self._redis and self._redis.has_ended:
                return {}
            raise

    def _give_up_on(self, name: str) -> None:
        """A game that cannot start is left out. Without a platform service nothing works."""
        if self._redis and self._redis.has_ended:
            return  # The service is not to blame, and is started again after Redis.
        del self._processes[name]
        failed, cause = self._refusals.recv() if self._refusals.poll() else (name, "see above")
        if name in PLATFORM:
            raise BadInput(f"{failed} cannot start: {cause}")
        say(f"going on without {failed}: {cause}")

    def restart_dead(self) -> None:
        sentinels = [process.sentinel for process in self._processes.values()]
        if multiprocessing.connection.wait(sentinels, _RESTART_SECONDS):
            time.sleep(_RESTART_SECONDS)
        while self._refusals.poll():
            say("{}: {}".format(*self._refusals.recv()))
        if self._redis and not self._alarm.try_step(self._redis.restart_if_dead):
            return  # No service can start without Redis.
        for name, process in list(self._processes.items()):
            if not process.is_alive():
                say(f"{name} has ended; starting it again")
                self._start(name)

    def stop(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        deadline = time.monotonic() + _STOP_SECONDS
        for process in self._processes.values():
            process.terminate()
        for process in self._processes.values():
            process.join(max(0, deadline - time.monotonic()))
            process.kill()
            process.join()
