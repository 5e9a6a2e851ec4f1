"""Warning the tables at which nothing happens any more, and then abandoning them (T19)."""

import asyncio

from turnstream.contracts.commands import Abandon, Command, WarnOfAbandonment
from turnstream.contracts.services import SESSIONS
from turnstream.contracts.tables import Head, TableInfo
from turnstream.runtime.clock import now_ms
from turnstream.runtime.service import Service
from turnstream.store import messaging
from turnstream.store.leases import Lease

WARNING_SHARE = 0.25
"""The part of `--abandon-after` that lies between the warning and the end."""
_LONGEST_PAUSE_SECONDS = 3600


async def abandon_forgotten(service: Service, lease: Lease) -> None:
    period = round(1000 * service.settings.abandon_after)
    while True:
        # The pause comes first, so that after a long shutdown players have time to return.
        await asyncio.sleep(min(service.settings.abandon_after / 8, _LONGEST_PAUSE_SECONDS))
        async for table_id, head in service.logs.all_heads(lease.partition):
            if head.sealed or now_ms() - head.at < WARNING_SHARE * period:
                continue
            info = (await service.logs.infos([table_id], partial=True)).get(table_id)
            if info and (command := _next_step(info, head, period, now_ms())):
                commit = lease.commit()
                messaging.add_command(commit, SESSIONS, table_id, command)
                await commit.run(service.redis)


def _next_step(info: TableInfo, head: Head, period: int, now: int) -> Command | None:
    if info.abandon_at:
        return Abandon("forgotten", head.version) if info.abandon_at <= now else None
    grace = round(WARNING_SHARE * period)
    # The rules refuse to warn a paused table. It is left out here only to spare loading its log.
    waits_in_a_pause = info.paused and not any(who.empty for who in info.players)
    if now - head.at < period - grace or waits_in_a_pause:
        return None
    return WarnOfAbandonment(now + grace, head.version)
