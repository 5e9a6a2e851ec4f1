"""`rebuild`."""

import asyncio
import json as json_module
import sys
import time

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from turnstream.engine.errors import BadInput
from turnstream.eventlog.connection import OUTAGE, connect, without_password
from turnstream.notifications.inboxes import Inboxes
from turnstream.projections.lists import Lists
from turnstream.runtime import logging, projection
from turnstream.runtime.history import History
from turnstream.runtime.settings import Settings
from turnstream.runtime.storage import open_logs
from turnstream.scoring.scores import Scores


def rebuild(
    *, redis: str, archive: str | None = None, skip_damaged: bool = False, json: bool = False
) -> int:
    """Rebuild the lists, ratings and inboxes from the logs, while games go on.

    Parameters
    ----------
    redis
        The URL of the system's Redis.
    archive
        Where finished tables are, if the services are given --archive.
    skip_damaged
        Leave out tables whose logs cannot be read, instead of changing nothing.
    json
        Print the outcome as JSON.
    """
    logging.configure("rebuild", "warning")
    try:
        history, seconds = asyncio.run(_rebuild(redis, archive, skip_damaged))
    except OUTAGE as error:
        raise BadInput(f"Redis at {without_password(redis)} failed: {error}") from None
    speed = round(history.moves / seconds)
    switched = skip_damaged or not history.damaged
    if json:
        outcome = {
            "rebuilt": switched,
            "tables": history.tables,
            "moves": history.moves,
            "seconds": round(seconds, 3),
            "tables_per_second": round(history.tables / seconds),
            "moves_per_second": speed,
            "damaged": history.damaged,
        }
        print(json_module.dumps(outcome))
    elif switched:
        print(
            f"Rebuilt from {history.tables:,} tables and {history.moves:,} moves in {seconds:.2f} s"
            f" ({history.tables / seconds:,.0f} tables and {speed:,} moves a second)."
        )
    for table_id, cause in history.damaged.items():
        print(f"turnstream: table {table_id}: {cause}", file=sys.stderr)
    if not switched:
        advice = "check --archive, or leave these tables out with --skip-damaged"
        print(f"turnstream: nothing was changed; {advice}", file=sys.stderr)
    return 0 if switched else 1


async def _rebuild(url: str, archive: str | None, skip_damaged: bool) -> tuple[History, float]:
    redis = await connect(url)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    )
    try:
        with bar:
            logs = open_logs(redis, Settings(redis=url, archive=archive))
            task = bar.add_task("Reading logs", total=await History(redis, logs).size())
            started = time.perf_counter()
            history = await projection.rebuild(
                [kind(redis, logs) for kind in (Lists, Scores, Inboxes)],
                skip_damaged,
                lambda so_far: bar.update(task, completed=so_far.tables),
            )
        return history, time.perf_counter() - started
    finally:
        await redis.close()
