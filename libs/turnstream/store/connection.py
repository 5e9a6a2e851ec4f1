"""The connection to Redis: one server, a master behind Sentinel, or a cluster."""

import asyncio
import hashlib
import math
import time
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, suppress
from typing import Any

from redis import exceptions as errors

from turnstream.engine.errors import BadInput
from turnstream.store import clients
from turnstream.store.timeouts import ReusableTimeout
from turnstream.store.urls import SENTINEL_FORM, Address, Host, read_address
from turnstream.store.urls import without_password as without_password

OUTAGE = (errors.RedisError, errors.RedisClusterException, OSError)
"""What any call raises when Redis is down, full, failing over or out of reach."""

_REPLICA_WAIT_MS = 2000
_PING_EVERY = 2.0
_START_TRIES = 10
_REDIRECTIONS = 20
_MIGRATION_PAUSE = 0.05


def describe(error: BaseException) -> str:
    """Describes an error for a log line. The `repr` of redis-py's errors omits their message."""
    return f"{type(error).__name__}: {error}"


class Unreachable(BadInput):
    """No Redis answers at a URL."""

    @classmethod
    def at(cls, url: str, cause: Exception) -> "Unreachable":
        return cls(f"cannot reach Redis at {without_password(url)}: {cause}")


class NotReplicated(errors.RedisError):
    """The master has a write that too few replicas have: it may survive a failover, or not."""


class Script:
    """A Lua script, which Redis runs atomically."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


# Recent servers refuse a new subscription while they are full. A process that starts then gets its
# messages through a short list, its mailbox, which counts as open while a second key exists.
MAILBOXES = "ts:mailbox:"
_MAILBOX_MS = 10_000
_MAILBOX_MESSAGES = 1000
_OPEN_MAILBOX = Script(f"""#!lua flags=allow-oom
redis.call('DEL', KEYS[1])
redis.call('SET', KEYS[2], 1, 'PX', {_MAILBOX_MS})
""")
_PUT_IN_MAILBOX = Script(f"""#!lua flags=allow-oom
if redis.call('EXISTS', KEYS[2]) == 0 then return 0 end
if redis.call('RPUSH', KEYS[1], ARGV[1]) > {_MAILBOX_MESSAGES} then
  redis.call('DEL', KEYS[1], KEYS[2])
  return 0
end
redis.call('PEXPIRE', KEYS[1], {_MAILBOX_MS})
return 1
""")
# A full Redis refuses a script that has no flags before it runs, though this one writes nothing.
_NEEDS_ROOM = Script("#!lua\nreturn 1")


def _mailbox_keys(channel: str) -> tuple[str, str]:
    return f"{MAILBOXES}{{{channel}}}", f"{MAILBOXES}{{{channel}}}:open"


async def _hello(server: Any) -> dict[str, str]:
    """Asks for a server's `version`, `mode` and `role` by HELLO, which no ACL can forbid."""
    return clients.read_hello(await server.execute_command("HELLO"))


async def _published_on(connection: Any) -> AsyncIterator[list[bytes]]:
    """All that a subscriber is sent. Pings a silent server, and raises if it stays silent."""
    silence, pinged = ReusableTimeout(_PING_EVERY), False
    while True:
        try:
            with silence:
                reply = await connection.read_response(timeout=math.inf, disconnect_on_error=False)
        except TimeoutError:
            if pinged:
                raise ConnectionError("Redis has stopped answering") from None
            await connection.send_command("PING")
            pinged = True
        else:
            pinged = False
            yield reply


