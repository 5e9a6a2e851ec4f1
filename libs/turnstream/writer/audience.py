"""Who watches a partition's tables, and the frames that they are sent."""

from collections import defaultdict
from collections.abc import Callable

import msgspec

from turnstream.contracts.envelopes import Outcome, Push, Request
from turnstream.contracts.log import Record
from turnstream.contracts.pacing import PacedDelivery
from turnstream.contracts.views import Update, VisibleEvent
from turnstream.eventlog.append import version_before
from turnstream.writer.live import LiveTable
from turnstream.writer.work import Call, Decider

to_json = msgspec.json.Encoder().encode
_NULL = msgspec.Raw(b"null")

Watcher = tuple[str, str | None]
"""A gateway, and a player there; None stands for all its sockets that are not signed in."""


class ReplyOutbox(defaultdict[str, PacedDelivery]):
    """What a batch has to send, as one delivery for each process."""

    def __init__(self) -> None:
        super().__init__(PacedDelivery)
        self.queries: dict[str, dict[int, Request]] = {}
        """For each process, the queries that are answered, by their ids."""

    def answer(self, call: Call, outcome: Outcome) -> None:
        if call.reply_to:
            self[call.reply_to].answers.append((call.request.id, outcome))

    def answer_query(self, call: Call, outcome: Outcome) -> None:
        self.answer(call, outcome)
        if call.reply_to:
            self.queries.setdefault(call.reply_to, {})[call.request.id] = call.request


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

    def __init__(self, decider: Decider, is_paced: Callable[[str], bool] = lambda _: False) -> None:
        self._decider = decider
        self._is_paced = is_paced
        self._watchers: dict[str, dict[str, set[str | None]]] = {}
        """By table, and then by gateway, the players who watch."""

    def is_watched(self, table_id: str) -> bool:
        return table_id in self._watchers

    def add(self, table_id: str, watcher: Watcher) -> None:
        gateway, player_id = watcher
        self._watchers.setdefault(table_id, {}).setdefault(gateway, set()).add(player_id)

    def remove(self, table_id: str, watcher: Watcher) -> None:
        gateway, player_id = watcher
        if players := self._watchers.get(table_id, {}).get(gateway):
            players.discard(player_id)
            if not players:
                self._leave(table_id, gateway)

    def remove_gateway(self, gateway: str) -> None:
        for table_id in list(self._watchers):
            self._leave(table_id, gateway)

    def _leave(self, table_id: str, gateway: str) -> None:
        gateways = self._watchers[table_id]
        gateways.pop(gateway, None)
        if not gateways:
            del self._watchers[table_id]

    def push(
        self, table_id: str, live: LiveTable, records: list[Record], outbox: ReplyOutbox
    ) -> None:
        """Queues a frame of the new records for each watcher, encoding it once per seat.

        A crowd of spectators at one gateway gets one push between them.
        """
        gateways, table = self._watchers.get(table_id), live.table
        if not gateways:
            return
        singly: list[tuple[str, str | None, int | None]] = []
        crowded: list[str] = []
        seated: tuple[str, ...] = ()
        for gateway, players in gateways.items():
            if len(players) > table.header.seats and self._is_paced(gateway):
                crowded.append(gateway)
                seated = tuple({who.player_id for who in table.players if who.player_id})
                players = players.intersection(seated)
            for player_id in players:
                singly.append((gateway, player_id, table.seat_of(player_id)))
        seats = [watcher[2] for watcher in singly] + [None] * bool(crowded)
        frames = update_frames(self._decider, live, self._decider.events_by_seat(records, seats))
        since, version = version_before(records), table.version
        for gateway, player_id, seat in singly:
            outbox[gateway].pushes.append(Push(table_id, player_id, since, version, frames[seat]))
        for gateway in crowded:
            push = Push(table_id, None, since, version, frames[None])
            outbox[gateway].spectator_pushes.append((push, seated))

    def repeat_view(self, live: LiveTable, player_id: str | None, outbox: ReplyOutbox) -> None:
        """Sends one player their view again, after a change that nobody else may hear of."""
        table_id, version = live.table.header.table_id, live.table.version
        seat = live.table.seat_of(player_id)
        frame = update_frames(self._decider, live, {seat: []})[seat]
        for gateway, players in self._watchers.get(table_id, {}).items():
            if player_id in players:
                outbox[gateway].pushes.append(Push(table_id, player_id, version, version, frame))

    def announce(
        self, table_id: str, frame: bytes, outbox: ReplyOutbox, only: tuple[str, ...] | None = None
    ) -> None:
        for gateway in self._watchers.get(table_id, ()):
            if only is None:
                outbox[gateway].announcements.append((table_id, frame))
            else:
                outbox[gateway].closed_announcements.append((table_id, frame, only))

    def dismiss(self, table_id: str, outbox: ReplyOutbox) -> None:
        """Has the watchers register again, with whoever writes the table now."""
        for gateway in self._watchers.get(table_id, ()):
            outbox[gateway].moved_tables.append(table_id)
        self._watchers.pop(table_id, None)
