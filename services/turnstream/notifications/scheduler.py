"""Deciding which notices of one partition go out by mail or webhook, and when.

The streams are polled, and the turns read only once they are some seconds old. By then live
play has answered nearly all, and those cost no more than their decoding.
"""

import asyncio
from collections import defaultdict

from turnstream.contracts.notices import Notice, Parcel
from turnstream.contracts.tables import TableInfo, Turn
from turnstream.eventlog import channels
from turnstream.eventlog.commit import Commit
from turnstream.eventlog.leases import Lease
from turnstream.eventlog.outbox import Outbox
from turnstream.eventlog.topics import FEED, OUTBOX, PAGE, TURNS, Topic, decode_infos, decode_turns
from turnstream.runtime import notices
from turnstream.runtime.clock import now_ms
from turnstream.runtime.notices import Addressed
from turnstream.runtime.projector import readable
from turnstream.runtime.service import Service

_LOOK_SECONDS = 1
_RIPE_SECONDS = 5
_OLD_NEWS_MS = 24 * 3_600_000


async def pass_over(service: Service, lease: Lease) -> None:
    """For a host that sends nothing: lets the streams be trimmed without reading them."""
    redis, partition = service.redis, lease.partition
    held: dict[Topic, str] = {}
    while True:
        for topic in (FEED, TURNS):
            end = await topic.end(redis, partition)
            if held.get(topic) != end:
                held[topic] = end
                await topic.hold(redis, partition, OUTBOX, end)
        await asyncio.sleep(2 * _LOOK_SECONDS)


class Scheduler:
    def __init__(self, service: Service, lease: Lease) -> None:
        self._redis, self._logs = service.redis, service.logs
        self._lease = lease
        self._outbox = Outbox(service.redis, lease.partition)
        self._delay_ms = round(1000 * service.settings.notice_delay)
        # Half the shortest clock, so that a turn is seen before its warning is due.
        self._ripe_ms = min(
            self._delay_ms, 1000 * _RIPE_SECONDS, 500 * service.settings.shortest_clock
        )

    async def run(self) -> None:
        redis, partition = self._redis, self._lease.partition
        in_feed, in_turns = await self._outbox.positions()
        await self._hold(in_feed, in_turns)
        while True:
            feed = await FEED.read(redis, partition, in_feed)
            turns = await TURNS.read(redis, partition, in_turns, until=now_ms() - self._ripe_ms)
            if feed.messages or turns.messages:
                commit = self._lease.commit()
                infos = await self._worth_a_look(
                    readable(feed.messages, decode_infos, self._lease, commit),
                    readable(turns.messages, decode_turns, self._lease, commit),
                )
                await self._schedule(infos, commit)
                in_feed, in_turns = feed.position, turns.position
                self._outbox.set_positions(commit, in_feed, in_turns)
                await commit.run(redis)
                await self._hold(in_feed, in_turns)
            if max(len(feed.messages), len(turns.messages)) < PAGE:
                await asyncio.sleep(_LOOK_SECONDS)

    async def _hold(self, in_feed: str, in_turns: str) -> None:
        await FEED.hold(self._redis, self._lease.partition, OUTBOX, in_feed)
        await TURNS.hold(self._redis, self._lease.partition, OUTBOX, in_turns)

    async def _worth_a_look(self, changes: list[TableInfo], turns: list[Turn]) -> list[TableInfo]:
        """The tables that have changed or still wait for one of these turns, as they are now."""
        asked = {(turn.table_id, turn.seat): turn.version for turn in turns}
        heads = await self._logs.heads({table_id for table_id, _ in asked})
        waiting = {
            table_id
            for table_id, head in heads.items()
            if any(asked.get((table_id, wait.seat)) == wait.version for wait in head.waits)
        }
        changed = {info.table_id: info.version for info in changes if info.started_at}
        infos = await self._logs.infos(waiting | changed.keys(), partial=True)
        # An ended table is looked at once, for its last snapshot: nothing is kept of it after.
        return [
            info
            for table_id, info in infos.items()
            if info.ended_at is None or changed.get(table_id) == info.version
        ]

    async def _schedule(self, infos: list[TableInfo], commit: Commit) -> None:
        found = await notices.calls(self._redis, self._logs, infos)
        for info in infos:
            recent = now_ms() - _OLD_NEWS_MS
            found += [one for one in await notices.news(self._logs, info) if one.notice.at > recent]
        present: dict[str, dict[str, Addressed]] = defaultdict(dict)
        for one in found:
            present[one.notice.table_id][f"{one.player_id} {one.notice.id}"] = one
        told = await self._outbox.told([info.table_id for info in infos])
        new: list[Addressed] = []
        for info in infos:
            here, before = present[info.table_id], told[info.table_id]
            new += [one for name, one in here.items() if name not in before]
            if (after := set() if info.ended_at else set(here)) != before:
                self._outbox.set_told(commit, info.table_id, after)
        reachable = await channels.of_players(self._redis, (one.player_id for one in new))
        for player_id, notice in new:
            email, webhook = reachable[player_id]
            if email and email.confirmed:
                self._outbox.put(commit, Parcel(player_id, "email", notice), self._due(notice))
            if webhook:
                self._outbox.put(commit, Parcel(player_id, "webhook", notice), self._due(notice))

    def _due(self, notice: Notice) -> int:
        # Even with no delay, the first turn comes after the news of the start.
        return notice.at + (max(self._delay_ms, 1) if notice.type == "your_turn" else 0)
