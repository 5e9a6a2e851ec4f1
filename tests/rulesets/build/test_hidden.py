"""Nothing that a seat is sent gives a hidden card away."""

import msgspec
import pytest

from tests.rulesets.build.positions import (
    BALL,
    COVE,
    DEED,
    GOLD,
    GRANT,
    LAWYER,
    NORMAL,
    POLICY,
    QUAKE,
    SEISMIC,
    TAPE,
    THIEF,
    VALLEY,
    VERSION_1,
    A,
    B,
    C,
    holds,
    movers,
    owns,
    table,
)
from turnstream.rulesets.build import RULES, hidden
from turnstream.rulesets.build import events as ev
from turnstream.rulesets.build import moves as mv


def sent(outcome, viewer):
    """All that reaches a viewer after a move."""
    return msgspec.json.encode(
        [
            [RULES.redact(event, viewer) for event in outcome.events],
            RULES.view(outcome.state, viewer),
            [] if viewer is None else outcome.legal(viewer),
            movers(outcome),
        ]
    )


@pytest.mark.parametrize("viewer", [A, C, None])
@pytest.mark.parametrize("move", [mv.Delay(TAPE, B), mv.Unleash(QUAKE)])
def test_b7_being_asked_and_accepting_look_the_same_with_or_without_a_defence(move, viewer):
    def story(card):
        asked = table(holds(A, move.card), holds(B, card), owns(B, [VALLEY])).when(A, move)
        return sent(asked, viewer), sent(asked.when(B, mv.Accept()), viewer)

    assert story(POLICY) == story(GOLD)


@pytest.mark.parametrize(("viewer", "knows"), [(A, True), (B, True), (C, False), (None, False)])
def test_a_stolen_card_is_known_to_the_two_players_alone(viewer, knows):
    game = table(holds(A, THIEF), holds(B, DEED)).when(A, mv.StealCard(THIEF, B))
    assert (DEED.encode() in sent(game.when(B, mv.Accept()), viewer)) is knows


@pytest.mark.parametrize(("viewer", "knows"), [(A, True), (B, False), (None, False)])
def test_invested_cards_are_known_to_their_owner_alone_and_their_number_to_all(viewer, knows):
    invested = table(holds(A, DEED), deck=()).when(A, mv.Invest(DEED))
    returned = invested.when(A, mv.EndTurn())
    assert RULES.view(invested.state, viewer).players[A].invested_size == 1
    assert (DEED.encode() in sent(invested, viewer)) is knows
    assert (DEED.encode() in sent(returned, viewer)) is knows


@pytest.mark.parametrize("viewer", [A, B, None])
def test_nobody_sees_the_order_of_the_deck(viewer):
    assert RULES.redact(ev.DeckShuffled((GOLD, COVE)), viewer) == hidden.DeckShuffledUnseen(2)
    one, other = (table(deck=deck).state for deck in [(GOLD, COVE), (COVE, GOLD)])
    assert RULES.view(one, viewer) == RULES.view(other, viewer)


@pytest.mark.parametrize("viewer", [A, B, None])
@pytest.mark.parametrize("rules", [RULES, VERSION_1])
def test_v3_others_are_sent_only_the_number_of_markers_but_in_version_1_the_names(rules, viewer):
    sold = table(owns(A, [SEISMIC, NORMAL, GOLD]), rules=rules).when(A, mv.Sell(0))
    seller = rules.view(sold.state, viewer).players[A]
    knows = viewer == A or rules is VERSION_1
    assert (seller.score, seller.marker_count) == (1, 1)
    assert seller.markers == ((GOLD,) if knows else None)
    assert (GOLD.encode() in sent(sold, viewer)) is knows
    assert rules.open_view(sold.state).players[A].markers == (GOLD,)


def test_drawn_cards_are_shown_to_others_as_a_number():
    drawn = ev.CardsDrawn(A, (GOLD, COVE))
    assert RULES.redact(drawn, A) == drawn
    assert RULES.redact(drawn, B) == RULES.redact(drawn, None) == hidden.CardsDrawnUnseen(A, 2)


@pytest.mark.parametrize(
    "probe",
    [
        mv.Build(GOLD, 0),
        mv.Invest(GOLD),
        mv.Discard(GOLD),
        mv.Block(LAWYER),
        mv.Draw(GRANT),
        mv.DestroyBuilding(BALL, B, 0, GOLD),
    ],
)
def test_a_refusal_does_not_tell_where_a_card_is(probe):
    def refusal(*cards):
        game = table(holds(A, BALL), holds(B, *cards), owns(B, [VALLEY]), deck=cards)
        return game.when(A, probe).refusal

    assert refusal(GOLD, LAWYER, GRANT) == refusal(NORMAL, NORMAL, NORMAL) is not None


def test_the_open_view_shows_every_hand_and_investment():
    game = table(holds(A, DEED, GOLD), holds(B, BALL)).when(A, mv.Invest(DEED))
    players = RULES.open_view(game.state).players
    assert [(p.hand, p.invested) for p in players] == [((GOLD,), (DEED,)), ((BALL,), ()), ((), ())]


@pytest.mark.parametrize(
    ("move", "reveals"),
    [(mv.Invest(COVE), False), (mv.Sell(0), False), (mv.LayLand(COVE), True), (mv.EndTurn(), True)],
)
def test_only_a_move_that_shows_no_new_card_can_be_undone(move, reveals):
    outcome = table(holds(A, COVE), owns(A, [COVE, GOLD])).when(A, move)
    assert any(map(RULES.reveals, outcome.events)) is reveals
