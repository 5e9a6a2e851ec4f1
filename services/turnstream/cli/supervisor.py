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
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import TypeVar

from turnstream.cli import launch
from turnstream.cli.choosing import by_process
from turnstream.cli.connected import run_with_redis
from turnstream.cli.embedded.server import DataDirectory, PrivateRedis
from turnstream.contracts.services import GATEWAY, PLATFORM
from turnstream.engine import registry
from turnstream.engine.errors import BadInput
from turnstream.eventlog import catalog
from turnstream.runtime import http, paths
from turnstream.runtime.settings import ServerSettings
from turnstream.store import leases
from turnstream.store.connection import Connection

T = TypeVar("T")

_BAD_INPUT = 2
_START_SECONDS = 60
_STOP_SECONDS = 6
_RESTART_SECONDS = 1


def supervise(settings: ServerSettings, data: Path | None, games: list[str] | None = None) -> None:
    """Runs until SIGINT or SIGTERM. Raises `BadInput` if the system cannot start."""
    assert settings.port is not None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        redis, directory = None, (data or paths.default_data()).expanduser().resolve()
        if data or not settings.redis:
            stack.enter_context(DataDirectory(directory))
        listener = stack.enter_context(http.bind(settings.host, settings.port))
        if not settings.redis:
            redis = stack.enter_context(PrivateRedis(directory))
            settings = dataclasses.replace(settings, redis=redis.url)
        directory = _ask(settings, partial(_choose_data_directory, directory, redis is not None))
        url = settings.public_url or url_of(settings.host, listener)
        children = _Children(settings, listener, games or registry.installed_ids())
        stack.callback(children.stop)
        children.start_all()
        print(f"Turnstream is running at {url}", flush=True)
        print(f"Its files are in {directory}", flush=True)
        if redis:
            print(f"More services can join with --redis {redis.url}", flush=True)
        while True:
            children.restart_dead()
            if redis:
                redis.restart_if_dead()


def url_of(host: str, listener: socket.socket) -> str:
    name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    return f"http://{name}:{listener.getsockname()[1]}"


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


class _Children:
    def __init__(self, settings: ServerSettings, listener: socket.socket, games: list[str]) -> None:
        self._settings = settings
        self._games = by_process(games)
        self._listener = listener
        self._processes: dict[str, BaseProcess] = {}
        # Only this process keeps the writing end, so that however it ends, the others notice.
        self._lifeline, self._lifeline_writer = os.pipe()
        self._refusals, self._refuse = multiprocessing.Pipe(duplex=False)

    def start_all(self) -> None:
        # The platform's services are imported here, so that the forks share them. Each game, or
        # family of games, is imported in its own process, so that a broken one fails alone.
        for name in PLATFORM:
            launch.main_of(name)
        gc.freeze()
        workers = [name for name in PLATFORM if name != GATEWAY]
        # The gateway comes last, so that whoever reaches it finds every game.
        for names in ([*workers, *self._games], [GATEWAY]):
            for name in names:
                self._start(name)
            self._wait_for(names)

    def _start(self, name: str) -> None:
        process = multiprocessing.get_context("fork").Process(target=self._child, args=(name,))
        process.name = name
        process.start()
        self._processes[name] = process

    def _child(self, name: str) -> None:
        os.close(self._lifeline_writer)
        listener = self._listener if name == GATEWAY else None
        if listener is None:
            self._listener.close()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        try:
            main = launch.main_of(",".join(self._games.get(name, [name])))
            launch.run(name, main, self._settings, listener, self._lifeline)
        except BadInput as error:
            self._refuse.send((name, str(error)))
            sys.exit(_BAD_INPUT)

    def _wait_for(self, names: list[str]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while True:
            live = _ask(self._settings, leases.roster).workers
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

    def _give_up_on(self, name: str) -> None:
        """A game that cannot start is left out. Without a platform service nothing works."""
        del self._processes[name]
        failed, cause = self._refusals.recv() if self._refusals.poll() else (name, "see above")
        if name in PLATFORM:
            raise BadInput(f"{failed} cannot start: {cause}")
        print(f"turnstream: going on without {failed}: {cause}", file=sys.stderr)

    def restart_dead(self) -> None:
        sentinels = [process.sentinel for process in self._processes.values()]
        if multiprocessing.connection.wait(sentinels, _RESTART_SECONDS):
            time.sleep(_RESTART_SECONDS)
        while self._refusals.poll():
            print("turnstream: {}: {}".format(*self._refusals.recv()), file=sys.stderr)
        for name, process in list(self._processes.items()):
            if not process.is_alive():
                print(f"turnstream: {name} has ended; starting it again", file=sys.stderr)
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
