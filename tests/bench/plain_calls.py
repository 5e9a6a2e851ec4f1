"""For each place where Turnstream goes round a library, the plain library call in its stead.

A server whose processes have called `install` takes one plain call at a time, by a byte in a file
that they all have mapped. So both sides of a comparison are measured in the very same processes.
"""

import asyncio
import mmap
import types

from redis.asyncio import BlockingConnectionPool
from redis.asyncio.connection import UnixDomainSocketConnection

from turnstream.gateway import edge, sockets
from turnstream.gateway.watching import SocketClient
from turnstream.store import clients
from turnstream.store.connection import Connection

AS_SHIPPED = "as shipped"
PLAIN_CALLS = ("control", "pool", "packing", "client", "asgi")
"""The control changes nothing, and so shows how far apart two equal figures come out."""


def choose(switch, name):
    with switch.open("r+b") as file:
        file.write(bytes([(AS_SHIPPED, *PLAIN_CALLS).index(name)]))


def install(switch):
    with open(switch, "r+b") as file:
        chosen = mmap.mmap(file.fileno(), 1)

    def replace(name, owner, attribute, plain):
        shipped, number = getattr(owner, attribute), 1 + PLAIN_CALLS.index(name)

        def either(*arguments, **more):
            return (plain if chosen[0] == number else shipped)(*arguments, **more)

        setattr(owner, attribute, either)

    replace("pool", clients._Pool, "get_connection", BlockingConnectionPool.get_connection)
    replace("pool", clients._Pool, "release", BlockingConnectionPool.release)
    replace("client", Connection, "_call", call_by_client)
    replace("asgi", edge, "converse", converse_by_asgi)
    connection = clients._tuned(UnixDomainSocketConnection)
    replace("packing", connection, "pack_command", UnixDomainSocketConnection.pack_command)


async def call_by_client(redis, name, *arguments):
    """A name in bytes keeps the client from parsing the reply, which the callers do themselves."""
    return await redis.client.execute_command(name.encode(), *arguments)


async def converse_by_asgi(gateway, scope, receive, send, address, cookie=""):
    """Leaves the socket with uvicorn: frames come from `receive`, and go out through `send`."""
    await receive()
    await send({"type": "websocket.accept"})
    outgoing = asyncio.Queue()

    def nothing(*_):
        return False

    transport = types.SimpleNamespace(
        pause_reading=nothing, resume_reading=nothing, is_closing=nothing
    )
    stand_in = types.SimpleNamespace(
        send_text=outgoing.put_nowait,
        send_update=outgoing.put_nowait,
        check_alive=nothing,
        hang_up=nothing,
        transport=transport,
    )
    conversation = sockets.Conversation(gateway, SocketClient(stand_in), address, cookie)

    async def write():
        while True:
            await send({"type": "websocket.send", "text": (await outgoing.get()).decode()})

    writing = asyncio.create_task(write())
    try:
        while (message := await receive())["type"] == "websocket.receive":
            conversation.hear(message.get("bytes") or message["text"].encode())
    finally:
        writing.cancel()
        conversation.end()
