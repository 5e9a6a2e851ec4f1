"""B5 to B7: attacks, catastrophes and the answers to them."""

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
    SEIZURE,
    SHELTER,
    TAPE,
    THIEF,
    TREMOR,
    VALLEY,
    A,
    B,
    C,
    holds,
    movers,
    owns,
    table,
)
from turnstream.rulesets.build import RULES
from turnstream.rulesets.build import events as ev
from turnstream.rulesets.build import moves as mv
from turnstream.rulesets.build.cards import Effect
from turnstream.rulesets.build.state import Land


def test_b5_an_attack_may_hit_yourself_and_you_answer_it_too():
    game = table(holds(A, SEIZURE, LAWYER), owns(A, [COVE])).when(A, mv.DestroyLand(SEIZURE, A, 0))
    assert game.legal(A) == [mv.Block(LAWYER), mv.Accept()]
    game.when(A, mv.Accept()).then(ev.HitTaken(A, SEIZURE), ev.LandDestroyed(A, 0, COVE, ()))


@pytest.mark.parametrize("target", [-1, 3, 10**30])
def test_b5_an_attack_hits_a_player_at_the_table(target):
    table(holds(A, TAPE)).when(A, mv.Delay(TAPE, target)).then_refused("B5")


@pytest.mark.parametrize(
    ("move", "blockers"),
    [(mv.Delay(TAPE, B), [LAWYER, POLICY]), (mv.Unleash(QUAKE), [POLICY, SHELTER])],
)
def test_b5_a_defence_stops_what_its_card_says(move, blockers):
    defences = holds(B, LAWYER, SHELTER, POLICY, GRANT)
    game = table(holds(A, move.card), defences, owns(B, [VALLEY])).when(A, move)
    assert game.legal(B) == [*map(mv.Block, blockers), mv.Accept()]
    game.when(B, mv.Block(GRANT)).then_refused("B7")


def test_b5_a_defence_that_draws_is_played_on_your_own_turn():
    game = table(holds(A, GRANT, POLICY, LAWYER), deck=(GOLD, COVE, BALL))
    game.when(A, mv.Draw(GRANT)).then(ev.DefencePlayed(A, GRANT), ev.CardsDrawn(A, (GOLD, COVE)))
    game.when(A, mv.Draw(POLICY)).then(ev.DefencePlayed(A, POLICY), ev.CardsDrawn(A, (GOLD,)))
    game.when(A, mv.Draw(LAWYER)).then_refused("B5")


def test_b5_a_defence_may_both_block_and_draw():
    game = table(holds(A, TAPE), holds(B, POLICY)).when(A, mv.Delay(TAPE, B))
    game.when(B, mv.Block(POLICY)).then(ev.HitBlocked(B, POLICY, TAPE), ev.CardsDrawn(B, (NORMAL,)))


def test_b5_b6_a_catastrophe_destroys_every_land_of_its_terrain():
    lands = owns(B, [SEISMIC, GOLD], [COVE, NORMAL], [VALLEY]), owns(C, [COVE]), owns(A, [VALLEY])
    game = table(holds(A, QUAKE), *lands).when(A, mv.Unleash(QUAKE))
    game.then(
        ev.CatastrophePlayed(A, QUAKE, hit=(A, B)),
        ev.HitTaken(A, QUAKE),
        ev.LandDestroyed(A, 0, VALLEY, ()),
        ev.HitTaken(B, QUAKE),
        ev.LandDestroyed(B, 2, VALLEY, ()),
        ev.LandDestroyed(B, 0, SEISMIC, (GOLD,)),
    )
    assert game.state.players[B].lands == (Land(COVE, (NORMAL,)),)


def test_b6_a_lesser_catastrophe_destroys_the_buildings_and_leaves_the_land():
    game = table(holds(A, TREMOR), owns(B, [SEISMIC, GOLD, NORMAL], [VALLEY]))
    game = game.when(A, mv.Unleash(TREMOR)).then(
        ev.CatastrophePlayed(A, TREMOR, hit=(B,)),
        ev.HitTaken(B, TREMOR),
        ev.BuildingsDestroyed(B, 0, SEISMIC, (GOLD, NORMAL)),
    )
    assert game.state.players[B].lands == (Land(SEISMIC), Land(VALLEY))


def test_b5_a_catastrophe_may_hit_nobody():
    game = table(holds(A, QUAKE)).when(A, mv.Unleash(QUAKE))
    assert game.then(ev.CatastrophePlayed(A, QUAKE, hit=())).legal(A) == [mv.EndTurn()]


def test_b6_destroying_a_building_discards_it_with_the_spent_card():
    game = table(holds(A, BALL), owns(B, [VALLEY, GOLD, NORMAL, GOLD]))
    game = game.when(A, mv.DestroyBuilding(BALL, B, 0, GOLD)).then(
        ev.AttackPlayed(A, BALL, Effect.DESTROY_BUILDING, B, 0, VALLEY, GOLD),
        ev.HitTaken(B, BALL),
        ev.BuildingsDestroyed(B, 0, VALLEY, (GOLD,)),
    )
    assert game.state.players[B].lands == (Land(VALLEY, (NORMAL, GOLD)),)
    assert game.state.discards == (BALL, GOLD)


def test_b6_a_destroyed_land_takes_its_buildings_with_it():
    game = table(holds(A, SEIZURE), owns(B, [SEISMIC, GOLD], [COVE]))
    game = game.when(A, mv.DestroyLand(SEIZURE, B, 0))
    assert game.state.players[B].lands == (Land(COVE),)
    assert game.state.discards == (SEIZURE, GOLD, SEISMIC)


