"""Tells sockets of renames and erasures among the people at the tables that they watch.

Only a table's log knows everyone who has sat there. Logs are read when a name has changed, and
each record only once while its table stays watched. Changes are handled in rounds with a pause
between, so that many renames cost a gateway little more than one.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import structlog

from turnstream.contracts.envelopes import NameChanged
from turnstream.contracts.frames import RenamedFrame
from turnstream.contracts.log import Record
from turnstream.eventlog.archive import ArchiveUnavailable
from turnstream.eventlog.logs import Logs
from turnstream.eventlog.topics import UNREADABLE
from turnstream.gateway.watching import SocketClient, Watching, to_json
from turnstream.players.records import Players
from turnstream.runtime.tasks import retry_through_outages, together
from turnstream.store import keys
from turnstream.store.connection import OUTAGE, describe

log = structlog.get_logger()

_PAUSE_SECONDS = 0.5
_HEADS_AT_ONCE = 200
_LOGS_AT_ONCE = 8


@dataclass(slots=True)
class _TablePeople:
    """A table's organiser and all who have sat at it, as of a version of its log."""

    version: int = 0
    player_ids: set[str] = field(default_factory=set)


def _people_in(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        for fact in record.facts:
            if fact.type == "TableOpened":
                yield record.actor
            elif fact.type == "SeatTaken" and fact.data.get("player_id"):
                yield fact.data["player_id"]


class Renames:
    def __init__(self, watching: Watching, logs: Logs, players: Players) -> None:
        self._watching = watching
        self._logs = logs
        self._players = players
        self._people: dict[str, _TablePeople] = {}
        self._pending: dict[str, set[str]] = {}
        """For each player whose name has changed, the watched tables at which they have chatted."""
        self._wake = asyncio.Event()
        watching.on_name_changed = self._take

    async def run(self) -> None:
        while True:
            await self._wake.wait()
            self._wake.clear()
            await retry_through_outages(self._handle_pending, _PAUSE_SECONDS)
            await asyncio.sleep(_PAUSE_SECONDS)

    def _listeners(self) -> list[SocketClient]:
        return [client for client in self._watching.clients if client.wants_names]

    def _take(self, change: NameChanged) -> None:
        self._add(change.player_id, filter(self._watching.is_watched, change.chat_tables))
        self._wake.set()
        if change.erased:
            # The player's own sockets are about to be closed, so they cannot wait for the round.
            for client in self._listeners():
                if client.player_id == change.player_id:
                    client.wire.send_text(to_json(RenamedFrame(change.player_id, None)))

    def _add(self, player_id: str, chat_tables: Iterable[str]) -> None:
        self._pending.setdefault(player_id, set()).update(chat_tables)

    async def _handle_pending(self) -> None:
        changes, self._pending = self._pending, {}
        try:
            await self._read_people()
            names = await self._players.names(changes)
        except OUTAGE:
            for player_id, chat_tables in changes.items():
                self._add(player_id, chat_tables)
            raise
        frames = {one: to_json(RenamedFrame(one, names.get(one))) for one in changes}
        changed_at = self._by_table(changes)
        for client in self._listeners():
            concerned = {one for table in client.watches for one in changed_at.get(table, ())}
            if client.player_id in changes:
                concerned.add(client.player_id)
            for player_id in concerned:
                client.wire.send_text(frames[player_id])

    def _by_table(self, changes: dict[str, set[str]]) -> dict[str, set[str]]:
        """For each watched table, those of its people whose names have changed."""
        found = defaultdict[str, set[str]](set)
        for table_id, people in self._people.items():
            found[table_id] = {one for one in people.player_ids if one in changes}
        for player_id, chat_tables in changes.items():
            for table_id in chat_tables:
                found[table_id].add(player_id)
        return found

    async def _read_people(self) -> None:
        """Brings `_people` up to date for the tables that listeners watch, and drops the rest."""
        watched = {table_id for client in self._listeners() for table_id in client.watches}
        table_ids = list(filter(keys.is_table_id, watched))
        self._people = {one: self._people.get(one) or _TablePeople() for one in table_ids}
        behind: list[str] = []
        for start in range(0, len(table_ids), _HEADS_AT_ONCE):
            heads = await self._logs.heads(table_ids[start : start + _HEADS_AT_ONCE])
            behind += (
                one for one, head in heads.items() if head.version > self._people[one].version
            )
        for start in range(0, len(behind), _LOGS_AT_ONCE):
            await together(*map(self._read_log, behind[start : start + _LOGS_AT_ONCE]))

    async def _read_log(self, table_id: str) -> None:
        people = self._people[table_id]
        try:
            (records,) = await self._logs.records_after([(table_id, people.version)])
        except (ArchiveUnavailable, *UNREADABLE) as error:
            log.warning("a rename passes a table by", table_id=table_id, error=describe(error))
            return
        if records:
            people.player_ids.update(_people_in(records))
            people.version = records[-1].version
