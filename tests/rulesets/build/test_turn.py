"""B1 to B4, B8 and B9: the deal, the turn, building and the last round."""

import pytest

from tests.rulesets.build.positions import (
    BALL,
    COVE,
    GOLD,
    GRANT,
    LAWYER,
    NORMAL,
    SEISMIC,
    TAPE,
    VALLEY,
    A,
    B,
    C,
    holds,
    movers,
    owns,
    table,
)
from turnstream.engine import QuickRng
from turnstream.engine.testing import dealt
from turnstream.rulesets.build import RULES
from turnstream.rulesets.build import events as ev
from turnstream.rulesets.build import moves as mv


@pytest.mark.parametrize("move", [mv.LayLand(GOLD), mv.Build(COVE, 0), mv.Unleash(BALL)])
def test_b1_a_card_is_played_as_its_own_kind(move):
    table(holds(A, GOLD, COVE, BALL), owns(A, [VALLEY])).when(A, move).then_refused("B1")


@pytest.mark.parametrize(("land", "room"), [(COVE, 1), (SEISMIC, 2), (VALLEY, 3)])
def test_b2_a_land_has_room_for_one_two_or_three(land, room):
    game = table(holds(A, *[NORMAL] * 4), owns(A, [land]))
    for _ in range(room):
        game = game.when(A, mv.Build(NORMAL, 0)).then(ev.BuildingBuilt(A, NORMAL, 0, land))
    game.when(A, mv.Build(NORMAL, 0)).then_refused("B4")


@pytest.mark.parametrize("seats", range(2, 7))
def test_b3_three_cards_each_and_a_random_player_draws_a_fourth(seats):
    starters = set()
    for seed in range(30):
        game = dealt(RULES, seats=seats, seed=seed)
        (first,) = movers(game)
        starters.add(first)
        sizes = [len(player.hand) for player in game.state.players]
        assert sizes == [4 if seat == first else 3 for seat in range(seats)]
    assert starters == set(range(seats))


def test_b3_a_turn_ends_by_drawing_up_to_three_and_passes_clockwise():
    game = table(holds(C, BALL), deck=(GOLD, COVE, TAPE, NORMAL), turn=C)
    game.when(C, mv.EndTurn()).then(
        ev.CardsDrawn(C, (GOLD, COVE)), ev.TurnBegan(A), ev.CardsDrawn(A, (TAPE,))
    )


def test_b3_a_hand_of_three_neither_draws_nor_discards():
    game = table(holds(A, BALL, GOLD, TAPE))
    game.when(A, mv.EndTurn()).then(ev.TurnBegan(B), ev.CardsDrawn(B, (NORMAL,)))


def test_b3_a_larger_hand_is_discarded_down_to_three():
    game = table(holds(A, COVE, GOLD, GOLD, BALL, TAPE))
    game.when(A, mv.Discard(BALL)).then_refused("B3")
    game = game.when(A, mv.EndTurn()).then(ev.DiscardingBegan(A))
    game.when(A, mv.LayLand(COVE)).then_refused("B3")
    game.when(A, mv.Discard(LAWYER)).then_refused("B3")
    game = game.when(A, mv.Discard(BALL)).then(ev.CardDiscarded(A, BALL))
    game.when(A, mv.Discard(GOLD)).then(
        ev.CardDiscarded(A, GOLD), ev.TurnBegan(B), ev.CardsDrawn(B, (NORMAL,))
    )


def test_b3_even_a_hand_of_identical_cards_is_asked_what_to_discard():
    game = table(holds(A, *[GOLD] * 4)).when(A, mv.EndTurn()).then(ev.DiscardingBegan(A))
    assert game.legal(A) == [mv.Discard(GOLD)]


def test_b3_any_number_of_cards_may_be_played_but_only_from_the_hand():
    game = table(holds(A, SEISMIC, GOLD, NORMAL, COVE))
    for move in (mv.LayLand(SEISMIC), mv.Build(GOLD, 0), mv.LayLand(COVE), mv.Build(NORMAL, 1)):
        game = game.when(A, move)
    assert game.state.players[A].hand == ()
    game.when(A, mv.Build(GOLD, 0)).then_refused("B3")
    game.when(A, mv.LayLand("no such card")).then_refused("B3")


def test_b3_nobody_moves_out_of_turn():
    game = table(holds(B, COVE))
    assert game.legal(B) == []
    assert RULES.decide(game.state, B, mv.LayLand(COVE), QuickRng(0)).rule == "B3"