def test_b6_a_stolen_building_goes_where_the_thief_has_room():
    game = table(holds(A, DEED), owns(A, [COVE, NORMAL], [VALLEY]), owns(B, [SEISMIC, GOLD]))
    game.when(A, mv.StealBuilding(DEED, B, 0, GOLD, onto=0)).then_refused("B6")
    game = game.when(A, mv.StealBuilding(DEED, B, 0, GOLD, onto=1))
    game.then_includes(ev.BuildingStolen(A, B, 0, GOLD, 1))
    assert game.state.players[A].lands[1] == Land(VALLEY, (GOLD,))
    assert game.state.players[B].lands == (Land(SEISMIC),)


def test_b6_stealing_your_own_building_moves_it():
    game = table(holds(A, DEED), owns(A, [VALLEY, GOLD], [COVE]))
    game = game.when(A, mv.StealBuilding(DEED, A, 0, GOLD, onto=1))
    assert game.state.players[A].lands == (Land(VALLEY), Land(COVE, (GOLD,)))


def test_b6_a_stolen_card_is_any_one_of_the_hand():
    game = table(holds(A, THIEF), holds(B, GOLD, COVE, BALL)).when(A, mv.StealCard(THIEF, B))
    stolen = set()
    for game.draws in range(20):
        thief, victim, _ = game.when(B, mv.Accept()).state.players
        assert sorted(thief.hand + victim.hand) == sorted([GOLD, COVE, BALL])
        stolen.add(thief.hand)
    assert stolen == {(GOLD,), (COVE,), (BALL,)}


@pytest.mark.parametrize(
    "move",
    [
        mv.DestroyBuilding(BALL, B, 0, NORMAL),
        mv.DestroyBuilding(BALL, B, -1, GOLD),
        mv.DestroyLand(SEIZURE, C, 0),
        mv.StealBuilding(DEED, B, 0, GOLD, 0),
        mv.StealCard(THIEF, B),
        mv.StealCard(THIEF, A),
    ],
)
def test_b6_the_target_must_exist(move):
    table(holds(A, move.card), owns(B, [COVE, GOLD])).when(A, move).then_refused("B6")


@pytest.mark.parametrize("card", [BALL, QUAKE])
def test_b6_a_card_has_only_its_own_effect(card):
    table(holds(A, card), owns(B, [VALLEY])).when(A, mv.DestroyLand(card, B, 0)).then_refused("B6")


def test_b6_missed_turns_add_up():
    game = table(holds(A, TAPE, TAPE), deck=(NORMAL,) * 30)
    game = game.when(A, mv.Delay(TAPE, B)).when(A, mv.Delay(TAPE, B))
    turns = []
    for _ in range(5):
        game = game.when(game.state.turn, mv.EndTurn())
        if game.legal(game.state.turn) == [mv.Discard(NORMAL)]:
            game = game.when(game.state.turn, mv.Discard(NORMAL))
        turns.append(game.state.turn)
    assert turns == [C, A, C, A, B]


def test_b6_when_everyone_misses_a_turn_play_comes_round_again():
    game = table(holds(A, GOLD, GOLD, GOLD), [ev.PlayerDelayed(seat) for seat in (A, B, C)])
    game.when(A, mv.EndTurn()).then_includes(
        ev.TurnMissed(B), ev.TurnMissed(C), ev.TurnMissed(A), ev.TurnBegan(B)
    )


def test_b7_answers_go_clockwise_and_a_defence_saves_its_player_alone():
    lands = [owns(seat, [SEISMIC, GOLD]) for seat in (A, B, C)]
    game = table(holds(B, QUAKE, GOLD), holds(C, SHELTER), holds(A, BALL), *lands, turn=B)
    game = game.when(B, mv.Unleash(QUAKE)).then(ev.CatastrophePlayed(B, QUAKE, hit=(B, C, A)))
    game = game.when(B, mv.Accept()).when(C, mv.Block(SHELTER)).when(A, mv.Accept())
    assert [len(player.lands) for player in game.state.players] == [0, 0, 1]
    assert movers(game) == (B,)


def test_b7_a_player_with_any_card_is_asked_and_must_answer():
    game = table(holds(A, TAPE), holds(B, COVE)).when(A, mv.Delay(TAPE, B))
    assert (game.legal(A), game.legal(B)) == ([], [mv.Accept()])
    game.when(B, mv.LayLand(COVE)).then_refused("B7")
    game.when(B, mv.Block(LAWYER)).then_refused("B7")


def test_b7_there_is_no_answer_without_a_hit():
    game = table(holds(A, LAWYER))
    game.when(A, mv.Block(LAWYER)).then_refused("B7")
    game.when(A, mv.Accept()).then_refused("B7")


def test_b7_a_spent_defence_is_replaced_only_on_its_players_own_turn():
    game = table(holds(A, TAPE, GOLD, GOLD, GOLD), holds(B, LAWYER, GOLD)).when(
        A, mv.Delay(TAPE, B)
    )
    game = game.when(B, mv.Block(LAWYER)).then(ev.HitBlocked(B, LAWYER, TAPE))
    game = game.when(A, mv.EndTurn()).then(ev.TurnBegan(B), ev.CardsDrawn(B, (NORMAL,)))
    game.when(B, mv.EndTurn()).then_includes(ev.CardsDrawn(B, (NORMAL,)), ev.TurnBegan(C))


@pytest.mark.parametrize("card", [POLICY, GOLD])
@pytest.mark.parametrize("move", [mv.Delay(TAPE, B), mv.Unleash(QUAKE)])
def test_b7_the_order_to_accept_attacks_applies_whatever_the_hand_holds(card, move):
    game = table(holds(A, move.card), holds(B, card), owns(B, [VALLEY]))
    assert RULES.ordered_move(game.state, A, "accept_attacks") is None
    assert RULES.ordered_move(game.when(A, move).state, B, "accept_attacks") == mv.Accept()
