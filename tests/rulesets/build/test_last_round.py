"""B9: the last round has no thefts, and nothing hits a player whose last turn is over."""

import pytest

from tests.rulesets.build.balance import by_place, report, series
from tests.rulesets.build.positions import (
    BALL,
    DEED,
    GOLD,
    QUAKE,
    SEIZURE,
    THIEF,
    VALLEY,
    VERSION_1,
    A,
    B,
    C,
    holds,
    owns,
    table,
)
from turnstream.engine.audit import read_log
from turnstream.engine.simulation import play
from turnstream.rulesets.build import RULES
from turnstream.rulesets.build import events as ev
from turnstream.rulesets.build import moves as mv

LANDS = [event for seat in (A, B, C) for event in owns(seat, [VALLEY, GOLD])]


def second_to_play(*cards, rules=RULES):
    """The last round goes C, A, B, and it is A's turn."""
    hands = holds(A, *cards), holds(B, GOLD), holds(C, GOLD)
    return table(LANDS, *hands, [ev.LastRoundBegan(B)], rules=rules)


def safe(game):
    return [player.safe for player in game.rules.view(game.state, None).players]


@pytest.mark.parametrize(("rules", "held"), [(RULES, 6), (VERSION_1, 3)])
def test_b9_the_new_deck_makes_up_the_hand_left_short_but_in_version_1(rules, held):
    discards = [*holds(C, *[GOLD] * 12), *[ev.CardDiscarded(C, GOLD)] * 12]
    game = table(deck=(), rules=rules).after(*discards).when(A, mv.EndTurn())
    assert [len(player.hand) for player in game.state.players] == [held, 3, 3]


def test_b9_a_player_is_safe_from_the_end_of_their_last_turn():
    assert safe(table(turn=C)) == safe(table([ev.LastRoundBegan(B)], turn=C)) == [False] * 3
    assert safe(second_to_play()) == [False, False, True]
    assert safe(second_to_play().when(A, mv.EndTurn())) == [True, False, True]


@pytest.mark.parametrize(
    "move", [mv.DestroyBuilding(BALL, C, 0, GOLD), mv.DestroyLand(SEIZURE, C, 0)]
)
def test_b9_no_attack_destroys_what_a_safe_player_has_but_in_version_1(move):
    game = second_to_play(move.card)
    game.when(A, move).then_refused("B9")
    assert {one.target for one in game.legal(A) if type(one) is type(move)} == {A, B}
    hit = second_to_play(move.card, rules=VERSION_1).when(A, move).when(C, mv.Accept())
    assert VERSION_1.view(hit.state, None).players[C].score == 0


@pytest.mark.parametrize(("rules", "hit"), [(RULES, (A, B)), (VERSION_1, (A, B, C))])
def test_b9_a_catastrophe_spares_a_safe_player_but_in_version_1(rules, hit):
    game = second_to_play(QUAKE, rules=rules)
    game.when(A, mv.Unleash(QUAKE)).then_includes(ev.CatastrophePlayed(A, QUAKE, hit))


@pytest.mark.parametrize("move", [mv.StealBuilding(DEED, B, 0, GOLD, 0), mv.StealCard(THIEF, B)])
def test_b9_nothing_is_stolen_in_the_last_round_but_in_version_1(move):
    game = second_to_play(move.card)
    game.when(A, move).then_refused("B9")
    assert game.legal(A) == [mv.EndTurn()]
    robbed = second_to_play(move.card, rules=VERSION_1).when(A, move).when(B, mv.Accept())
    assert isinstance(robbed.events[1], ev.BuildingStolen | ev.CardStolen)


@pytest.mark.parametrize(("rules", "invests"), [(RULES, False), (VERSION_1, True)])
def test_b9_a_bot_keeps_no_theft_for_a_last_round_that_bars_it(rules, invests):
    game = table(holds(A, DEED), rules=rules)
    assert (mv.Invest(DEED) in rules.candidates(game.state, A)) is invests


def test_the_manuals_script_counts_wins_in_the_order_of_the_last_turns():
    game = play(series("build", 3, 1, "random"), 0)
    facts = [fact for record in read_log(game.log).to_log().records for fact in record.facts]
    last_turns = [fact.data["seat"] for fact in facts if fact.type == "TurnBegan"][-3:]
    assert [one.seat for one in by_place(game)] == last_turns
    place = last_turns.index(game.standings[0].seat)
    assert list(report([by_place(game)]))[place].startswith(f"place {place + 1}: 100.0%")
