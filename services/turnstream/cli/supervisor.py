"""`up`: one process per service, restarted if it dies, and none left behind."""

import asyncio
import dataclasses
import gc
import multiprocessing
import multiprocessing.connection
import os
import signal
import socket
import sys
import time
from contextlib import ExitStack, suppress
from multiprocessing.process import BaseProcess
from pathlib import Path

from turnstream.cli import launch
from turnstream.engine import registry
from turnstream.engine.errors import BadInput
from turnstream.eventlog import leases
from turnstream.eventlog.connection import OUTAGE, connect, without_password
from turnstream.eventlog.messaging import GATEWAY
from turnstream.runtime import embedded, http, paths
from turnstream.runtime.settings import Settings

_BAD_INPUT = 2
_START_SECONDS = 60
_STOP_SECONDS = 6
_RESTART_SECONDS = 1


def supervise(settings: Settings, data: Path | None) -> None:
    """Runs until SIGINT or SIGTERM. Raises `BadInput` if the system cannot start."""
    assert settings.port is not None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        redis = None
        if data or not settings.redis:
            directory = stack.enter_context(embedded.DataDirectory(data or paths.default_data()))
        listener = stack.enter_context(http.bind(settings.host, settings.port))
        if settings.redis:
            asyncio.run(_live_services(settings.redis))
        else:
            redis = stack.enter_context(embedded.PrivateRedis(directory.path))
            settings = dataclasses.replace(settings, redis=redis.url)
        url = settings.public_url or _url_of(settings.host, listener)
        children = _Children(settings, listener)
        stack.callback(children.stop)
        children.start_all()
        print(f"Turnstream is running at {url}", flush=True)
        if redis:
            print(f"Its data is in {directory.path}; more services can join with", flush=True)
            print(f"  --redis {without_password(redis.url)}", flush=True)
        while True:
            children.restart_the_dead()
            if redis:
                redis.restart_if_dead()


def _url_of(host: str, listener: socket.socket) -> str:
    name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    return f"http://{name}:{listener.getsockname()[1]}"


async def _live_services(url: str) -> dict[str, list[str]]:
    redis = await connect(url)
    try:
        return (await leases.roster(redis)).workers
    except OUTAGE as error:
        raise BadInput(f"cannot use Redis at {without_password(url)}: {error}") from None
    finally:
        await redis.close()


class _Children:
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self._settings = settings
        self._listener = listener
        self._processes: dict[str, BaseProcess] = {}
        # Only this process keeps the writing end, so that however it ends, the others notice.
        self._lifeline, self._held = os.pipe()
        self._refusals, self._refuse = multiprocessing.Pipe(duplex=False)

    def start_all(self) -> None:
        # Imported once and then shared by the forks. Games are not: a broken one fails alone.
        for name in launch.PLATFORM:
            launch.main_of(name)
        gc.freeze()
        workers = [name for name in launch.PLATFORM if name != GATEWAY]
        # The gateway comes last, so that whoever reaches it finds every game.
        for names in ([*workers, *registry.installed_ids()], [GATEWAY]):
            for name in names:
                self._start(name)
            self._wait_for(names)

    def _start(self, name: str) -> None:
        process = multiprocessing.get_context("fork").Process(target=self._child, args=(name,))
        process.name = name
        process.start()
        self._processes[name] = process

    def _child(self, name: str) -> None:
        os.close(self._held)
        listener = self._listener if name == GATEWAY else None
        if listener is None:
            self._listener.close()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        try:
            launch.run(name, launch.main_of(name), self._settings, listener, self._lifeline)
        except BadInput as error:
            self._refuse.send((name, str(error)))
            sys.exit(_BAD_INPUT)

    def _wait_for(self, names: list[str]) -> None:
        assert self._settings.redis
        deadline = time.monotonic() + _START_SECONDS
        while True:
            live = asyncio.run(_live_services(self._settings.redis))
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
        if name in launch.PLATFORM:
            raise BadInput(f"{failed} cannot start: {cause}")
        print(f"turnstream: going on without {failed}: {cause}", file=sys.stderr)

    def restart_the_dead(self) -> None:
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
