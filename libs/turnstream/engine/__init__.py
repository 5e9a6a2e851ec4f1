"""What a game author imports. Nothing here talks to Redis or the network."""

from turnstream.contracts.results import Standing
from turnstream.contracts.views import Blank
from turnstream.engine.layout import (
    Dice,
    Grid,
    Hand,
    PerSeat,
    Piece,
    Pile,
    Text,
    Track,
    Trick,
    Undrawn,
)
from turnstream.engine.memo import once_per_state
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import (
    AnyRuleset,
    CardSet,
    Effort,
    NoOptions,
    Refusal,
    Ruleset,
    Seat,
    Unfolding,
    advance,
    rank,
)
from turnstream.engine.standings import rank_lowest, rank_teams, rank_together

__all__ = [
    "AnyRuleset",
    "Blank",
    "CardSet",
    "Dice",
    "Effort",
    "Grid",
    "Hand",
    "NoOptions",
    "PerSeat",
    "Piece",
    "Pile",
    "QuickRng",
    "Refusal",
    "Rng",
    "Ruleset",
    "Seat",
    "Standing",
    "Text",
    "Track",
    "Trick",
    "Undrawn",
    "Unfolding",
    "advance",
    "once_per_state",
    "rank",
    "rank_lowest",
    "rank_teams",
    "rank_together",
]
