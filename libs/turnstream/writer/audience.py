"""Who watches a partition's tables, and the frames that they are sent."""

from collections import defaultdict

import msgspec

from turnstream.contracts.envelopes import Delivery, Outcome, Push
from turnstream.contracts.log import Record
from turnstream.contracts.views import Update, VisibleEvent
from turnstream.eventlog.append import version_before
from turnstream.writer.live import LiveTable
from turnstream.writer.work import Call, Decider

to_json = msgspec.json.Encoder().encode
_NULL = msgspec.Raw(b"null")

Watcher = tuple[str, str | None]
"""A gateway, and a player there; None stands for all its sockets that are not signed in."""


class ReplyOutbox(defaultdict[str, Delivery]):
    """What a batch has to send, as one delivery for each process."""

    def __init__(self) -> None:
        super().__init__(Delivery)

    def answer(self, call: Call, outcome: Outcome) -> None:
        if call.reply_to:
            self[call.reply_to].answers.append((call.request.id, outcome))


def update_frames(
    decider: Decider, live: LiveTable, events_by_seat: dict[int | None, list[VisibleEvent]]
) -> dict[int | None, bytes]:
    table, frames = live.table, {}
    table_id, receipt = table.header.table_id, table.hash.hex()
    state, encoded = None, _NULL
    for seat, events in events_by_seat.items():
        view = decider.view(live, seat)
        # In a game with nothing hidden, all seats get the one state.
        if view.state is not state:
            state, encoded = view.state, msgspec.Raw(to_json(view.state))
        view.state = encoded
        frames[seat] = to_json(Update(table_id, table.version, receipt, events, view))
    return frames


class Audience:
    """Each table's watchers, in memory only: gateways register again with a new worker."""

    def __init__(self, decider: Decider) -> None:
        self._decider = decider
        self._watchers: dict[str, tuple[Watcher, ...]] = {}

    def add(self, table_id: str, watcher: Watcher) -> None:
        watchers = self._watchers.get(table_id, ())
        if watcher not in watchers:
            self._watchers[table_id] = (*watchers, watcher)

    def remove(self, table_id: str, watcher: Watcher) -> None:
        self._keep(table_id, tuple(w for w in self._watchers.get(table_id, ()) if w != watcher))

    def remove_gateway(self, gateway: str) -> None:
        for table_id, watchers in list(self._watchers.items()):
            self._keep(table_id, tuple(w for w in watchers if w[0] != gateway))

    def _keep(self, table_id: str, watchers: tuple[Watcher, ...]) -> None:
        if watchers:
            self._watchers[table_id] = watchers
        else:
            self._watchers.pop(table_id, None)

    def push(
        self, table_id: str, live: LiveTable, records: list[Record], outbox: ReplyOutbox
    ) -> None:
        """Queues one frame of the new records for each watcher, encoding it once per seat."""
        watchers, table = self._watchers.get(table_id), live.table
        if not watchers:
            return
        seats = [table.seat_of(player_id) for _, player_id in watchers]
        frames = update_frames(self._decider, live, self._decider.events_by_seat(records, seats))
        since, version = version_before(records), table.version
        for (gateway, player_id), seat in zip(watchers, seats, strict=True):
            outbox[gateway].pushes.append(Push(table_id, player_id, since, version, frames[seat]))

    def repeat_view(self, live: LiveTable, player_id: str | None, outbox: ReplyOutbox) -> None:
        """Sends one player their view again, after a change that nobody else may hear of."""
        table_id, version = live.table.header.table_id, live.table.version
        seat = live.table.seat_of(player_id)
        frame = update_frames(self._decider, live, {seat: []})[seat]
        for gateway, watcher in self._watchers.get(table_id, ()):
            if watcher == player_id:
                outbox[gateway].pushes.append(Push(table_id, player_id, version, version, frame))

    def announce(
        self, table_id: str, frame: bytes, outbox: ReplyOutbox, only: tuple[str, ...] | None = None
    ) -> None:
        for gateway in self._gateways(table_id):
            if only is None:
                outbox[gateway].announcements.append((table_id, frame))
            else:
                outbox[gateway].closed_announcements.append((table_id, frame, only))

    def dismiss(self, table_id: str, outbox: ReplyOutbox) -> None:
        """Has the watchers register again, with whoever writes the table now."""
        for gateway in self._gateways(table_id):
            outbox[gateway].moved_tables.append(table_id)
        self._watchers.pop(table_id, None)

    def _gateways(self, table_id: str) -> set[str]:
        return {gateway for gateway, _ in self._watchers.get(table_id, ())}
