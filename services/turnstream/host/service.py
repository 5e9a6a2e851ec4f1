"""A ruleset's service: it announces its game, and writes and shows that game's tables."""

from collections.abc import Sequence

import msgspec

from turnstream.contracts.catalog import RulesetInfo
from turnstream.engine.cards import export_cards
from turnstream.engine.errors import BadInput
from turnstream.engine.options import options_schema
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.texts import load_texts
from turnstream.eventlog import catalog
from turnstream.host.decider import RulesetDecider
from turnstream.runtime.partitions import share_partitions
from turnstream.runtime.service import Service
from turnstream.runtime.tasks import every, retry_through_outages, together
from turnstream.writer.watchdog import WATCHDOG
from turnstream.writer.worker import Worker

_CHECK_ANNOUNCEMENT_SECONDS = 5


def assets_of(rules: AnyRuleset) -> dict[str, bytes]:
    try:
        assets = {"texts.json": msgspec.json.encode(load_texts(rules))}
    except (msgspec.DecodeError, ValueError) as error:
        raise BadInput(f"a file in {rules.folder / 'texts'} is not valid: {error}") from None
    for path in sorted(rules.folder.glob("board/**/*")):
        if path.is_file():
            assets[path.relative_to(rules.folder).as_posix()] = path.read_bytes()
    if rules.cards:
        assets["cards.csv"] = export_cards(rules).encode("utf-8-sig")
    return assets


def info_of(rules: AnyRuleset, assets: Sequence[str]) -> RulesetInfo:
    return RulesetInfo(
        id=rules.id,
        name=rules.name,
        version=rules.version,
        min_seats=rules.min_seats,
        max_seats=rules.max_seats,
        options_schema=options_schema(rules),
        standing_orders=rules.standing_orders,
        stand_in_cards=rules.cards is not None and rules.cards.stand_in,
        assets=tuple(assets),
    )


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
