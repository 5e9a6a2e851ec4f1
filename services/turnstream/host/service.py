"""A ruleset's service: it announces its game, and writes and shows that game's tables."""

from collections.abc import Sequence

from turnstream.engine.ruleset import AnyRuleset
from turnstream.eventlog import catalog
from turnstream.host.announcing import assets_of, info_of
from turnstream.host.decider import RulesetDecider
from turnstream.runtime.partitions import share_partitions
from turnstream.runtime.service import Service
from turnstream.runtime.tasks import every, retry_through_outages, together
from turnstream.writer.watchdog import WATCHDOG
from turnstream.writer.worker import Worker

_CHECK_ANNOUNCEMENT_SECONDS = 5


async def host(service: Service, versions: Sequence[AnyRuleset]) -> None:
    """Serves these versions of a game side by side."""
    WATCHDOG.start()
    try:
        await together(*(_host_version(service, rules) for rules in versions))
    finally:
        WATCHDOG.stop()


async def _host_version(service: Service, rules: AnyRuleset) -> None:
    assets = assets_of(rules)
    info = info_of(rules, list(assets))
    decider = RulesetDecider(rules, service.logs, service.settings.bot_processes)
    announced = False

    async def announce() -> None:
        nonlocal announced
        if not (announced and await catalog.is_announced(service.redis, info.service)):
            await catalog.announce(service.redis, info, assets)
            announced = True

    try:
        await retry_through_outages(announce)
        await together(
            every(_CHECK_ANNOUNCEMENT_SECONDS, announce),
            share_partitions(
                service, decider.name, lambda lease: Worker(service, decider, lease).run()
            ),
        )
    finally:
        decider.close()