class Connection:
    def __init__(self, client: Any, replica_acks: int = 0, sentinels: Any = None) -> None:
        self.client = client
        self.address = Address([], {})
        self.replica_acks = replica_acks
        self._sentinels = sentinels

    async def _call(self, *command: Any) -> Any:
        """Sends a command on a pooled connection, and returns the reply as Redis gave it.

        This leaves out the client's retries and telemetry, which Turnstream does not use.
        """
        pool = self.client.connection_pool
        connection = await pool.get_connection()
        try:
            await connection.send_command(*command)
            return await connection.read_response()
        finally:
            await pool.release(connection)

    async def run(self, script: Script, keys: Sequence[str], args: Sequence[Any] = ()) -> Any:
        try:
            return await self._call("EVALSHA", script.sha, len(keys), *keys, *args)
        except errors.NoScriptError:
            return await self._call("EVAL", script.source, len(keys), *keys, *args)

    async def wait_for_entries(self, stream: str, after: str, count: int, block: int) -> Any:
        """XREAD of one stream, with redis-py's form of reply. It waits `block` milliseconds."""
        found = await self._call("XREAD", "COUNT", count, "BLOCK", block, "STREAMS", stream, after)
        return self.client.response_callbacks["XREAD"](found)

    async def write(self, script: Script, keys: Sequence[str], args: Sequence[Any] = ()) -> Any:
        """As `run`, but returns only once `replica_acks` replicas have all that the master had.

        That covers earlier writes too, provided that the script itself writes something.
        """
        if not self.replica_acks:
            return await self.run(script, keys, args)
        try:
            return await self._replicate(keys[0], ("EVALSHA", script.sha, len(keys), *keys, *args))
        except errors.NoScriptError:
            return await self._replicate(keys[0], ("EVAL", script.source, len(keys), *keys, *args))

    async def _replicate(self, key: str, command: Sequence[Any]) -> Any:
        return await self._replicate_from(self.client.pipeline(transaction=False), command)

    async def _replicate_from(self, pipeline: Any, command: Sequence[Any]) -> Any:
        # WAIT covers only the writes of its own connection, so both commands share a pipeline.
        pipeline.execute_command(*command)
        pipeline.execute_command("WAIT", self.replica_acks, _REPLICA_WAIT_MS)
        replies = await pipeline.execute(raise_on_error=False)
        for reply in replies:
            if isinstance(reply, Exception):
                raise reply
        *_, outcome, replicas = replies
        if replicas < self.replica_acks:
            raise NotReplicated(f"{replicas} of {self.replica_acks} replicas have the write")
        return outcome

    def pipeline(self) -> Any:
        """Commands sent together, with no transaction around them."""
        return self.client.pipeline(transaction=False)

    async def masters(self) -> dict[str, Any]:
        """A client for each master, by a name to call it in a message."""
        return {"Redis": self.client}

    def client_at(self, host: str, port: int) -> Any:
        """A new client of one server, such as a replica, with this connection's user and TLS."""
        return clients.server_client(clients.for_any_server(self.address), (host, port))

    async def _master_of(self, key: str) -> Any:
        return self.client

    async def publish(self, channel: str, message: bytes) -> int:
        """Returns how many listeners there were."""
        listeners = await self._call("SPUBLISH", channel, message)
        return int(listeners or await self.run(_PUT_IN_MAILBOX, _mailbox_keys(channel), (message,)))

    async def is_full(self, key: str) -> bool:
        """Whether the server that holds this key has reached `maxmemory`."""
        try:
            await self.run(_NEEDS_ROOM, (key,))
        except errors.OutOfMemoryError:
            return True
        return False

    async def listen(self, channel: str) -> AsyncIterator[bytes | None]:
        """Yields None once subscribed, then each message. Raises if any may have been lost."""
        with suppress(errors.OutOfMemoryError):
            async with aclosing(self._subscription(channel)) as messages:
                async for message in messages:
                    yield message
        async for message in self._mailbox(channel):
            yield message

    async def _mailbox(self, channel: str) -> AsyncIterator[bytes | None]:
        messages, is_open = _mailbox_keys(channel)
        await self.run(_OPEN_MAILBOX, (messages, is_open))
        yield None
        while await self.is_full(messages):
            if not await self.client.pexpire(is_open, _MAILBOX_MS):
                raise ConnectionError("the mailbox has lapsed or overflowed")
            if popped := await self.client.blmpop(1, 1, messages, direction="LEFT", count=100):
                for message in popped[1]:
                    yield message
        await self.client.delete(messages, is_open)
        raise ConnectionError("Redis has room for a subscription again")

    async def _subscription(self, channel: str) -> AsyncGenerator[bytes | None]:
        server = await self._master_of(channel)
        connection = await server.connection_pool.get_connection()
        try:
            await connection.send_command("SSUBSCRIBE", channel)
            checked = time.monotonic()
            async for kind, *_, message in _published_on(connection):
                if kind == b"smessage":
                    yield message
                elif kind == b"ssubscribe":
                    yield None
                elif kind == b"sunsubscribe":
                    raise ConnectionError("the channel has moved to another node")
                if time.monotonic() > checked + _PING_EVERY:
                    await self._require_master(server)
                    checked = time.monotonic()
        finally:
            await connection.disconnect(nowait=True)
            await server.connection_pool.release(connection)

    async def _require_master(self, server: Any) -> None:
        """Raises if the server has been demoted to a replica.

        Only a cluster needs this check, since Sentinel disconnects the clients of a demoted master.
        """

    async def close(self) -> None:
        await self.client.aclose()
        if self._sentinels:
            await self._sentinels.aclose()


