"""A table that plays on from a moment of another game."""

from typing import Any

from turnstream.contracts.tables import Origin
from turnstream.engine.errors import BadInput
from turnstream.engine.programs.fields import unloggable
from turnstream.engine.rng import Rng
from turnstream.engine.ruleset import AnyRuleset, Seat, defines
from turnstream.engine.shapes import from_plain, shapes, to_plain


def origin_of(rules: AnyRuleset, state: Any, seat: Seat, moment: tuple[str, int, str]) -> Origin:
    """What the new table's header keeps. `moment` is the table's id, its version and its hash."""
    whole = to_plain(state) if defines(rules, "redeal") else None
    view = to_plain(rules.view(state, seat))
    if rules.untrusted and (problem := unloggable(view) or unloggable(whole)):
        raise BadInput(f"no table can play on from this moment, since it {problem}")
    return Origin(*moment, seat, view, whole)


def starting_state(rules: AnyRuleset, origin: Origin, options: Any, rng: Rng) -> Any:
    types = shapes(rules)
    if origin.state is not None:
        return rules.redeal(from_plain(origin.state, types.state), rng)
    return rules.sample(from_plain(origin.view, types.view), origin.seat, options, rng)
