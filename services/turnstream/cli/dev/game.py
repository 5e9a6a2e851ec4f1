"""The process that loads the game, replays into a fresh table, and then is the game's service."""

import io
import signal
import sys
from functools import partial
from multiprocessing.connection import Connection as Pipe
from typing import NamedTuple, TypeAlias

import structlog
from structlog.typing import EventDict

from turnstream.cli.dev.folder import load
from turnstream.cli.dev.replay import BadFlag, Rerun
from turnstream.cli.dev.script import Context, MoveScript
from turnstream.cli.dev.status import LoadStatus
from turnstream.cli.dev.tracebacks import explain
from turnstream.contracts import commands as c
from turnstream.contracts import entries as e
from turnstream.contracts.envelopes import Batch, Request
from turnstream.contracts.people import Notes, NotesChange
from turnstream.contracts.services import SESSIONS
from turnstream.engine.table import Stamp, Table
from turnstream.eventlog import catalog
from turnstream.eventlog.append import Appends, append
from turnstream.host.announcing import assets_of, info_of
from turnstream.host.service import host
from turnstream.players import notes
from turnstream.runtime.clock import now_ms
from turnstream.runtime.service import Main, Service
from turnstream.store import keys, leases
from turnstream.writer.watchdog import FAULT, WATCHDOG

PARTITION = 0
_LOAD_SECONDS = 30
# Every such process has this name, so that each takes over the last one's lease with no wait.
_WORKER = "dev-0-game"
_SEAT_NAMES = "Ada Bo Cy Di Eva Fay Gil Hal Ida Jo Kim Leo Max Ned Oda Pia"


class ErrorInPlay(NamedTuple):
    table_id: str | None
    text: str


Report: TypeAlias = LoadStatus | BadFlag | ErrorInPlay


def prepare(context: Context, script: MoveScript, table_id: str, reports: Pipe) -> Main | None:
    """Returns the game's service, or None if the game does not load.

    `reports` gets a `LoadStatus` or a `BadFlag`, and then each `ErrorInPlay`.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # The rules may print, even into a pipe.
    try:
        signal.signal(signal.SIGALRM, _too_slow)
        signal.alarm(_LOAD_SECONDS)
        rules = load(context.folder)
        assets = assets_of(rules)
        info, replay = info_of(rules, list(assets)), Rerun(rules, context, script, table_id)
        WATCHDOG.start()
        status = replay.run()
    except BadFlag as error:
        reports.send(error)
        return None
    except FAULT as error:
        reports.send(LoadStatus(kept=len(script.steps), fault=explain(error, context.folder)))
        return None
    finally:
        WATCHDOG.stop()

    async def main(service: Service) -> None:
        service.process = _WORKER
        _report_errors(context, reports)
        await leases.heartbeat(service.redis, info.service, _WORKER, 1)
        # An announcement only adds, so first forget other versions and the files that are gone.
        await service.redis.client.delete(keys.RULESETS, keys.assets(info.service))
        await catalog.announce(service.redis, info, assets)
        await _replace_tables(service, info.service, replay)
        written = _with_seat_names(script.notes, replay.table.header.seats)
        await notes.write(service.redis, context.author, table_id, written)
        reports.send(status)
        await host(service, [rules], partial(load, context.folder))

    return main


def _too_slow(*_: object) -> None:
    raise TimeoutError(f"the game did not load within {_LOAD_SECONDS} seconds")


def _with_seat_names(written: Notes, seats: int) -> NotesChange:
    """One player has every seat, so without names they would differ only by their numbers."""
    given = dict(enumerate(written.seat_names))
    usual = _SEAT_NAMES.split()[:seats]
    return NotesChange(written.text, [given.get(seat) or name for seat, name in enumerate(usual)])


def _report_errors(context: Context, reports: Pipe) -> None:
    """The service logs every error of the rules, whether in a move, a view or a bot's search."""

    def report(_logger: object, _level: str, event: EventDict) -> EventDict:
        if found := event.get("exc_info"):
            error = found if isinstance(found, BaseException) else sys.exception()
            assert error
            reports.send(ErrorInPlay(event.get("table_id"), explain(error, context.folder)))
            raise structlog.DropEvent
        return event

    structlog.configure(processors=[report, *structlog.get_config()["processors"]])


async def _replace_tables(service: Service, name: str, replay: Rerun) -> None:
    """Stores the new table, and abandons those that were played by earlier rules."""
    appends = Appends()
    async for table_id, head in service.logs.all_heads(PARTITION):
        if not head.sealed and head.owner != SESSIONS:
            log = await service.logs.read(table_id)
            assert log
            table = Table.from_log(log)
            stamp = Stamp(e.HOST, "reloaded", now_ms())
            appends.add(table, table.write(stamp, e.TableAbandoned("operator")))
    for record in replay.records:
        appends.add(replay.table, record)
    for table_id, (table, _) in appends.records.items():
        if table.sealed:
            seal = Request(0, table_id, None, "seal", "seal", c.SealLog())
            appends.forwards.append((SESSIONS, Batch(None, [seal])))
    lease = await leases.acquire(service.redis, PARTITION, name, _WORKER)
    assert lease
    position = await leases.position(service.redis, PARTITION, name)
    await append(service.redis, lease, appends, position)
