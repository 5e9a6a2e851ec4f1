"""Checking the seats and options of a table to be."""

import msgspec

from turnstream.contracts.commands import Plan
from turnstream.contracts.errors import Rejected
from turnstream.engine import options
from turnstream.engine.errors import BadInput
from turnstream.engine.kinds import kind_of
from turnstream.engine.ruleset import AnyRuleset


def plan_table(rules: AnyRuleset, seats: int, given: bytes) -> Plan:
    """`given` is the options as JSON. Raises `Rejected`."""
    try:
        options.check_seats(rules, seats)
    except BadInput as error:
        raise Rejected(422, "bad_seats", str(error)) from None
    try:
        resolved = options.resolve_options(rules, msgspec.json.decode(given, type=dict))
        kind = kind_of(rules, seats, resolved)
    except (BadInput, msgspec.DecodeError) as error:
        raise Rejected(422, "bad_option", str(error)) from None
    plain, cards = options.split_options(rules, resolved)
    custom = options.has_custom_cards(rules, resolved)
    return Plan(rules.id, rules.version, seats, plain, cards, custom, kind=kind)
