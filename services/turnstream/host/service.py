"""A ruleset's service: it announces its games, and writes and shows their tables."""

from collections.abc import Sequence
from functools import partial

from turnstream.contracts.catalog import RulesetInfo
from turnstream.engine.registry import load_ruleset
from turnstream.engine.ruleset import AnyRuleset
from turnstream.eventlog import catalog
from turnstream.host.announcing import assets_of, info_of
from turnstream.host.decider import RulesetDecider
from turnstream.host.pool import Load, Processes
from turnstream.runtime.partitions import share_all
from turnstream.runtime.service import Service
from turnstream.runtime.tasks import every, retry_through_outages, together
from turnstream.store.leases import Lease
from turnstream.writer.watchdog import WATCHDOG
from turnstream.writer.worker import Worker

_CHECK_ANNOUNCEMENT_SECONDS = 5


async def host(service: Service, versions: Sequence[AnyRuleset], load: Load = load_ruleset) -> None:
    """Serves these games, or versions of a game, side by side."""
    announcements = [_announcement(rules) for rules in versions]
    announced: set[str] = set()

    async def announce() -> None:
        for info, assets in announcements:
            name = info.service
            if not (name in announced and await catalog.is_announced(service.redis, name)):
                await catalog.announce(service.redis, info, assets)
                announced.add(name)

    async def serve(decider: RulesetDecider, lease: Lease) -> None:
        await Worker(service, decider, lease).run()

    shared = Processes(service.settings.bot_processes, load)
    deciders = [RulesetDecider(rules, service.logs, shared) for rules in versions]
    WATCHDOG.start()
    try:
        await retry_through_outages(announce)
        await together(
            every(_CHECK_ANNOUNCEMENT_SECONDS, announce),
            share_all(service, {one.name: partial(serve, one) for one in deciders}),
        )
    finally:
        WATCHDOG.stop()
        for decider in deciders:
            decider.close()


def _announcement(rules: AnyRuleset) -> tuple[RulesetInfo, dict[str, bytes]]:
    assets = assets_of(rules)
    return info_of(rules, list(assets)), assets
