"""The live tables of one partition: a bounded cache over their logs."""

import time
from collections import OrderedDict
from collections.abc import Iterable

import structlog

from turnstream.contracts.log import StandingOrders
from turnstream.engine.table import Table
from turnstream.eventlog.logs import Logs, StreamEntries, decode_log
from turnstream.writer.live import LiveTable
from turnstream.writer.watchdog import FAULT
from turnstream.writer.work import Decider

log = structlog.get_logger()

IDLE_SECONDS = 900
_LOADED_AT_ONCE = 32


class TableCache:
    def __init__(self, logs: Logs, decider: Decider, capacity: int) -> None:
        self._logs = logs
        self._decider = decider
        self._capacity = capacity
        self.tables: OrderedDict[str, LiveTable] = OrderedDict()
        self.unreadable: set[str] = set()
        """The tables of the last `load` whose stored log is damaged."""

    async def load(self, table_ids: Iterable[str]) -> set[str]:
        """Loads the tables that exist. Returns those that have to wait for the archive."""
        now, tables, missing, in_archive = time.monotonic(), self.tables, [], set()
        self.unreadable.clear()
        for table_id in table_ids:
            if live := tables.get(table_id):
                live.used_at = now
                tables.move_to_end(table_id)
            else:
                missing.append(table_id)
        # Load a few at a time, so that a worker with a long backlog can still renew its leases.
        for start in range(0, len(missing), _LOADED_AT_ONCE):
            portion = missing[start : start + _LOADED_AT_ONCE]
            stored = await self._logs.at_hand([(table_id, None) for table_id in portion])
            faults = await self._logs.faults(portion) if any(stored) else {}
            orders = await self._logs.standing_orders(portion) if any(stored) else {}
            for table_id, entries in zip(portion, stored, strict=True):
                if entries is None:
                    in_archive.add(table_id)
                elif entries and (live := self._open(table_id, entries, orders.get(table_id))):
                    live.stopped |= table_id in faults
                    self.put(table_id, live)
        return in_archive

    def _open(
        self, table_id: str, entries: StreamEntries, orders: StandingOrders | None
    ) -> LiveTable | None:
        try:
            stored = decode_log(entries)
            stored.orders = orders
            try:
                live = self._decider.open(stored)
            except FAULT:
                log.exception("the rules fail on this table's own log", table_id=table_id)
                live = LiveTable(Table.from_log(stored))
                live.stopped = True
            for record in stored.records:
                live.remember(record)
        except Exception:
            log.exception("the stored log is damaged", table_id=table_id)
            self.unreadable.add(table_id)
            return None
        live.has_seal = stored.seal is not None
        return live

    def put(self, table_id: str, live: LiveTable) -> None:
        live.used_at = time.monotonic()
        self.tables[table_id] = live

    def drop(self, table_ids: Iterable[str]) -> None:
        for table_id in table_ids:
            self.tables.pop(table_id, None)

    def drop_foreign(self, table_ids: Iterable[str]) -> None:
        """Drops those that another service writes, since their copy here would go stale."""
        for table_id in table_ids:
            live = self.tables.get(table_id)
            if live and live.table.owner != self._decider.name:
                del self.tables[table_id]

    def trim(self) -> None:
        """Evicts idle and surplus tables. Call it only between batches, when all is appended."""
        tables, stale = self.tables, time.monotonic() - IDLE_SECONDS
        while tables and (
            len(tables) > self._capacity or next(iter(tables.values())).used_at < stale
        ):
            tables.popitem(last=False)
