"""A small card set, and positions made from past events."""

from turnstream.engine.testing import given
from turnstream.rulesets.build import RULES
from turnstream.rulesets.build.cards import Blocks, Card, Effect, Kind
from turnstream.rulesets.build.events import (
    BuildingBuilt,
    CardsDrawn,
    DeckShuffled,
    LandLaid,
    TurnBegan,
)

(VERSION_1,) = RULES.earlier
A, B, C = range(3)

# The rules are tested on cards of their own, so that the stand-in set can be tuned freely.
CARDS = (
    Card("Cove", Kind.LAND, 4, terrain="coastal", room=1),
    Card("Terreno Sismico", Kind.LAND, 4, terrain="seismic", room=2),
    Card("Valley", Kind.LAND, 4, terrain="seismic", room=3),
    Card("Laboratorio Segreto", Kind.BUILDING, 9, points=1),
    Card("Cantiere Eterno", Kind.BUILDING, 6, points=2),
    Card("Ball", Kind.ATTACK, 2, effect=Effect.DESTROY_BUILDING),
    Card("Seizure", Kind.ATTACK, 2, effect=Effect.DESTROY_LAND),
    Card("Deed", Kind.ATTACK, 2, effect=Effect.STEAL_BUILDING),
    Card("Thief", Kind.ATTACK, 2, effect=Effect.STEAL_CARD),
    Card("Tape", Kind.ATTACK, 2, effect=Effect.MISS_TURN),
    Card("Lawyer", Kind.DEFENCE, 2, blocks=Blocks.ATTACK),
    Card("Shelter", Kind.DEFENCE, 2, blocks=Blocks.CATASTROPHE),
    Card("Policy", Kind.DEFENCE, 2, blocks=Blocks.BOTH, draws=1),
    Card("Grant", Kind.DEFENCE, 2, draws=2),
    Card("Quake", Kind.CATASTROPHE, terrain="seismic", effect=Effect.DESTROY_LAND),
    Card("Tremor", Kind.CATASTROPHE, terrain="seismic", effect=Effect.DESTROY_BUILDING),
)
COVE, SEISMIC, VALLEY, NORMAL, GOLD, BALL, SEIZURE, DEED, THIEF, TAPE = (c.name for c in CARDS[:10])
LAWYER, SHELTER, POLICY, GRANT, QUAKE, TREMOR = (card.name for card in CARDS[10:])


def holds(seat, *cards):
    return [CardsDrawn(seat, cards)]


def owns(seat, *lands):
    """Each land is its card, then its buildings."""
    events = []
    for place, (land, *buildings) in enumerate(lands):
        events += [CardsDrawn(seat, (land, *buildings)), LandLaid(seat, land)]
        events += [BuildingBuilt(seat, building, place, land) for building in buildings]
    return events


def table(*facts, deck=(NORMAL,) * 9, turn=A, rules=RULES, **options):
    """Three players, in the middle of a turn, with these hands and lands and no discards."""
    events = [event for fact in facts for event in fact]
    return given(
        rules, *events, DeckShuffled(deck), TurnBegan(turn), seats=3, cards=CARDS, **options
    )


def movers(position):
    return RULES.to_move(position.state, position.seats)
