"""Which sockets watch which tables, and keeping each of them in step with the log.

Updates come over pub/sub, which may lose some. So a socket is sent an update only if it follows
on from the last; after a gap, or when the log is found to be ahead, the table is watched afresh.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import msgspec

from turnstream.contracts.commands import Unwatch, Watch
from turnstream.contracts.envelopes import (
    Frame,
    NameChanged,
    Outcome,
    Push,
    SelectiveFrame,
)
from turnstream.contracts.errors import Problem, Rejected
from turnstream.contracts.frames import ErrorFrame, Heartbeat
from turnstream.contracts.pacing import PacedDelivery
from turnstream.eventlog.logs import Logs
from turnstream.gateway.wire import Wire
from turnstream.players.records import Players, digest_of
from turnstream.runtime import metrics
from turnstream.runtime.dispatcher import NO_REDIS, Dispatcher
from turnstream.runtime.tasks import every, together
from turnstream.store import keys
from turnstream.store.connection import OUTAGE

HEARTBEAT_SECONDS = 3
_RETRY_SECONDS = 0.5
_TABLES_PER_LOOK = 100
_RENEWALS_PER_TURN = 250
_RENEWALS_PER_SERVICE = 1000
"""No watch is renewed while so many await one service's answer, so that moves still find room."""
_BUSY_SECONDS = 0.01
SIGNED_OUT = 4401

to_json = msgspec.json.Encoder().encode


class SocketClient:
    """One socket."""

    __slots__ = ("player_id", "token", "wants_names", "watches", "wire")

    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self.player_id: str | None = None
        self.token = ""
        self.wants_names = False
        self.watches: dict[str, Subscription] = {}

    def refuse(
        self, problem: Problem, frame_id: str | int | None = None, table_id: str | None = None
    ) -> None:
        metrics.REFUSALS.labels(problem.code).inc()
        status, code, detail, rule = problem.status, problem.code, problem.detail, problem.rule
        self.wire.send_text(to_json(ErrorFrame(frame_id, status, code, detail, rule, table_id)))


class Subscription:
    __slots__ = ("client", "in_step", "known", "table_id", "told", "version", "was_sent")

    def __init__(self, client: SocketClient, table_id: str, version: int) -> None:
        self.client = client
        self.table_id = table_id
        self.version = version
        """The last version that the socket has been sent."""
        self.known = 0
        """The log's version when it was last looked up."""
        self.in_step = False
        self.was_sent = False
        """Whether the table's writer has been asked for it."""
        self.told: str | None = None
        """The code of the error that the socket has been sent since it fell out of step."""

    @property
    def is_wanted(self) -> bool:
        return self.client.watches.get(self.table_id) is self

    def tell(self, problem: Problem) -> None:
        """Tells the socket why it gets no updates, unless it knows that already."""
        if self.told != problem.code:
            self.told = problem.code
            self.client.refuse(problem, table_id=self.table_id)


