"""`turnstream rebuild`: builds the read models again from the logs."""

import json as json_module
import sys
import time

from turnstream.cli.operate.target import Flag, System, Where, operate, progress_bar
from turnstream.contracts.services import READ_MODELS
from turnstream.readmodels import projection
from turnstream.readmodels.keeper import projection_of
from turnstream.runtime.history import History


def rebuild(*, skip_damaged: Flag = False, json: Flag = False, target: Where = None) -> int:
    """Rebuild the lists, ratings and inboxes from the logs, while games go on.

    Parameters
    ----------
    skip_damaged
        Leave out tables whose logs cannot be read, instead of changing nothing.
    json
        Print the outcome as JSON.
    """
    history, seconds = operate(target, lambda system: _rebuild(system, skip_damaged))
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


async def _rebuild(system: System, skip_damaged: bool) -> tuple[History, float]:
    redis, logs = system.redis, system.logs
    with progress_bar() as bar:
        task = bar.add_task("Reading logs", total=await History(redis, logs).size())
        started = time.perf_counter()
        history = await projection.rebuild(
            [projection_of(model, redis, logs) for model in READ_MODELS],
            skip_damaged,
            lambda so_far: bar.update(task, completed=so_far.tables),
        )
    return history, time.perf_counter() - started
