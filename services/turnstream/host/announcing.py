"""What a ruleset's service tells the others about its game."""

from collections.abc import Sequence

import msgspec

from turnstream.contracts.catalog import RulesetInfo
from turnstream.engine.cards import export_cards, template_of
from turnstream.engine.errors import BadInput
from turnstream.engine.layout import layout_of
from turnstream.engine.options import options_schema, resolve_options
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.texts import load_texts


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
        assets["workbook.json"] = msgspec.json.encode(template_of(rules))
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
        layout=layout_of(rules),
        untrusted=rules.untrusted,
        cooperative=rules.cooperative,
        lowest_wins=rules.lowest_wins,
        seats_with_teams=_seats_with_teams(rules),
    )


def _seats_with_teams(rules: AnyRuleset) -> tuple[int, ...]:
    options, counts = resolve_options(rules, {}), range(rules.min_seats, rules.max_seats + 1)
    return tuple(seats for seats in counts if rules.teams(seats, options))
