"""Writes a batch atomically: its records, their side effects, and the command stream's position."""

import time

from msgspec.structs import replace

from turnstream.contracts.envelopes import Batch, DeadLetter
from turnstream.contracts.log import Record, Seal, StandingOrders
from turnstream.contracts.services import BOTS
from turnstream.contracts.tables import BotTurn, TableInfo, Turn
from turnstream.engine.table import Table
from turnstream.eventlog import clocks, dead_letters
from turnstream.eventlog.logs import OPENING_ID
from turnstream.store import keys
from turnstream.store.commit import FIELD, Commit
from turnstream.store.connection import Connection
from turnstream.store.leases import Lease
from turnstream.store.messaging import encode

TURNS_KEPT_MS = 3_600_000
"""How long a turn stays in the stream of turns, so that it is bounded even if nothing reads it."""


class Appends:
    """What one batch adds to one partition."""

    def __init__(self) -> None:
        self.records: dict[str, tuple[Table, list[Record]]] = {}
        self.seals: dict[str, Seal] = {}
        self.forwards: list[tuple[str, Batch]] = []
        self.faults: dict[str, str | None] = {}
        """By table, the reason for stopping it, or None to let a stopped table go on."""
        self.recalled: list[Table] = []
        """Tables whose players and bots are to be called again, though no entry was added."""
        self.stopped: list[Table] = []
        """Tables that a fault has stopped. They go into the feed, so that players are told."""
        self.orders: dict[str, StandingOrders] = {}
        self.dead_letters: list[DeadLetter] = []
        self.moves = 0

    def add(self, table: Table, record: Record) -> None:
        """Adds a record, which must already have been applied to `table`."""
        self.moves += record.facts[0].type == "MoveMade"
        if added := self.records.get(table.header.table_id):
            added[1].append(record)
        else:
            self.records[table.header.table_id] = (table, [record])


def version_before(records: list[Record]) -> int:
    return records[0].version - len(records[0].facts)


async def append(redis: Connection, lease: Lease, appends: Appends, position: str) -> None:
    """Writes the whole batch, or raises `Fenced` or `Conflict` and writes nothing."""
    partition, commit = lease.partition, lease.commit()
    expected = {one: version_before(records) for one, (_, records) in appends.records.items()}
    commit.expect(keys.heads(partition), expected)
    heads: dict[str, bytes] = {}
    infos: list[TableInfo] = []
    for table_id, (table, records) in appends.records.items():
        log = keys.log(table_id)
        if expected[table_id] == 0:
            commit.append(log, encode((table.header.as_stored(), table.secret)), OPENING_ID)
            commit.append(keys.index(partition), table_id.encode())
        for record in records:
            commit.append(log, encode(record), f"{record.version}-0")
        heads[table_id] = encode(table.head())
        if table.info_version > expected[table_id]:
            infos.append(_info_to_store(table))
        if table.clocks:
            _set_due_time(commit, partition, table)
    commit.set_fields(keys.heads(partition), heads)
    if infos:
        commit.set_fields(keys.infos(partition), {info.table_id: encode(info) for info in infos})
        commit.append(keys.feed(partition), encode(infos))
    _announce_turns(commit, partition, appends)
    _add_side_effects(commit, partition, appends)
    if appends.moves:
        commit.add("INCRBY", keys.moves(partition), appends.moves)
    lease.commit_up_to(position, commit)
    await commit.run(redis)


async def pass_over(redis: Connection, lease: Lease, position: str) -> None:
    """Moves past a batch of queries, or raises `Fenced`. Answering them twice would do no harm."""
    commit = lease.commit()
    commit.keep_off_the_disk()
    lease.commit_up_to(position, commit)
    await commit.run(redis)


async def record_faults(redis: Connection, lease: Lease, appends: Appends) -> None:
    """Stores stopped tables and dead letters alone, with no record and no new position."""
    commit = lease.commit()
    _add_side_effects(commit, lease.partition, appends)
    await commit.run(redis)


def _info_to_store(table: Table) -> TableInfo:
    """The table's info with its settings as stored, which keeps fields from a later release."""
    return replace(table.info(), settings=table.header.as_stored()["settings"])


def _set_due_time(commit: Commit, partition: int, table: Table) -> None:
    times = list(clocks.deadlines_of(table, table.header.settings, table.waits, ()).values())
    if table.paused_until and not table.sealed:
        times.append(table.paused_until)
    if times:
        commit.add("ZADD", keys.due(partition), min(times), table.header.table_id)
    else:
        commit.add("ZREM", keys.due(partition), table.header.table_id)


def _announce_turns(commit: Commit, partition: int, appends: Appends) -> None:
    """Tells the notifications and the bots whose turn it has become."""
    turns, bot_turns = [], []
    called = [
        (table, version_before(records), records[-1].correlation_id)
        for table, records in appends.records.values()
    ]
    called += [(table, 0, "") for table in appends.recalled]
    for table, before, correlation_id in called:
        table_id = table.header.table_id
        for wait in table.waits:
            who = table.players[wait.seat]
            if bot := table.bot_for(wait):
                may_return = who.timed_out and not wait.overdue
                bot_turns.append(
                    BotTurn(table_id, wait.seat, wait.version, bot, correlation_id, may_return)
                )
            elif who.player_id and (wait.version > before or table.info_version > before):
                clock = table.header.settings.clock_seconds
                turns.append(Turn(table_id, wait.seat, who.player_id, wait.version, wait.at, clock))
    if turns:
        oldest = time.time_ns() // 1_000_000 - TURNS_KEPT_MS
        commit.add("XADD", keys.turns(partition), "MINID", "~", oldest, "*", FIELD, encode(turns))
    if bot_turns:
        commit.append(keys.commands(partition, BOTS), encode(bot_turns))


def _add_side_effects(commit: Commit, partition: int, appends: Appends) -> None:
    for table_id, seal in appends.seals.items():
        commit.append(keys.log(table_id), encode(seal), f"{seal.version}-1")
        commit.add("ZADD", keys.ended(partition), time.time_ns() // 1_000_000, table_id)
        commit.add("HDEL", keys.orders(partition), table_id)
    for table_id, orders in appends.orders.items():
        commit.add("HSET", keys.orders(partition), table_id, encode(orders))
    if appends.stopped:
        commit.append(keys.feed(partition), encode(list(map(_info_to_store, appends.stopped))))
    for service, batch in appends.forwards:
        commit.append(keys.commands(partition, service), encode(batch))
    for table_id, reason in appends.faults.items():
        if reason is None:
            commit.add("HDEL", keys.faults(partition), table_id)
        else:
            commit.add("HSET", keys.faults(partition), table_id, reason)
    for letter in appends.dead_letters:
        dead_letters.add(commit, partition, letter)
