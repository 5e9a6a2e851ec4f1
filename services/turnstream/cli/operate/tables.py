"""`table`: following a table, and rescuing one that a faulty rule has stopped."""

import asyncio
import sys
from datetime import UTC, datetime

import msgspec
from cyclopts import App

from turnstream.cli.operate.target import Flag, System, Where, operate
from turnstream.contracts.commands import Abandon, Restart, Upgrade
from turnstream.contracts.log import Record
from turnstream.contracts.services import SESSIONS
from turnstream.engine.errors import BadInput
from turnstream.engine.export import entries_of, to_jsonl
from turnstream.eventlog.scan import DAMAGED

app = App(name="table", help="Follow, export, upgrade, restart or end one table.")

_POLL_SECONDS = 0.2


@app.command
def follow(
    table: str, /, *, reveal: Flag = False, json: Flag = False, target: Where = None
) -> None:
    """Print a table's entries with their correlation ids, as they come, until it ends.

    Parameters
    ----------
    reveal
        Also print each entry's data, hidden cards included.
    json
        Print one JSON object per line.
    """

    async def job(system: System) -> None:
        await system.require_table(table)
        version = 0
        while head := await system.logs.head(table):
            if head.version > version:
                (records,) = await system.logs.records_after([(table, version)])
                for record in records:
                    _print_record(record, reveal, json)
                    version = record.version
            if head.sealed:
                return
            await asyncio.sleep(_POLL_SECONDS)

    operate(target, job)


def _print_record(record: Record, reveal: bool, json: bool) -> None:
    for entry in entries_of(record):
        if json:
            line = {**msgspec.structs.asdict(entry), "correlation_id": record.correlation_id}
            if not reveal:
                del line["data"]
            text = msgspec.json.encode(line).decode()
        else:
            time = datetime.fromtimestamp(entry.at / 1000, UTC).strftime("%H:%M:%S.%f")[:-3]
            text = (
                f"{entry.version:5} {time} {record.correlation_id:16} {entry.actor:17} {entry.type}"
            )
            text += f" {entry.data!r}" if reveal else ""
        print(text, flush=True)


@app.command
def export(table: str, /, *, target: Where = None) -> None:
    """Print a table's log so far. It holds the secret, and so every hidden card."""

    async def job(system: System) -> bytes:
        await system.require_table(table)
        try:
            log = await system.logs.read(table)
        except DAMAGED as error:
            raise BadInput(f"the log of {table} is damaged: {error}") from None
        if log is None:
            raise BadInput(f"the log of {table} is missing")
        return to_jsonl(log)

    sys.stdout.buffer.write(operate(target, job))


@app.command
def upgrade(table: str, /, *, to: int, target: Where = None) -> None:
    """Move a running game to another version of its rules, if its log replays identically there.

    Parameters
    ----------
    to
        The version. Its service must be running.
    """

    async def job(system: System) -> None:
        await system.require_table(table)
        info = await system.logs.info(table)
        assert info
        async with system.dispatcher() as dispatcher:
            await dispatcher.ask(table, Upgrade(), service=f"{info.ruleset}@{to}")
        print(f"{table} now runs under {info.ruleset}@{to}.")

    operate(target, job)


@app.command
def restart(table: str, /, *, target: Where = None) -> None:
    """Let a stopped table take moves again, under the same rules."""

    async def job(system: System) -> None:
        async with system.dispatcher() as dispatcher:
            await dispatcher.ask(table, Restart())
        print(f"{table} takes moves again.")

    operate(target, job)


@app.command
def end(table: str, /, *, target: Where = None) -> None:
    """End a table as abandoned, with no result and no rating. Its ruleset need not be running."""

    async def job(system: System) -> None:
        await system.require_table(table)
        async with system.dispatcher() as dispatcher:
            await dispatcher.ask(table, Abandon("operator"), service=SESSIONS)
        print(f"{table} is abandoned, and its log sealed.")

    operate(target, job)
