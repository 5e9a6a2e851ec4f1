"""A TCP proxy on loopback, whose connections a test can hold up or cut."""

import asyncio
import threading
from contextlib import contextmanager
from functools import cache

import uvloop

REQUESTS, REPLIES = "requests", "replies"


@cache
def _loop():
    loop = uvloop.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _run(coroutine):
    return asyncio.run_coroutine_threadsafe(coroutine, _loop()).result()


class Proxy:
    """`target` is a port on loopback or a Unix socket's path, and may be changed at any time."""

    def __init__(self, target=None):
        self.target = target
        self._open = {REQUESTS: asyncio.Event(), REPLIES: asyncio.Event()}
        for gate in self._open.values():
            gate.set()
        self._marker = b""
        self.held = 0
        self._links = set()
        self._server = _run(asyncio.start_server(self._link, "127.0.0.1", 0))
        self.port = self._server.sockets[0].getsockname()[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _loop().call_soon_threadsafe(self._server.close)
        self.cut()

    @contextmanager
    def holding(self, direction, containing=b""):
        """Delays what goes one way. It arrives afterwards, even if its sender has given up."""
        self._marker, self.held = containing, 0
        _loop().call_soon_threadsafe(self._open[direction].clear)
        try:
            yield
        finally:
            _loop().call_soon_threadsafe(self._open[direction].set)

    def cut(self):
        """Drops every connection, with all that is on its way."""

        async def cancel():
            for link in self._links:
                link.cancel()

        _run(cancel())

    async def _link(self, from_client, to_client):
        self._links.add(asyncio.current_task())
        to_server = None
        try:
            if isinstance(self.target, int):
                from_server, to_server = await asyncio.open_connection("127.0.0.1", self.target)
            else:
                from_server, to_server = await asyncio.open_unix_connection(str(self.target))
            await asyncio.gather(
                self._carry(from_client, to_server, REQUESTS),
                self._carry(from_server, to_client, REPLIES),
                return_exceptions=True,
            )
        except (OSError, asyncio.CancelledError):
            pass
        finally:
            self._links.discard(asyncio.current_task())
            for writer in filter(None, (to_client, to_server)):
                writer.transport.abort()

    async def _carry(self, reader, writer, direction):
        try:
            while data := await reader.read(1 << 16):
                if not self._open[direction].is_set() and self._marker in data:
                    self.held += 1
                    await self._open[direction].wait()
                writer.write(data)
                await writer.drain()
        finally:
            writer.close()
