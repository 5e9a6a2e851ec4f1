import pytest

from tests.rulesets.dragon.positions import A, B, C, kinds, palace, player, strikes, wall
from turnstream.engine import QuickRng
from turnstream.engine.testing import dealt
from turnstream.rulesets.dragon import RULES
from turnstream.rulesets.dragon import events as e
from turnstream.rulesets.dragon.components import YOUNG_TILES
from turnstream.rulesets.dragon.moves import (
    Demolish,
    Discard,
    Recruit,
    Release,
    ReturnGoods,
    TopUp,
    TurnAway,
    UseCharter,
)
from turnstream.rulesets.dragon.state import Duty, Palace

NEXT_MONTH = e.MonthBegan(8, "peace")
NOTHING = player(palaces=(), yuan=0)


def happens(super_event, *players, event="peace", **fields):
    return strikes(event, *players, month=7, super_event=super_event, **fields)


def test_s1_one_of_ten_is_drawn_only_with_the_option():
    drawn = {
        dealt(RULES, seats=2, seed=n, super_events="open").state.super_event for n in range(80)
    }
    assert len(drawn) == 10
    off = dealt(RULES, seats=2).state
    assert off.super_event is off.face_down is None


def test_s1_a_hidden_one_is_seen_by_nobody_until_the_game_is_replayed():
    state = dealt(RULES, seats=2, super_events="hidden").state
    laid = e.SuperEventLaidFaceDown(state.face_down)
    for seat in (A, B, None):
        assert state.face_down not in repr(RULES.view(state, seat))
        assert RULES.redact(laid, seat) == e.SuperEventLaidFaceDown(None)
    assert RULES.open_view(state).super_event == state.face_down
    seen, rng = RULES.view(state, A), QuickRng(0)
    assert len({RULES.sample(seen, A, state.options, rng).face_down for _ in range(100)}) == 10


def test_s1_turning_a_hidden_one_up_bars_an_undo():
    game = strikes("peace", month=7, face_down="tornado")
    assert [RULES.reveals(event) for event in game.events] == [False, False, True, False]
    assert RULES.view(game.state, None).super_event == "tornado"
    assert not any(map(RULES.reveals, happens("tornado").events))


def test_s1_it_happens_in_month_7_after_the_event_and_before_decay():
    poor = player(palace("craftsman", floors=2), yuan=3)
    happens("lantern_festival", poor, player(), event="tribute").then_includes(
        e.PersonReleased(A, "craftsman", 0, "tribute"),
        e.SuperEventBegan("lantern_festival", revealed=False),
        e.SuperEventScored((0, 4)),
        e.PalacesDecayed(A, (0,)),
    )
    for month in (6, 8):
        assert e.SuperEventBegan not in kinds(strikes("peace", month=month, super_event="buddha"))


def test_s1_buddha_scores_the_monks():
    game = happens("buddha", player(palace("old_monk", floors=2)), player())
    assert game.state.points["super_event"] == (4, 3)


def test_s1_earthquake_takes_2_floors_and_those_left_without_one():
    game = happens("earthquake", player(palace("old_monk", "craftsman", floors=3)), NOTHING)
    # The first floor to go is the empty one, which leaves nothing to ask.
    game.then_includes(e.FloorLost(A, 0, None))
    game.when(A, Demolish(0)).then_refused("S1")
    game = game.when(A, Demolish(0, "craftsman")).then_includes(NEXT_MONTH)
    assert game.state.players[A].palaces == (palace("old_monk"),)


def test_s1_earthquake_may_take_a_whole_palace_and_never_more_than_there_is():
    game = happens("earthquake", player(palace("craftsman"), Palace(3)), player(palace("old_monk")))
    game.when(A, Demolish(1, "craftsman")).then_refused("S1")
    game = game.when(A, Demolish(0, "craftsman")).then_includes(NEXT_MONTH)
    assert [one.palaces for one in game.state.players] == [(Palace(1),), ()]


def test_s1_flood_takes_half_of_all_goods_in_a_mix_of_the_owners_choice():
    game = happens("flood", player(yuan=4, rice=2, fireworks=1), player(yuan=5))
    game.then_includes(e.ChoicesDemanded("return_goods", (3, 2)))
    for good, amount in [("yuan", 4), ("rice", 3), ("rice", 0), ("rice", -1)]:
        game.when(A, ReturnGoods(good, amount)).then_refused("S1")
    game = game.when(A, ReturnGoods("rice", 2)).when(A, ReturnGoods("yuan", 1))
    game.then_includes(e.GoodsReturned(B, "yuan", 2), NEXT_MONTH)
    left = game.state.players[A]
    assert (left.yuan, left.rice, left.fireworks) == (3, 0, 1)


def test_s1_solar_eclipse_repeats_the_event_once():
    game = happens("solar_eclipse", player(yuan=13), player(yuan=7), event="tribute")
    game.then_includes(e.TributePaid((4, 4)), e.TributePaid((4, 3)))
    game = game.when(B, Release(0, "young_monk")).then_includes(NEXT_MONTH)
    assert game.state.players[A].yuan == 5


