"""Deciding a batch of commands. No I/O: tables and time arrive as arguments."""

import traceback

import structlog

from turnstream.contracts.commands import CreateTable, MakeMove
from turnstream.contracts.envelopes import Batch, DeadLetter, Moved, Outcome
from turnstream.contracts.errors import Rejected
from turnstream.eventlog.append import Appends
from turnstream.runtime import metrics
from turnstream.runtime.dispatcher import NO_TABLE
from turnstream.store.messaging import encode
from turnstream.writer.cache import TableCache
from turnstream.writer.watchdog import FAULT, WATCHDOG
from turnstream.writer.work import STOPPED, Call, Decider, Work

log = structlog.get_logger()


def decide_batch(decider: Decider, cache: TableCache, calls: list[Call], work: Work) -> None:
    for call in calls:
        try:
            with WATCHDOG:
                outcome = _decide(decider, cache, call, work)
        except Rejected as refusal:
            outcome = refusal.problem
        except FAULT as error:
            outcome = STOPPED
            stop_table(decider, cache, call, work.appends, error)
        if outcome is not None:
            work.answers.append((call, outcome))


def _decide(decider: Decider, cache: TableCache, call: Call, work: Work) -> Outcome | None:
    request = call.request
    table_id, command = request.table_id, request.command
    live = cache.tables.get(table_id)
    if live is None:
        if table_id in cache.unreadable:
            return STOPPED
        if not isinstance(command, CreateTable):
            return NO_TABLE
        outcome = decider.decide(None, call, work)
        cache.put(table_id, work.created.pop(table_id))
        return outcome
    if not isinstance(command, decider.any_table):
        if (owner := live.table.owner) != decider.name:
            return Moved(owner)
        if request.player_id:
            is_move = isinstance(command, MakeMove)
            if (answer := live.first_answer(request.player_id, request.key, is_move)) is not None:
                return answer
    return decider.decide(live, call, work)


def stop_table(
    decider: Decider, cache: TableCache, call: Call, appends: Appends, error: BaseException
) -> None:
    """Stops the table on which a command has failed, and makes the command a dead letter.

    The command is not retried: rules are pure, so a second try would fail too.
    """
    request = call.request
    reason = "".join(traceback.format_exception(error, limit=-4)).strip()
    log.error(
        "a command has stopped its table",
        table_id=request.table_id,
        correlation_id=request.correlation_id,
        exc_info=error,
    )
    metrics.FAULTS.labels(decider.name).inc()
    reason = reason.encode(errors="replace").decode()
    letter = DeadLetter(decider.name, request.table_id, reason, encode(Batch(None, [request])))
    appends.dead_letters.append(letter)
    if live := cache.tables.get(request.table_id):
        live.stopped = True
        appends.faults[request.table_id] = reason
        appends.stopped.append(live.table)
