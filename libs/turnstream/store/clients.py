"""redis-py's clients, set up as Turnstream needs them."""

import asyncio
from contextlib import suppress
from functools import cache, partial
from typing import Any

import hiredis
from redis.asyncio import BlockingConnectionPool, Redis, RedisCluster
from redis.asyncio.cluster import ClusterNode
from redis.asyncio.connection import Connection, SSLConnection
from redis.asyncio.retry import Retry
from redis.asyncio.sentinel import (
    MasterNotFoundError,
    Sentinel,
    SentinelManagedConnection,
    SentinelManagedSSLConnection,
)
from redis.backoff import NoBackoff
from redis.exceptions import RedisError
from redis.exceptions import TimeoutError as RedisTimeoutError

from turnstream.store.timeouts import ReusableTimeout
from turnstream.store.urls import Address, Host

TIMEOUT = 4.0
_SENTINEL_TIMEOUT = 1.0
_CONNECTING_AT_ONCE = 32
_COMMON: dict[str, Any] = {
    "protocol": 2,
    "max_connections": 2048,
    "socket_timeout": TIMEOUT,
    "socket_connect_timeout": TIMEOUT,
    # A write whose outcome is unknown must never be repeated behind our back.
    "retry": Retry(NoBackoff(), 0),
}


@cache
def _tuned(base: type) -> Any:
    """One of redis-py's connection classes, with three of its public methods overridden.

    The socket timeout is applied here. redis-py would set a timer for each sending and each reply,
    and before Python 3.12 its `asyncio.wait_for` swallows a cancellation which comes just as the
    sending ends. A worker would then keep a partition or ignore SIGTERM.
    """

    class Tuned(base):  # type: ignore[misc]
        def __init__(self, *, socket_timeout: float, **options: Any) -> None:
            super().__init__(socket_timeout=None, **options)
            error = partial(RedisTimeoutError, "Timeout on the socket")
            self._time_limit = ReusableTimeout(socket_timeout, error)

        def pack_command(self, *args: Any) -> list[bytes]:
            """redis-py would first convert each argument in Python, and a commit has thousands."""
            name, *rest = args
            try:
                return [hiredis.pack_command((*name.split(), *rest))]
            except TypeError:
                return list(super().pack_command(*args))

        async def send_packed_command(self, command: Any, check_health: bool = True) -> None:
            # These two send commands of their own, so they come before the time limit.
            if not self.is_connected:
                await self.connect_check_health(check_health=False)
            if check_health and self.health_check_interval:
                await self.check_health()
            with self._time_limit:
                await super().send_packed_command(command, False)

        async def read_response(self, **options: Any) -> Any:
            if options.get("timeout") is not None:
                return await super().read_response(**options)
            with self._time_limit:
                return await super().read_response(**options)

    return Tuned


class _Pool(BlockingConnectionPool):
    """Keeps a few idle connections in a plain list, since taking one from redis-py's pool costs
    about as much as a command does.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._idle: list[Any] = []
        self._connecting = asyncio.Semaphore(_CONNECTING_AT_ONCE)

    async def ensure_connection(self, connection: Any) -> None:
        """A server refuses new connections while too many are waiting for it to accept them."""
        try:
            async with asyncio.timeout(TIMEOUT), self._connecting:
                await super().ensure_connection(connection)
        except TimeoutError:
            raise RedisTimeoutError("Timeout connecting to server") from None

    async def get_connection(self, *_: Any, **__: Any) -> Any:
        while self._idle:
            connection = self._idle.pop()
            with suppress(RedisError, OSError):
                if connection.is_connected and not await connection.can_read():
                    return connection
            await super().release(connection)
        return await super().get_connection()  # type: ignore[no-untyped-call]

    async def release(self, connection: Any) -> None:
        # Keep at most 1% of the pool idle here, so that other tasks never wait for a connection.
        if len(self._idle) < self.max_connections // 100 and not connection.should_reconnect():
            self._idle.append(connection)
        else:
            await super().release(connection)


def read_hello(reply: list[Any]) -> dict[str, str]:
    pairs = zip(reply[::2], reply[1::2], strict=True)
    return {name.decode(): value.decode() for name, value in pairs if isinstance(value, bytes)}


async def _greet_as_master(connection: Any) -> None:
    """Just after a failover, a sentinel may still name the old master, which is a replica now.

    This is part of the handshake, since a subscriber's connection subscribes again right after it.
    """
    await connection.on_connect()
    await connection.send_command("HELLO")
    if read_hello(await connection.read_response())["role"] != "master":
        raise MasterNotFoundError("the sentinels name a server that is no master")


def _uses_tls(address: Address) -> bool:
    return address.options.get("connection_class") is SSLConnection


def server_client(address: Address, host: Host | None) -> Any:
    """For one server, or one node of a cluster."""
    options = {**_COMMON, **address.options}
    if host:
        options["host"], options["port"] = host
    options["connection_class"] = _tuned(options.get("connection_class", Connection))
    return Redis.from_pool(_Pool(**options))


def for_any_server(address: Address) -> Address:
    """Leaves out the options that are about a Unix socket or about the sentinels."""
    left_out = {"path", "sentinel_username", "sentinel_password"}
    if not _uses_tls(address):
        left_out.add("connection_class")
    return Address([], {k: v for k, v in address.options.items() if k not in left_out})


def cluster_client(address: Address) -> Any:
    options = {**_COMMON, **address.options}
    connection_class = _tuned(options.pop("connection_class", Connection))
    client = RedisCluster(
        startup_nodes=[ClusterNode(*host) for host in address.hosts],
        require_full_coverage=False,
        ssl=_uses_tls(address),
        **options,
    )
    client.connection_kwargs["connection_class"] = connection_class
    for node in client.startup_nodes:
        node.connection_class = connection_class
    return client


def sentinel_clients(address: Address) -> tuple[Any, Any]:
    """The client of whichever server is the master, and that of the sentinels."""
    assert address.master
    options, tls = {**_COMMON, **address.options}, _uses_tls(address)
    for_sentinels = {
        **{name: value for name, value in options.items() if name.startswith("ssl_")},
        "ssl": tls,
        "protocol": 2,
        "username": options.pop("sentinel_username", None),
        "password": options.pop("sentinel_password", None),
        "socket_timeout": _SENTINEL_TIMEOUT,
        "socket_connect_timeout": _SENTINEL_TIMEOUT,
        "max_connections": _COMMON["max_connections"],
    }
    managed = SentinelManagedSSLConnection if tls else SentinelManagedConnection
    options |= {"connection_class": _tuned(managed), "redis_connect_func": _greet_as_master}
    sentinels = Sentinel(address.hosts, sentinel_kwargs=for_sentinels)
    return sentinels.master_for(address.master, **options), sentinels