class Watching:
    def __init__(self, dispatcher: Dispatcher, logs: Logs, players: Players) -> None:
        self._dispatcher = dispatcher
        self._logs = logs
        self._players = players
        self.clients: set[SocketClient] = set()
        self._tables: dict[str, dict[str | None, set[Subscription]]] = {}
        """By table, and then by player."""
        self._to_renew: dict[str, set[Subscription]] = {}
        self._unanswered = Counter[str]()
        self._wake = asyncio.Event()
        self._check_tokens = False
        self.on_name_changed: Callable[[NameChanged], None] = lambda _: None
        dispatcher.on_delivery = self._take

    async def run(self) -> None:
        await together(self._renew(), every(HEARTBEAT_SECONDS, self._compare_with_logs))

    def admit(self, client: SocketClient) -> None:
        self.clients.add(client)
        metrics.SOCKETS.inc()
        asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, self._heartbeat, client)

    def is_watched(self, table_id: str) -> bool:
        return table_id in self._tables

    def subscribe(self, client: SocketClient, table_id: str, after: int) -> Subscription:
        """Notes a watch. It gets no updates until it is registered."""
        self.unwatch(client, table_id)
        watch = client.watches[table_id] = Subscription(client, table_id, after)
        self._tables.setdefault(table_id, {}).setdefault(client.player_id, set()).add(watch)
        return watch

    async def register(self, watch: Subscription) -> None:
        self._register_with(await self._owner_of(watch.table_id), watch)

    def unwatch(self, client: SocketClient, table_id: str) -> None:
        watch = client.watches.pop(table_id, None)
        if watch is None:
            return
        players = self._tables[table_id]
        players[client.player_id].remove(watch)
        if not players[client.player_id]:
            del players[client.player_id]
            if watch.was_sent:
                self._tell_writer_to_stop(table_id, client.player_id)
        if not players:
            del self._tables[table_id]

    def drop(self, client: SocketClient) -> None:
        self.clients.discard(client)
        metrics.SOCKETS.dec()
        for table_id in list(client.watches):
            self.unwatch(client, table_id)

    def _tell_writer_to_stop(self, table_id: str, player_id: str | None) -> None:
        if owner := self._dispatcher.known_owner(table_id):
            self._dispatcher.submit(owner, table_id, Unwatch(), player_id, None, lambda _: None)

    def _watches_of(self, table_id: str) -> Iterator[Subscription]:
        return chain.from_iterable(self._tables.get(table_id, {}).values())

    async def _owner_of(self, table_id: str) -> str | Problem:
        try:
            return await self._dispatcher.owner(table_id)
        except Rejected as refusal:
            return refusal.problem
        except OUTAGE:
            return NO_REDIS

    def _register_with(self, owner: str | Problem, watch: Subscription) -> None:
        if isinstance(owner, Problem):
            self._take_answer(watch, owner)
            return

        def answered(outcome: Outcome) -> None:
            self._unanswered[owner] -= 1
            self._take_answer(watch, outcome)

        if watch.is_wanted:
            watch.was_sent = True
            self._unanswered[owner] += 1
            command, player_id = Watch(watch.version), watch.client.player_id
            self._dispatcher.submit(owner, watch.table_id, command, player_id, None, answered)

    def _take_answer(self, watch: Subscription, outcome: Outcome) -> None:
        if not watch.is_wanted:
            return
        if isinstance(outcome, Frame):
            watch.version, watch.in_step, watch.told = outcome.version, True, None
            watch.client.wire.send_update(outcome.text)
            return
        assert isinstance(outcome, Problem)
        watch.tell(outcome)
        if outcome.status == 404:
            self.unwatch(watch.client, watch.table_id)
        else:
            pause = _RETRY_SECONDS if outcome.status == 503 else HEARTBEAT_SECONDS
            asyncio.get_running_loop().call_later(pause, self._enqueue, watch)

    def _watch_afresh(self, watches: Iterable[Subscription]) -> None:
        for watch in watches:
            if watch.in_step:
                watch.in_step = False
                self._enqueue(watch)

    def _enqueue(self, watch: Subscription) -> None:
        self._to_renew.setdefault(watch.table_id, set()).add(watch)
        self._wake.set()

    async def _renew(self) -> None:
        """The tables take turns, so that a crowd does not keep another table's players waiting."""
        while True:
            await self._wake.wait()
            self._wake.clear()
            while self._to_renew:
                for table_id in list(self._to_renew):
                    await self._renew_some(table_id)
                await asyncio.sleep(_BUSY_SECONDS if self._to_renew else 0)

    async def _renew_some(self, table_id: str) -> None:
        if not self.is_watched(table_id):
            del self._to_renew[table_id]
            return
        owner = await self._owner_of(table_id)
        if isinstance(owner, str) and self._unanswered[owner] >= _RENEWALS_PER_SERVICE:
            return
        waiting = self._to_renew.pop(table_id)
        for _ in range(min(len(waiting), _RENEWALS_PER_TURN)):
            self._register_with(owner, waiting.pop())
        if waiting:
            self._to_renew[table_id] = waiting

    def _take(self, delivery: PacedDelivery | None) -> None:
        if delivery is None:
            self._after_reconnecting()
            return
        for push in delivery.pushes:
            self._pass_on_update(push)
        for push, seated in delivery.spectator_pushes:
            self._pass_on_to_spectators(push, seated)
        for table_id, frame in delivery.announcements:
            self._pass_on_announcement(table_id, frame)
        for table_id, frame, only in delivery.closed_announcements:
            self._pass_on_announcement(table_id, frame, only)
        if delivery.selective_frame:
            self._pass_on_selectively(delivery.selective_frame)
        for table_id in delivery.moved_tables:
            self._watch_afresh(self._watches_of(table_id))
        if delivery.taken_over:
            self._after_takeover(*delivery.taken_over)
        if delivery.name_changed:
            self.on_name_changed(delivery.name_changed)
        if delivery.signed_out:
            own = [one for one in self.clients if one.player_id == delivery.signed_out]
            self._sign_out([one for one in own if delivery.ends(digest_of(one.token))])

    def _after_reconnecting(self) -> None:
        """Any delivery may have been lost while this gateway was not listening to Redis."""
        self._check_tokens = True
        for table_id in self._tables:
            self._watch_afresh(self._watches_of(table_id))

    def _pass_on_update(self, push: Push) -> None:
        players = self._tables.get(push.table_id)
        if players and (watches := players.get(push.player_id)):
            self._send_update(push, watches)
        else:
            self._tell_writer_to_stop(push.table_id, push.player_id)

    def _pass_on_to_spectators(self, push: Push, seated: tuple[str, ...]) -> None:
        players = self._tables.get(push.table_id, {})
        theirs = (watches for player_id, watches in players.items() if player_id not in seated)
        self._send_update(push, chain.from_iterable(theirs))

    def _send_update(self, push: Push, watches: Iterable[Subscription]) -> None:
        for watch in watches:
            if watch.in_step and watch.version == push.since:
                watch.version = push.version
                watch.client.wire.send_update(push.text)
            elif watch.version < push.version:
                self._watch_afresh((watch,))

    def _pass_on_announcement(
        self, table_id: str, frame: bytes, only: tuple[str, ...] | None = None
    ) -> None:
        for watch in self._watches_of(table_id):
            if only is None or watch.client.player_id in only:
                watch.client.wire.send_text(frame)

    def _pass_on_selectively(self, frame: SelectiveFrame) -> None:
        for watch in self._watches_of(frame.table_id):
            if frame.is_for(watch.client.player_id, watch.client.wants_names):
                watch.client.wire.send_text(frame.text)

    def _after_takeover(self, partition: int, service: str) -> None:
        """The partition's new worker knows no watchers, so they all have to register with it."""
        for table_id in self._tables:
            owner = self._dispatcher.owners.get(table_id, service)
            if owner == service and keys.partition_of(table_id) == partition:
                self._watch_afresh(self._watches_of(table_id))

    def _sign_out(self, clients: list[SocketClient]) -> None:
        for client in clients:
            client.wire.hang_up(SIGNED_OUT, "the token is no longer valid")

    def _heartbeat(self, client: SocketClient) -> None:
        """Sends a heartbeat. Each socket has its own timer, since one loop would hold up moves."""
        if client in self.clients:
            versions = {one: max(w.version, w.known) for one, w in client.watches.items()}
            client.wire.send_text(to_json(Heartbeat(versions)))
            client.wire.check_alive()
            asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, self._heartbeat, client)

    async def _compare_with_logs(self) -> None:
        watched = list(self._tables)
        for start in range(0, len(watched), _TABLES_PER_LOOK):
            portion = filter(keys.is_table_id, watched[start : start + _TABLES_PER_LOOK])
            heads = await self._logs.heads(portion)
            running = self._dispatcher.roster.workers
            for table_id, head in heads.items():
                for watch in self._watches_of(table_id):
                    # Compare with the log's version at the previous check, since an update to its
                    # present version may still be on its way.
                    if watch.version < watch.known or head.owner not in running:
                        self._watch_afresh((watch,))
                    watch.known = head.version
        if self._check_tokens:
            await self._drop_revoked()

    async def _drop_revoked(self) -> None:
        """Checks each socket's token, since a sign-out may have been lost during an outage."""
        for client in list(self.clients):
            if client.token and not await self._players.authenticate(client.token):
                self._sign_out([client])
        self._check_tokens = False
