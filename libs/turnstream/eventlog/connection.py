"""The connection to Redis."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Sequence
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import BusyLoadingError, NoScriptError, RedisClusterException, RedisError

from turnstream.engine.errors import BadInput

OUTAGE = (RedisError, RedisClusterException, OSError)
"""What any call raises when Redis is down, full, failing over or out of reach."""

TIMEOUT = 4.0
_PING_EVERY = 2.0
_START_TRIES = 10


class Script:
    """A Lua script, which Redis runs atomically."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


class Connection:
    def __init__(self, client: Any, replica_acks: int = 0) -> None:
        self.client = client
        self.replica_acks = replica_acks

    async def run(self, script: Script, keys: Sequence[str], args: Sequence[Any] = ()) -> Any:
        try:
            return await self.client.evalsha(script.sha, len(keys), *keys, *args)
        except NoScriptError:
            return await self.client.eval(script.source, len(keys), *keys, *args)

    def pipeline(self) -> Any:
        """Commands sent together, with no transaction around them."""
        return self.client.pipeline(transaction=False)

    async def publish(self, channel: str, message: bytes) -> int:
        """Returns how many listeners there were."""
        return int(await self.client.spublish(channel, message))

    async def listen(self, channel: str) -> AsyncIterator[bytes | None]:
        """None once subscribed, then each message. Raises when messages may have been lost."""
        async with self.client.pubsub() as pubsub:
            await pubsub.ssubscribe(channel)
            pinged = False
            while True:
                message = await pubsub.get_message(timeout=_PING_EVERY)
                if message is None:
                    if pinged:
                        raise ConnectionError("Redis has stopped answering")
                    await pubsub.ping()
                elif message["type"] == "smessage":
                    yield message["data"]
                elif message["type"] == "ssubscribe":
                    yield None
                elif message["type"] == "sunsubscribe":
                    raise ConnectionError("the channel has moved to another node")
                pinged = message is None

    async def close(self) -> None:
        await self.client.aclose()


def without_password(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


async def connect(url: str, replica_acks: int = 0) -> Connection:
    """A connection that has answered once. Raises `BadInput` if Redis cannot be used."""
    try:
        pool = BlockingConnectionPool.from_url(
            url,
            protocol=2,
            max_connections=2048,
            socket_timeout=TIMEOUT,
            socket_connect_timeout=TIMEOUT,
            # A write whose outcome is unknown must never be repeated behind our back.
            retry=Retry(NoBackoff(), 0),
        )
    except ValueError as error:
        raise BadInput(f"bad Redis URL: {error}") from None
    client = Redis.from_pool(pool)
    tries = 0
    while True:
        try:
            version = str((await client.info("server"))["redis_version"])
            await client.ping()
            break
        except BusyLoadingError:
            pass
        except OUTAGE as error:
            if (tries := tries + 1) == _START_TRIES or "Timeout" in type(error).__name__:
                await client.aclose()
                raise BadInput(f"cannot reach Redis at {without_password(url)}: {error}") from None
        await asyncio.sleep(0.2)
    if int(version.partition(".")[0]) < 7:
        await client.aclose()
        raise BadInput(f"Redis 7 or later is needed; {without_password(url)} is {version}")
    return Connection(client, replica_acks)
