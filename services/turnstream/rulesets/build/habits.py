"""The weights of the strong bot's rules of thumb, which change as the deck runs down.

They were fitted together over some millions of games against `strategy.first_thought`, with the
stand-in set: `APPEAL` by policy gradient, and `WORTH` by regression on the final lead. Most of
those games had three players and both variants. Each weight corrects the others, so one alone says
little. Together they keep early buildings in the hand until a land can be filled and sold at once.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import TypeAlias

from turnstream.rulesets.build.state import State

Weights: TypeAlias = Mapping[str, float]

EARLY, LATE = 16, 4
"""Cards in the deck for each player. A row gives its weight at these two stages, and at none."""

APPEAL = {
    "build": (-8.8, 2.7, 3.4),
    "build_gold": (-4.0, -4.4, -8.1),
    "build_without_fire_sale": (8.5, 3.5, -1.6),
    "build_to_sell_now": (7.0, 6.8, 0.0),
    "build_to_even_sale": (10.9, 6.8, -0.7),
    "build_with_more_to_fill": (19.0, 11.0, 1.7),
    "build_beside_point": (9.9, 0.1, -1.2),
    "build_point_at_risk": (0.0, -2.1, -3.2),
    "build_defended": (-0.6, 1.7, 5.0),
    "lay": (6.8, 18.6, 8.4),
    "lay_room": (3.0, 1.8, 2.1),
    "sell": (2.4, -0.5, -4.8),
    "sell_price": (12.1, -0.1, -5.8),
    "sell_odd": (-5.1, -5.1, -7.7),
    "sell_point_at_risk": (-0.1, 3.0, 1.4),
    "sell_cramped": (9.4, 12.7, 6.6),
    "sell_defended": (-1.2, -4.7, -1.3),
    "target_behind": (-2.8, -1.8, -2.3),
    "wreck": (13.8, 5.9, 8.4),
    "wreck_gold": (6.7, 4.9, 4.8),
    "wreck_beside_point": (2.6, 0.1, 0.9),
    "raze": (10.5, -1.4, 3.5),
    "raze_point": (2.7, 2.3, 2.5),
    "steal": (11.0, 5.8, 13.5),
    "steal_gold": (12.6, 9.9, 8.2),
    "steal_beside_point": (3.9, 0.3, 0.4),
    "steal_to_even_sale": (9.2, 6.0, 1.3),
    "rob": (14.3, 12.7, 8.9),
    "delay": (13.9, 9.8, 13.1),
    "unleash": (11.1, 12.5, 8.9),
    "unleash_own_point": (-4.7, -4.0, -7.2),
    "unleash_own_land": (-14.2, -9.9, -5.0),
    "unleash_rivals_point": (0.8, 3.4, 3.5),
    "unleash_leaders_point": (1.2, -0.1, 3.0),
    "draw": (8.7, 11.0, 8.1),
    "block": (5.3, 2.3, 4.3),
    "block_point": (4.1, 4.3, 1.4),
    "end_with_too_many": (3.0, 7.7, 3.4),
    "discard_building": (-9.4, -3.8, -4.2),
    "discard_gold": (-14.4, -10.6, -8.8),
    "discard_land": (-7.5, 11.3, -1.0),
    "discard_room": (-1.5, -2.1, -2.1),
    "discard_attack": (-2.3, -10.3, 4.1),
    "discard_guard_of_point": (-0.4, -1.9, -1.2),
    "discard_duplicate": (5.1, 3.2, 0.6),
    "invest": (-3.4, 1.0, -0.8),
    "invest_more": (-0.1, 3.6, 0.9),
    "invest_building": (24.0, 7.9, -0.2),
    "invest_gold": (4.5, 4.0, 0.1),
    "invest_land": (-4.9, 3.1, 0.1),
    "invest_destruction": (-5.5, -0.2, 0.1),
    "invest_other_attack": (-4.2, -0.5, -0.6),
    "invest_catastrophe": (-1.6, 4.2, 0.1),
}
"""How much a move appeals. Ending the turn and accepting a hit have 0."""

WORTH = {
    "standing_point": (0.31, 0.57, 0.82),
    "sale_price": (0.44, 0.05, 0.07),
    "point_at_risk": (-0.04, -0.24, -0.2),
    "guarded_point_at_risk": (0.01, 0.06, 0.17),
    "land": (0.0, -0.17, 0.01),
    "free_room": (0.12, 0.17, 0.13),
    "held_building": (-0.22, -0.58, -0.56),
    "held_gold": (0.4, 0.47, 0.58),
    "held_building_with_room": (0.53, 1.0, 1.37),
    "held_land": (0.31, -0.24, -0.11),
    "held_attack": (-0.14, 0.23, 0.2),
    "held_draw": (0.24, 0.27, 0.29),
    "investment": (1.06, 0.03, 0.65),
    "invested_card": (-0.58, -0.54, -0.38),
    "invested_point": (0.72, 0.76, 0.58),
    "missed_turn": (-0.69, -0.87, -0.64),
}
"""What each thing that a player has adds to their final lead. A sale point adds 1."""


def weights(state: State) -> Weights:
    """The weights of both tables at this stage of the game."""
    return _at(min(EARLY, len(state.deck) / len(state.players)))


@lru_cache(maxsize=256)
def _at(cards: float) -> Weights:
    def between(early: float, late: float, empty: float) -> float:
        if cards < LATE:
            return empty + (late - empty) * cards / LATE
        return late + (early - late) * (cards - LATE) / (EARLY - LATE)

    return {name: between(*row) for name, row in (APPEAL | WORTH).items()}
