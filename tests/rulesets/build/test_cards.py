"""The stand-in set, and what an owner's set is refused for."""

import pytest

from tests.rulesets.build.positions import CARDS
from turnstream.engine.cards import shipped_cards
from turnstream.engine.texts import load_texts
from turnstream.rulesets.build import RULES
from turnstream.rulesets.build.cards import Card, Effect, Kind, check, whole_deck

STAND_IN = {card.name: card for card in shipped_cards(RULES)}
LAND = Card("Field", Kind.LAND, 9, terrain="flat", room=1)
HUT = Card("Hut", Kind.BUILDING, 10, points=1)


def test_b1_the_stand_in_set_is_about_110_playable_cards_of_five_kinds():
    cards = tuple(STAND_IN.values())
    assert 105 <= len(whole_deck(cards)) <= 118
    assert {card.kind for card in cards} == set(Kind)
    assert {card.effect for card in cards if card.kind is Kind.ATTACK} == set(Effect)
    assert list(check(cards)) == []


def test_the_three_cards_that_the_rules_name_are_as_they_describe():
    seismic = STAND_IN["Terreno Sismico"]
    assert (seismic.terrain, seismic.room) == ("seismic", 2)
    assert (STAND_IN["Cantiere Eterno"].points, STAND_IN["Laboratorio Segreto"].points) == (2, 1)


def test_every_stand_in_card_has_a_name_in_both_languages():
    texts = load_texts(RULES)
    for name in STAND_IN:
        assert texts["en"][f"card.{name}"] and texts["it"][f"card.{name}"]


@pytest.mark.parametrize(
    "cards", [CARDS, (LAND, HUT), (LAND, HUT, Card("Hut", Kind.BUILDING, points=1))]
)
def test_a_playable_set_passes(cards):
    assert list(check(cards)) == []


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ((LAND, Card("Hut", Kind.BUILDING, 9, points=1)), "has 18 cards; 6 players need 19"),
        ((LAND, *[HUT] * 50), "has 509 cards; the limit is 500"),
        ((HUT, HUT), "no land"),
        ((LAND, LAND, LAND), "no building"),
    ],
)
def test_a_deck_of_the_wrong_size_or_with_nothing_to_score_is_refused(cards, cause):
    (problem,) = check(cards)
    assert cause in problem


@pytest.mark.parametrize(
    ("card", "cause"),
    [
        (Card("X", Kind.LAND, terrain="flat"), "needs a value in the column room"),
        (Card("X", Kind.LAND, room=1), "needs a value in the column terrain"),
        (Card("X", Kind.BUILDING), "needs a value in the column points"),
        (Card("X", Kind.ATTACK), "needs a value in the column effect"),
        (Card("X", Kind.DEFENCE), "blocks, in draws, or in both"),
        (Card("X", Kind.BUILDING, points=1, draws=1), "no use for the column draws"),
        (Card("X", Kind.CATASTROPHE, terrain="flat", effect=Effect.MISS_TURN), "destroy_land or"),
        (Card("X", Kind.CATASTROPHE, terrain="flta", effect=Effect.DESTROY_LAND), "no land's"),
        (Card("X", Kind.LAND, terrain="Flat", room=1), "spelt both 'Flat' and 'flat'"),
        (Card("Hut", Kind.BUILDING, points=2), "different cards are called 'Hut'"),
    ],
)
def test_a_faulty_card_is_refused_with_its_cause(card, cause):
    (problem,) = check((LAND, HUT, card))
    assert cause in problem
