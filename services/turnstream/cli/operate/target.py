"""Which system an operator's command is for."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeAlias, TypeVar

from cyclopts import Parameter

from turnstream.contracts.errors import Rejected
from turnstream.engine.errors import BadInput
from turnstream.eventlog import keys
from turnstream.eventlog.connection import OUTAGE, Connection, connect, without_password
from turnstream.eventlog.logs import Logs
from turnstream.runtime import embedded, logging, paths
from turnstream.runtime.dispatcher import Dispatcher
from turnstream.runtime.settings import Settings
from turnstream.runtime.storage import open_logs

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Target:
    redis: Annotated[str | None, Parameter(env_var="TURNSTREAM_REDIS")] = None
    """The URL of the system's Redis. Without it, the private one of a running `up`."""
    data: Annotated[Path | None, Parameter(env_var="TURNSTREAM_DATA")] = None
    """The data directory of that `up`."""
    archive: Annotated[str | None, Parameter(env_var="TURNSTREAM_ARCHIVE")] = None
    """The system's archive, if it was given one."""

    @property
    def directory(self) -> Path:
        return (self.data or paths.default_data()).expanduser().resolve()

    def settings(self) -> Settings:
        return Settings(redis=self.redis or embedded.url_in(self.directory), archive=self.archive)


Where: TypeAlias = Annotated[Target | None, Parameter(name="*")]
Flag: TypeAlias = Annotated[bool, Parameter(negative=())]


class System:
    def __init__(self, settings: Settings, redis: Connection) -> None:
        self.settings = settings
        self.redis = redis
        self.logs: Logs = open_logs(redis, settings)

    @asynccontextmanager
    async def dispatcher(self) -> AsyncIterator[Dispatcher]:
        async with Dispatcher(self.redis).running() as dispatcher:
            yield dispatcher

    async def require_table(self, table_id: str) -> None:
        if not (keys.is_table_id(table_id) and await self.logs.head(table_id)):
            raise BadInput(f"there is no table {table_id[:40]!r}")


def operate(target: Target | None, job: Callable[[System], Awaitable[T]]) -> T:
    """Runs a job against a system. Refusals and outages become `BadInput`."""
    settings = (target or Target()).settings()
    assert settings.redis
    url = settings.redis
    logging.configure("operator", "error")

    async def run() -> T:
        redis = await connect(url)
        try:
            return await job(System(settings, redis))
        except Rejected as refusal:
            raise BadInput(str(refusal)) from None
        except BrokenPipeError:
            raise
        except OUTAGE as error:
            raise BadInput(f"Redis at {without_password(url)} failed: {error}") from None
        finally:
            await redis.close()

    return asyncio.run(run())
