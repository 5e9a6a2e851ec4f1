"""F1 to F3, V1 to V5, and the score (B10)."""

import pytest

from tests.rulesets.build.positions import (
    BALL,
    COVE,
    GOLD,
    LAWYER,
    NORMAL,
    QUAKE,
    SEISMIC,
    TAPE,
    THIEF,
    VALLEY,
    A,
    B,
    C,
    holds,
    owns,
    table,
)
from turnstream.rulesets.build import RULES
from turnstream.rulesets.build import events as ev
from turnstream.rulesets.build import moves as mv


def invested(seat, *cards):
    return [*holds(seat, *cards), *(ev.CardInvested(seat, card) for card in cards)]


def sold(seat, *markers):
    return [*owns(seat, [VALLEY]), ev.LandSold(seat, 0, VALLEY, len(markers), markers, ())]


def results(*facts, **options):
    game = table(*facts, **options).after(ev.LastRoundEnded())
    return sorted(RULES.result(game.state), key=lambda standing: standing.seat)


def ranks(*facts, **options):
    return [standing.rank for standing in results(*facts, **options)]


def test_f1_an_investment_is_one_to_three_cards_from_the_hand():
    game = table(holds(A, GOLD, GOLD, BALL, COVE))
    game.when(A, mv.Invest(TAPE)).then_refused("B3")
    for card in (GOLD, BALL, GOLD):
        game = game.when(A, mv.Invest(card)).then(ev.CardInvested(A, card))
    game.when(A, mv.Invest(COVE)).then_refused("F1")


def test_f1_any_other_move_closes_the_investment():
    game = table(holds(A, GOLD, BALL, COVE)).when(A, mv.Invest(GOLD))
    game = game.when(A, mv.LayLand(COVE)).then(ev.InvestmentClosed(A), ev.LandLaid(A, COVE))
    game.when(A, mv.Invest(BALL)).then_refused("F1")


def test_f1_each_player_invests_once_per_game():
    game = table(invested(A, GOLD), holds(A, BALL), holds(B, BALL))
    game.when(A, mv.Invest(BALL)).then_refused("F1")
    game.when(A, mv.EndTurn()).when(B, mv.Invest(BALL)).then(ev.CardInvested(B, BALL))


def test_f1_not_in_the_last_round_nor_without_the_variant():
    table(holds(A, GOLD), [ev.LastRoundBegan(C)]).when(A, mv.Invest(GOLD)).then_refused("F1")
    table(holds(A, GOLD), foreign_capital=False).when(A, mv.Invest(GOLD)).then_refused("F1")


def test_f1_only_on_your_own_turn():
    game = table(holds(A, TAPE), holds(B, GOLD)).when(A, mv.Delay(TAPE, B))
    game.when(B, mv.Invest(GOLD)).then_refused("B7")


def test_f2_invested_cards_cannot_be_played_stolen_or_used_to_block():
    game = table(invested(A, COVE), holds(A, THIEF, TAPE), invested(B, LAWYER))
    game.when(A, mv.LayLand(COVE)).then_refused("B3")
    game.when(A, mv.StealCard(THIEF, B)).then_refused("B6")
    game.when(A, mv.Delay(TAPE, B)).then_includes(ev.HitTaken(B, TAPE), ev.PlayerDelayed(B))


def test_f3_the_example_two_invested_draw_one_and_none_draws_three():
    game = table(invested(B, BALL, GOLD), invested(A, GOLD, GOLD, GOLD), deck=())
    game = game.after(*holds(C, *[NORMAL] * 6), *[ev.CardDiscarded(C, NORMAL)] * 6)
    game = game.after(*holds(A, GOLD, GOLD, GOLD))
    game = game.when(A, mv.EndTurn()).then(
        ev.LastRoundBegan(A),
        ev.DeckShuffled((NORMAL,) * 6),
        ev.InvestmentReturned(B, (BALL, GOLD)),
        ev.CardsDrawn(B, (NORMAL,)),
        ev.CardsDrawn(C, (NORMAL,) * 3),
        ev.InvestmentReturned(A, (GOLD,) * 3),
        ev.TurnBegan(B),
    )
    assert game.state.players[B].hand == (BALL, GOLD, NORMAL)


@pytest.mark.parametrize("land", [0, 1, -1, 3])
def test_v1_only_a_completely_built_land_is_sold(land):
    game = table(owns(A, [SEISMIC, GOLD], [COVE], [COVE, GOLD]))
    game.when(A, mv.Sell(land)).then_refused("V1")


