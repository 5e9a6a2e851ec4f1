"""Running one job of a command against Redis."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from turnstream.contracts.errors import Rejected
from turnstream.engine.errors import BadInput
from turnstream.store.connection import OUTAGE, Connection, connect, without_password

T = TypeVar("T")


def run_with_redis(url: str, job: Callable[[Connection], Awaitable[T]]) -> T:
    """Connects to Redis and runs the job. Refusals and outages are raised as `BadInput`."""

    async def run() -> T:
        redis = await connect(url)
        try:
            return await job(redis)
        except Rejected as refusal:
            raise BadInput(str(refusal)) from None
        except BrokenPipeError:
            raise  # This comes from our own stdout, since the Redis client wraps its socket errors.
        except OUTAGE as error:
            raise BadInput(f"Redis at {without_password(url)} failed: {error}") from None
        finally:
            await redis.close()

    return asyncio.run(run())