def test_b4_you_own_at_most_three_lands():
    game = table(holds(A, COVE, VALLEY), owns(A, [COVE], [COVE]))
    game = game.when(A, mv.LayLand(COVE)).then(ev.LandLaid(A, COVE))
    game.when(A, mv.LayLand(VALLEY)).then_refused("B4")


@pytest.mark.parametrize("land", [-1, 1, 10**30])
def test_b4_a_building_goes_on_a_land_of_your_own(land):
    game = table(holds(A, GOLD), owns(A, [VALLEY]), owns(B, [VALLEY], [VALLEY]))
    game.when(A, mv.Build(GOLD, land)).then_refused("B4")


def discarded(*cards):
    return [ev.CardsDrawn(A, cards), *(ev.CardDiscarded(A, card) for card in cards)]


def test_b8_b9_the_turn_that_empties_the_deck_is_followed_by_foreign_capital():
    game = table(deck=(GOLD,), turn=B).after(*discarded(*[NORMAL] * 12), ev.CardsDrawn(B, (GOLD,)))
    game.when(B, mv.EndTurn()).then(
        ev.LastRoundBegan(final_seat=B),
        ev.DeckShuffled((NORMAL,) * 12),
        ev.CardsDrawn(B, (NORMAL,) * 2),
        ev.CardsDrawn(C, (NORMAL,) * 3),
        ev.CardsDrawn(A, (NORMAL,) * 3),
        ev.CardsDrawn(B, (NORMAL,) * 3),
        ev.TurnBegan(C),
    )


def test_b9_a_turn_is_finished_with_what_there_is():
    table(deck=(GOLD,)).when(A, mv.EndTurn()).then(
        ev.CardsDrawn(A, (GOLD,)), ev.LastRoundBegan(A), ev.DeckShuffled(()), ev.TurnBegan(B)
    )


def test_b9_a_player_who_opens_a_turn_with_the_last_card_plays_that_turn():
    game = table(holds(A, GOLD, GOLD, GOLD), deck=(COVE,))
    game = game.when(A, mv.EndTurn()).then(ev.TurnBegan(B), ev.CardsDrawn(B, (COVE,)))
    game.when(B, mv.LayLand(COVE)).when(B, mv.EndTurn()).then_includes(ev.LastRoundBegan(B))


def test_b9_foreign_capital_stops_when_the_new_deck_is_empty():
    game = table(holds(A, GOLD, GOLD, GOLD), deck=()).after(*discarded(*[NORMAL] * 4))
    game.when(A, mv.EndTurn()).then(
        ev.LastRoundBegan(A),
        ev.DeckShuffled((NORMAL,) * 4),
        ev.CardsDrawn(B, (NORMAL,) * 3),
        ev.CardsDrawn(C, (NORMAL,)),
        ev.TurnBegan(B),
    )


def test_b9_everyone_has_one_more_turn_with_no_drawing_or_discarding():
    game = table([ev.LastRoundBegan(A)], holds(B, *[GOLD] * 6), turn=B)
    game = game.when(B, mv.EndTurn()).then(ev.TurnBegan(C))
    game = game.when(C, mv.EndTurn()).then(ev.TurnBegan(A))
    assert RULES.result(game.state) is None
    game = game.when(A, mv.EndTurn()).then(ev.LastRoundEnded())
    assert movers(game) == ()
    assert RULES.result(game.state)


def test_b9_nobody_misses_a_turn_in_the_last_round():
    game = table([ev.PlayerDelayed(B)], holds(B, TAPE), deck=())
    game = game.when(A, mv.EndTurn()).then_includes(ev.TurnBegan(B))
    game = game.when(B, mv.Delay(TAPE, C))
    assert game.events[-1] == ev.HitTaken(C, TAPE)
    game.when(B, mv.EndTurn()).then(ev.TurnBegan(C))


def test_b9_a_defence_draws_in_the_last_round_but_there_is_no_second_reshuffle():
    game = table([ev.LastRoundBegan(A)], holds(B, GRANT, GRANT), deck=(GOLD,), turn=B)
    game = game.when(B, mv.Draw(GRANT)).then(ev.DefencePlayed(B, GRANT), ev.CardsDrawn(B, (GOLD,)))
    game = game.when(B, mv.Draw(GRANT)).then(ev.DefencePlayed(B, GRANT))
    game.when(B, mv.EndTurn()).then(ev.TurnBegan(C))