def test_s1_solar_eclipse_does_not_repeat_the_inspection_of_the_wall():
    army = player(palace("old_warrior"))
    game = happens("solar_eclipse", army, NOTHING, event="mongols", wall=wall(A, B) * 4)
    assert (game.state.points["mongols"], game.state.points["wall"]) == ((4, 0), (4, 4))


def test_s1_volcanic_eruption_resets_the_track_and_keeps_the_order():
    players = (player(track=space) for space in (9, 20, 14))
    game = happens("volcanic_eruption", *players, order=(B, C, A))
    assert [one.track for one in game.state.players] == [0, 0, 0]
    assert [duty.seat for duty in game.state.duties] == [B, C, A]


def test_s1_tornado_takes_2_cards_and_the_person_phase_ends_with_the_cards():
    hand = ("craftsman", "monk", "wild", "wild")
    game = happens("tornado", player(cards=hand), player(cards=()))
    game.when(A, Discard("farmer")).then_refused("S1")
    game = game.when(A, Discard("wild")).when(A, Discard("monk")).then_includes(NEXT_MONTH)
    assert game.state.players[A].cards == ("wild",)
    game = game.when(A, TopUp()).when(B, TopUp()).when(A, Recruit("court_lady"))
    game.when(A, TopUp()).when(B, TopUp()).then_includes(e.MonthBegan(10, "peace"))


def test_s1_sunrise_gives_each_a_young_person_of_another_type_without_a_card():
    game = happens("sunrise", player(), player(palace("craftsman")))
    game.when(A, Recruit("old_monk")).then_refused("S1")
    game = game.when(A, Recruit("young_monk"))
    game.then(e.PersonWelcomed(A, "young_monk"), e.PersonHoused(A, "young_monk", 0, steps=6))
    game.when(B, Recruit("young_monk")).then_refused("S1")
    game = game.when(B, Recruit("court_lady")).when(B, TurnAway()).then_includes(NEXT_MONTH)
    assert len(game.state.players[B].cards) == 11


def test_s1_sunrise_skips_a_player_for_whom_nobody_is_left():
    only_monks = {**dict.fromkeys(YOUNG_TILES, 0), "young_monk": 3}
    game = happens("sunrise", pool=only_monks)
    game.then_includes(e.PersonWelcomed(A, "young_monk"), e.NobodyWelcomed(B), e.NobodyWelcomed(C))


def test_s1_assassination_discards_the_privileges_before_they_score():
    game = happens("assassination", player(small_privileges=2), player(large_privileges=1))
    game.then_includes(e.PrivilegesDiscarded(), e.MonthScored((1, 1), (0, 0), (0, 0)))


@pytest.mark.parametrize(
    ("person", "tiles", "gained"),
    [
        ("tax_collector", ["tax_collector"] * 2, e.GoodsGained(A, "yuan", 6)),
        ("craftsman", ["craftsman"] * 2, e.FloorsGained(A, 2)),
        ("farmer", ["young_farmer", "old_farmer"], e.GoodsGained(A, "rice", 3)),
        ("pyrotechnist", ["old_pyrotechnist"], e.GoodsGained(A, "fireworks", 2)),
        ("warrior", ["old_warrior"], e.TrackAdvanced(A, 2)),
        ("scholar", ["old_scholar"], e.PointsGained(A, "super_event", 3)),
        ("court_lady", ["court_lady"], e.PointsGained(A, "super_event", 1)),
    ],
)
def test_s1_charter_gives_the_symbols_of_one_type_once(person, tiles, gained):
    game = happens("charter", player(palace(*tiles, "old_healer"), Palace(1)), player())
    game.when(A, UseCharter(person)).then(e.CharterUsed(A, person), gained)


@pytest.mark.parametrize(
    ("rules", "alone", "together"), [(RULES, 6, 6 + 2), (*RULES.earlier, 2, 2 + 1)]
)
def test_s1_charter_scores_buddhas_times_floors_but_in_version_1_buddhas(rules, alone, together):
    tall = palace("old_monk", "old_scholar", floors=3)
    for palaces, points in [([tall], alone), ([tall, palace("young_monk", floors=2)], together)]:
        game = happens("charter", player(*palaces), player(), rules=rules)
        assert rules.view(game.state, A).forecast.charter == {"monk": points, "scholar": 3}
        game.when(A, UseCharter("monk")).then(
            e.CharterUsed(A, "monk"), e.PointsGained(A, "super_event", points)
        )
    game = happens("charter", player(tall), player(), rules=rules)
    assert rules.candidates(game.state, A)[0] == UseCharter("monk" if alone > 3 else "scholar")


def test_s1_charter_needs_an_own_type_and_mortars_give_nothing():
    game = happens("charter", player(palace("old_healer", "craftsman")), NOTHING, player())
    game.when(A, UseCharter("monk")).then_refused("S1")
    game = game.when(A, UseCharter("healer")).then(e.CharterUsed(A, "healer"))
    assert game.state.duties == (Duty(C, "charter"),)
