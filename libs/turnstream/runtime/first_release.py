"""Running beside release 0.1.0, during an upgrade from it.

That release cannot read what later workers write, and its workers cannot read every command of
later gateways. So later workers wait until all of its processes are gone, and until then later
gateways send only what it understands.
"""

import asyncio
import re
from functools import cache

import msgspec
import structlog

from turnstream.contracts import commands as c
from turnstream.contracts.errors import Problem
from turnstream.contracts.services import GATEWAY, PLATFORM
from turnstream.contracts.tables import Settings
from turnstream.engine import registry
from turnstream.runtime.service import Service
from turnstream.runtime.tasks import retry_through_outages, task_group
from turnstream.store import leases
from turnstream.store.connection import OUTAGE, Connection
from turnstream.store.leases import Roster

log = structlog.get_logger()

UPGRADING = Problem(503, "upgrading", "this needs an upgrade that is under way; try again shortly")
WAITING = "waiting"
"""The service under which a worker is listed while it waits."""

_LOOK_SECONDS = 0.1
# A process of a later release has a longer random part at the end of its name.
_is_first = re.compile(r".*-[0-9]+-[0-9a-f]{6}").fullmatch
_installed = cache(registry.installed_ids)

_UNCHANGED = (
    *(c.Start, c.Cancel, c.Abandon, c.SealLog, c.Leave, c.RemovePlayer, c.Deal, c.MakeMove),
    *(c.BotMove, c.Undo, c.AnswerUndo, c.SetOrder, c.ResumeSeat, c.Upgrade, c.Restart, c.Refresh),
    *(c.GetView, c.GetEvents, c.Watch, c.Unwatch, c.GetHint, c.GetReplay, c.GetReview),
    *(c.PlanPlayOn, c.PlanTable, c.InspectLog, c.Think),
)


class _FirstSettings(msgspec.Struct):
    """Release 0.1.0 refuses settings that have any other field, even with its default."""

    public: bool
    clock_seconds: int | None
    undo: bool
    hot_seat: bool
    rated: bool


def _services(roster: Roster) -> set[str]:
    """The services that release 0.1.0 runs.

    A game that speaks the stream protocol by itself may name its processes as it likes. It is not
    installed here, and so is not counted.
    """
    named = (name for name, some in roster.workers.items() if any(map(_is_first, some)))
    return {one for one in named if one in PLATFORM or one.partition("@")[0] in _installed()}


def has_workers(roster: Roster) -> bool:
    return bool(_services(roster) - {GATEWAY})


def as_it_reads(command: c.Command) -> c.Command | None:
    """The command in a form that release 0.1.0 reads, or None if that would change its meaning."""
    match command:
        case c.AddBot(level="easy"):
            return None
        case c.CreateTable(bots=bots) if "easy" in bots:
            return None
        case c.CreateTable():
            return _table_as_it_reads(command)
        case c.Join(seat=None) | c.AddBot(seat=None) | c.Resign(seat=None) | c.Announce(only=None):
            return command
        case c.PauseClocks(seconds=None):
            return command
    return command if isinstance(command, _UNCHANGED) else None


def _table_as_it_reads(wish: c.CreateTable) -> c.CreateTable | None:
    first = msgspec.convert(wish.settings, _FirstSettings, from_attributes=True)
    settings = msgspec.convert(first, Settings, from_attributes=True)
    has_same_settings = msgspec.to_builtins(settings) == msgspec.to_builtins(wish.settings)
    plain = c.CreateTable(wish.plan, wish.settings, wish.sit, wish.nonce, wish.bots)
    return (
        msgspec.structs.replace(wish, settings=first)
        if has_same_settings and plain == wish
        else None
    )


async def _runs(redis: Connection) -> bool:
    """Whether a process of release 0.1.0 is alive, or was a moment ago and has not taken leave."""
    while True:
        try:
            return bool(_services(await leases.roster(redis, patient=True)))
        except OUTAGE:
            # After an outage everyone looks gone, until they have had the time for a heartbeat.
            await retry_through_outages(redis.client.ping)
            await asyncio.sleep(leases.TTL_MS / 1000)


async def wait_until_gone(service: Service) -> None:
    if not await _runs(service.redis):
        return
    log.info("this worker waits until every process of release 0.1.0 has stopped")
    # It counts as ready meanwhile, or Kubernetes would never stop the pod that it waits for.
    async with task_group() as group:
        presence = group.create_task(service.be_present(WAITING))
        while await _runs(service.redis):
            await asyncio.sleep(_LOOK_SECONDS)
        presence.cancel()
