"""Which system an operator's command is for."""

import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeAlias, TypeVar

from cyclopts import Parameter
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from turnstream.cli.connected import run_with_redis
from turnstream.cli.embedded.server import require_room, url_in
from turnstream.engine.errors import BadInput
from turnstream.eventlog.logs import Logs
from turnstream.runtime import logging, paths
from turnstream.runtime.dispatcher import Dispatcher
from turnstream.runtime.paths import open_logs
from turnstream.runtime.settings import ServerSettings
from turnstream.store import keys
from turnstream.store.connection import Connection, Unreachable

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

    def settings(self) -> ServerSettings:
        return ServerSettings(redis=self.redis or url_in(self.directory), archive=self.archive)


Where: TypeAlias = Annotated[Target | None, Parameter(name="*")]
Flag: TypeAlias = Annotated[bool, Parameter(negative=())]


class System:
    def __init__(self, settings: ServerSettings, redis: Connection) -> None:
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


def progress_bar() -> Progress:
    """On standard error, if that is a terminal."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden = not sys.stderr.isatty()
    return Progress(*columns, console=Console(stderr=True), transient=True, disable=hidden)


def operate(target: Target | None, job: Callable[[System], Awaitable[T]]) -> T:
    settings = (target or Target()).settings()
    assert settings.redis
    logging.configure("operator", "error")

    async def run(redis: Connection) -> T:
        return await job(System(await paths.locate(redis, settings), redis))

    try:
        return run_with_redis(settings.redis, run)
    except Unreachable:
        if not (target and target.redis):
            require_room((target or Target()).directory)  # A full disk is the likeliest cause.
        raise
