"""How `up` waits for a full disk to have room again."""

import asyncio
import multiprocessing
import socket
from collections.abc import Callable
from typing import Any

from turnstream.cli.saying import say
from turnstream.runtime import http, outages
from turnstream.store.disk import DiskFull

_RETRY_SECONDS = 0.5


class DiskAlarm:
    """Tells the operator, and through `signal` the gateway, that the disk is full.

    The signal is a pipe with an unread message, since nothing else may be writable at the time.
    """

    def __init__(self) -> None:
        self.signal, self._sender = multiprocessing.Pipe(duplex=False)

    @property
    def is_on(self) -> bool:
        return self.signal.poll()

    def try_step(self, step: Callable[[], object]) -> bool:
        """Returns False, with the alarm on, if the step found the disk full."""
        try:
            step()
        except DiskFull as error:
            if not self.is_on:
                self._sender.send_bytes(b"full")
                say(f"{error}. Nothing is lost, and play goes on by itself once there is room.")
            return False
        if self.is_on:
            self.signal.recv_bytes()
            say("the disk has room again")
        return True

    def wait_for(self, step: Callable[[], object], listener: socket.socket | None = None) -> None:
        """Repeats a step of the start until there is room for it, and answers 503 meanwhile."""
        if not self.try_step(step):
            asyncio.run(self._repeat(step, listener))

    async def _repeat(self, step: Callable[[], object], listener: socket.socket | None) -> None:
        # The server closes its socket when it ends, so it is given a copy.
        servers = [http.serve_asgi(_refuse, listener.dup(), ws="none")] if listener else []
        serving = [asyncio.create_task(server) for server in servers]
        try:
            while not self.try_step(step):
                await asyncio.sleep(_RETRY_SECONDS)
        finally:
            for task in serving:
                task.cancel()
            await asyncio.gather(*serving, return_exceptions=True)


async def _refuse(scope: Any, _receive: Any, send: Any) -> None:
    if scope["path"] == "/healthz":
        await http.respond(send, 200, b"ok\n", "text/plain")
        return
    from turnstream.gateway import problems  # A spawned worker must not load the web framework.

    body, headers = problems.render(outages.DISK_FULL)
    more = [(name.encode(), value.encode()) for name, value in headers.items()]
    await http.respond(send, 503, body, problems.MEDIA_TYPE, *more)
