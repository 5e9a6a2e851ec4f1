"""Putting one partition's new notices in its outbox, each with the time at which it is to go out.

The scheduler polls two streams: the feed, for changes of seats and status, and the turns. It reads
a turn only once that is a few seconds old. By then nearly every turn of a live game has been
played, and a turn that has been played costs no more than its decoding.
"""

import asyncio

from msgspec.structs import replace

from turnstream.contracts.notices import Notice
from turnstream.contracts.services import OUTBOX
from turnstream.contracts.tables import TableInfo, Turn
from turnstream.eventlog.topics import FEED, PAGE, TURNS, Topic, decode_infos, decode_turns
from turnstream.notifications.news import news
from turnstream.notifications.outbox import Outbox, OutboxItem
from turnstream.players import contacts, pushes
from turnstream.readmodels import turn_notices
from turnstream.readmodels.inboxes import Addressed
from turnstream.runtime.clock import now_ms
from turnstream.runtime.messages import readable
from turnstream.runtime.service import Service
from turnstream.store.commit import Commit
from turnstream.store.leases import Lease

_POLL_SECONDS = 1
_TURN_AGE_MS = 5000
"""How old a turn must be before it is read, unless the host's settings need it sooner."""
_OLD_NEWS_MS = 24 * 3_600_000
"""An older notice of a start, an end or a timeout is no longer worth sending."""


async def _sends_pushes(service: Service) -> bool:
    is_on = bool(pushes.services_in(service.settings.push_hosts))
    return is_on and await pushes.in_use(service.redis)


async def skip_streams_until_pushed(service: Service, lease: Lease) -> None:
    """Lets the streams be trimmed without reading them, until a browser has subscribed to push."""
    redis, partition = service.redis, lease.partition
    held: dict[Topic, str] = {}
    while True:
        # The ends are read first, so that nothing which follows a subscription is skipped.
        ends = {topic: await topic.end(redis, partition) for topic in (FEED, TURNS)}
        if await _sends_pushes(service):
            return
        for topic, end in ends.items() - held.items():
            await topic.hold(redis, partition, OUTBOX, end)
        held = ends
        await asyncio.sleep(2 * _POLL_SECONDS)


class Scheduler:
    def __init__(self, service: Service, lease: Lease) -> None:
        self._service = service
        self._redis, self._logs = service.redis, service.logs
        self._lease = lease
        self._outbox = Outbox(service.redis, lease.partition)
        self._delay_ms = round(1000 * service.settings.notice_delay)
        # A turn must be read before its mail is due, and before its clock's warning is due.
        half_the_shortest_clock = 500 * service.settings.shortest_clock
        self._turn_age_ms = min(_TURN_AGE_MS, self._delay_ms, half_the_shortest_clock)

    async def run(self) -> None:
        redis, partition = self._redis, self._lease.partition
        in_feed, in_turns = await self._outbox.positions()
        await self._allow_trimming(in_feed, in_turns)
        while True:
            feed = await FEED.read(redis, partition, in_feed)
            turns = await TURNS.read(redis, partition, in_turns, now_ms() - self._turn_age_ms)
            if feed.messages or turns.messages:
                in_feed, in_turns = feed.position, turns.position
                commit = self._lease.commit()
                await self._schedule(feed.messages, turns.messages, commit)
                self._outbox.set_positions(commit, in_feed, in_turns)
                await commit.run(redis)
                await self._allow_trimming(in_feed, in_turns)
            if max(len(feed.messages), len(turns.messages)) < PAGE:
                await asyncio.sleep(_POLL_SECONDS)

    async def _allow_trimming(self, in_feed: str, in_turns: str) -> None:
        await FEED.hold(self._redis, self._lease.partition, OUTBOX, in_feed)
        await TURNS.hold(self._redis, self._lease.partition, OUTBOX, in_turns)

    async def _schedule(self, feed: list[bytes], turns: list[bytes], commit: Commit) -> None:
        changes = readable(feed, decode_infos, self._lease, commit)
        waiting = await self._still_waiting(readable(turns, decode_turns, self._lease, commit))
        tables = await self._as_they_are_now(changes, waiting)
        notices = await self._notices_of(tables)
        await self._put_in_outbox(await self._not_yet_told(tables, notices, commit), commit)

    async def _still_waiting(self, turns: list[Turn]) -> set[str]:
        """The ids of the tables at which one of these turns has not been played yet."""
        asked = {(turn.table_id, turn.seat): turn.version for turn in turns}
        heads = await self._logs.heads({table_id for table_id, _ in asked})
        return {
            table_id
            for table_id, head in heads.items()
            if any(asked.get((table_id, wait.seat)) == wait.version for wait in head.waits)
        }

    async def _as_they_are_now(
        self, changes: list[TableInfo], waiting: set[str]
    ) -> list[TableInfo]:
        changed = {info.table_id: info.version for info in changes}
        infos = await self._logs.infos(waiting | changed.keys(), partial=True)
        # The outbox forgets what an ended table has told. So such a table counts only when the
        # feed reaches its last snapshot, or its notices would go out once for each snapshot.
        return [
            info
            for info in infos.values()
            if info.ended_at is None or changed.get(info.table_id) == info.version
        ]

    async def _notices_of(self, tables: list[TableInfo]) -> list[Addressed]:
        found = await turn_notices.calls(self._redis, self._logs, tables)
        oldest = now_ms() - _OLD_NEWS_MS
        for info in tables:
            found += [one for one in await news(self._logs, info) if one.notice.at > oldest]
        return found

    async def _not_yet_told(
        self, tables: list[TableInfo], notices: list[Addressed], commit: Commit
    ) -> list[Addressed]:
        """Returns the notices that are new, and has the commit mark them as told."""
        present: dict[str, dict[str, Addressed]] = {info.table_id: {} for info in tables}
        for one in notices:
            present[one.notice.table_id][f"{one.player_id} {one.notice.id}"] = one
        told, new = await self._outbox.told(list(present)), []
        for info in tables:
            by_name, before = present[info.table_id], told[info.table_id]
            new += [one for name, one in by_name.items() if name not in before]
            if (after := set() if info.ended_at else set(by_name)) != before:
                self._outbox.set_told(commit, info.table_id, after)
        return new

    async def _put_in_outbox(self, notices: list[Addressed], commit: Commit) -> None:
        player_ids = {one.player_id for one in notices}
        reachable = await contacts.of_players(self._redis, player_ids)
        may_push = player_ids and await _sends_pushes(self._service)
        subscribed = await pushes.subscriptions(self._redis, player_ids) if may_push else {}
        for player_id, notice in notices:
            (email, webhook), due = reachable[player_id], self._due(notice)
            if notice.kind.scheduled:
                # A pause changes its time. Without that time, it replaces its own earlier item.
                notice = replace(notice, at=0)
            if email and email.gets_notices:
                self._outbox.put(commit, OutboxItem(player_id, "email", notice), due)
            if webhook:
                self._outbox.put(commit, OutboxItem(player_id, "webhook", notice), due)
            for device_id, subscription in subscribed.get(player_id, {}).items():
                # Before a host's first subscription nothing is marked as told, and looks new.
                if due >= subscription.since:
                    item = OutboxItem(player_id, "push", notice, device_id=device_id)
                    self._outbox.put(commit, item, due)

    def _due(self, notice: Notice) -> int:
        # The delay is at least a millisecond, so that a first turn follows the news of the start.
        return notice.at + (max(self._delay_ms, 1) if notice.kind.delayed else 0)