def test_v1_one_land_per_turn():
    game = table(owns(A, [COVE, GOLD], [COVE, GOLD])).when(A, mv.Sell(0))
    game.when(A, mv.Sell(0)).then_refused("V1")
    game.after(ev.TurnBegan(A)).when(A, mv.Sell(0)).then(ev.LandSold(A, 0, COVE, 1, (GOLD,), (), 2))


def test_v1_in_the_last_round_too_but_not_out_of_turn_or_without_the_variant():
    land = owns(A, [COVE, GOLD])
    assert mv.Sell(0) in table(land, [ev.LastRoundBegan(C)]).legal(A)
    table(land, fire_sale=False).when(A, mv.Sell(0)).then_refused("V1")
    hit = table(land, holds(A, GOLD), holds(B, TAPE), turn=B).when(B, mv.Delay(TAPE, A))
    hit.when(A, mv.Sell(0)).then_refused("B7")


@pytest.mark.parametrize(
    ("land", "points"),
    [
        ([COVE, NORMAL], 0),
        ([COVE, GOLD], 1),
        ([SEISMIC, NORMAL, NORMAL], 1),
        ([SEISMIC, GOLD, NORMAL], 1),
        ([SEISMIC, GOLD, GOLD], 2),
        ([VALLEY, NORMAL, NORMAL, NORMAL], 1),
        ([VALLEY, GOLD, NORMAL, NORMAL], 2),
        ([VALLEY, GOLD, GOLD, NORMAL], 2),
        ([VALLEY, GOLD, GOLD, GOLD], 3),
    ],
)
def test_v2_the_table_of_prices(land, points):
    game = table(owns(A, land))
    assert RULES.view(game.state, A).players[A].lands[0].sells_for == points
    assert RULES.view(game.when(A, mv.Sell(0)).state, A).players[A].score == points


def test_v3_the_example_keeps_the_gold_card_and_discards_the_rest():
    game = table(owns(A, ["Terreno Sismico", "Laboratorio Segreto", "Cantiere Eterno"]))
    game = game.when(A, mv.Sell(0))
    seller = game.state.players[A]
    assert (seller.lands, seller.markers) == ((), ("Cantiere Eterno",))
    assert game.state.discards == ("Laboratorio Segreto", "Terreno Sismico")


def test_v3_markers_are_safe_from_attacks_and_catastrophes():
    game = table(sold(B, GOLD), holds(A, BALL, QUAKE))
    game.when(A, mv.DestroyBuilding(BALL, B, 0, GOLD)).then_refused("B6")
    game.when(A, mv.Unleash(QUAKE)).then(ev.CatastrophePlayed(A, QUAKE, hit=()))


def test_b2_b10_a_normal_building_scores_one_a_gold_one_two_and_the_hand_nothing():
    facts = owns(A, [COVE, NORMAL]), owns(B, [SEISMIC, GOLD, NORMAL]), holds(C, GOLD)
    assert [(s.rank, s.sources) for s in results(*facts, fire_sale=False)] == [
        (2, {"buildings": 1}),
        (1, {"buildings": 3}),
        (3, {"buildings": 0}),
    ]


def test_b10_a_tie_goes_to_more_lands_and_is_then_shared():
    facts = owns(A, [COVE, GOLD]), owns(B, [COVE, GOLD], [COVE]), owns(C, [COVE, GOLD], [VALLEY])
    assert ranks(*facts, fire_sale=False) == [3, 1, 1]


def test_v4_the_score_is_sale_points_plus_buildings():
    standing = results(sold(A, GOLD, GOLD), owns(A, [SEISMIC, GOLD, NORMAL]))[A]
    assert (standing.score, standing.sources) == (5, {"buildings": 3, "sales": 2})


def test_v5_a_tie_goes_to_more_still_owned_and_only_then_to_more_lands():
    assert ranks(
        sold(A, GOLD),
        owns(A, [COVE, NORMAL], [COVE], [COVE]),
        owns(B, [COVE, GOLD]),
        sold(C, GOLD),
        owns(C, [COVE, NORMAL]),
    ) == [2, 1, 3]


def test_v5_the_tie_break_that_decided_has_a_name():
    facts = sold(A, GOLD), owns(A, [COVE, NORMAL], [COVE]), owns(B, [COVE, GOLD])
    game = table(*facts, sold(C, GOLD), owns(C, [COVE, NORMAL])).after(ev.LastRoundEnded())
    assert RULES.tie_break(game.state, B, A) == "still_owned"
    assert RULES.tie_break(game.state, A, C) == "lands"