class ClusterConnection(Connection):
    """A connection to a cluster.

    Commands that must share one connection, such as a write and its WAIT, go through a plain client
    of the node that holds their key.
    """

    def __init__(self, address: Address, replica_acks: int = 0) -> None:
        super().__init__(clients.cluster_client(address), replica_acks)
        self.address = address
        self._nodes: dict[Host, Any] = {}

    async def _call(self, *command: Any) -> Any:
        return await self.client.execute_command(*command)

    async def wait_for_entries(self, stream: str, after: str, count: int, block: int) -> Any:
        return await self.client.xread({stream: after}, count, block)

    def _node(self, host: str, port: int) -> Any:
        if (host, port) not in self._nodes:
            self._nodes[host, port] = clients.server_client(self.address, (host, port))
        return self._nodes[host, port]

    def _last_known_master(self, key: str) -> Any:
        node = self.client.get_node_from_key(key)
        return self._node(node.host, node.port)

    async def _master_of(self, key: str) -> Any:
        # The client follows the redirections of this read, and so learns where the slot is now.
        await self.client.exists(key)
        return self._last_known_master(key)

    async def masters(self) -> dict[str, Any]:
        nodes = sorted(self.client.get_primaries(), key=lambda node: node.name)
        return {f"Redis at {node.name}": self._node(node.host, node.port) for node in nodes}

    async def _replicate(self, key: str, command: Sequence[Any]) -> Any:
        """Follows redirections. A redirected command has not run, so it is safe to send again."""
        pipeline = self._last_known_master(key).pipeline(transaction=False)
        for _ in range(_REDIRECTIONS):
            try:
                return await self._replicate_from(pipeline, command)
            except (errors.ConnectionError, errors.TimeoutError):
                # Make the cluster client meet the failure too, so that it looks for the new master.
                await self._master_of(key)
                raise
            except (errors.MovedError, errors.TryAgainError):
                await asyncio.sleep(_MIGRATION_PAUSE)
                pipeline = (await self._master_of(key)).pipeline(transaction=False)
            except errors.AskError as redirection:
                pipeline = self._node(*redirection.node_addr).pipeline(transaction=False)
                pipeline.execute_command("ASKING")
        raise errors.ClusterError(f"the slot of {key} is still on the move")

    async def publish(self, channel: str, message: bytes) -> int:
        if listeners := await super().publish(channel, message):
            return listeners
        # A demoted master passes a message on, but counts only its own listeners. So if the master
        # has changed, assume that the message was heard.
        asked = self._last_known_master(channel)
        return int(await self._master_of(channel) is not asked)

    async def _require_master(self, server: Any) -> None:
        if (await _hello(server))["role"] != "master":
            # Messages would still arrive here, but their publishers would count no listener.
            raise ConnectionError("the channel's node is no longer a master")

    async def close(self) -> None:
        for client in (self.client, *self._nodes.values()):
            await client.aclose()


async def connect(url: str, replica_acks: int = 0) -> Connection:
    """Connects, and checks that Redis answers. Raises `BadInput` if it cannot be used."""
    address, shown, tries = read_address(url), without_password(url), 0
    while True:
        try:
            return await _open(address, shown, replica_acks)
        except errors.BusyLoadingError:
            pass
        except (errors.AuthenticationError, errors.NoPermissionError) as error:
            raise BadInput(f"Redis at {shown} refuses this user or password: {error}") from None
        except TypeError as error:
            raise BadInput(f"bad option in the Redis URL {shown}: {error}") from None
        except OUTAGE as error:
            if (tries := tries + 1) == _START_TRIES or "Timeout" in type(error).__name__:
                raise Unreachable.at(url, error) from None
        await asyncio.sleep(0.2)


async def _open(address: Address, shown: str, replica_acks: int) -> Connection:
    if address.master:
        master, sentinels = clients.sentinel_clients(address)
        return await _checked(Connection(master, replica_acks, sentinels), address, shown)
    *others, last = address.hosts or (None,)
    for host in others:
        with suppress(*OUTAGE):
            server = Connection(clients.server_client(address, host), replica_acks)
            return await _checked(server, address, shown)
    server = Connection(clients.server_client(address, last), replica_acks)
    return await _checked(server, address, shown)


async def _checked(redis: Connection, address: Address, shown: str) -> Connection:
    """Checks the server's version and role. For a cluster node, returns a cluster connection."""
    redis.address = address
    try:
        await redis.client.ping()
        server = await _hello(redis.client)
        if int(server["version"].partition(".")[0]) < 7:
            raise BadInput(f"Redis 7 or later is needed; {shown} is {server['version']}")
        if server["mode"] == "sentinel":
            raise BadInput(f"{shown} is a sentinel; name its master with {SENTINEL_FORM}")
        if server["mode"] == "cluster":
            await redis.close()
            redis = ClusterConnection(address, redis.replica_acks)
            await redis.client.initialize()
        elif not address.master and len(address.hosts) > 1:
            raise BadInput(f"{shown} names several hosts, but they are not a cluster")
        elif not address.master and server["role"] != "master":
            raise BadInput(f"{shown} is a replica; name its master")
    except BaseException:
        await redis.close()
        raise
    return redis
