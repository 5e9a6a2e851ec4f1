from collections import Counter
from itertools import pairwise

import pytest
from msgspec.structs import replace

from tests.rulesets.dragon.positions import A, B, C, asked, player, position, recruiting
from turnstream.engine.errors import BadInput
from turnstream.engine.options import resolve_options
from turnstream.engine.shapes import to_plain
from turnstream.engine.testing import dealt, given
from turnstream.rulesets.dragon import RULES
from turnstream.rulesets.dragon import events as e
from turnstream.rulesets.dragon.components import check_cards
from turnstream.rulesets.dragon.moves import House, Recruit, TakeAction, TopUp
from turnstream.rulesets.dragon.state import Duty, Group, Palace

ALWAYS_YOUNG = ["craftsman", "court_lady", "tax_collector"]
YOUNG_OR_OLD = ["pyrotechnist", "warrior", "monk", "healer", "farmer", "scholar"]
SHIPPED = resolve_options(RULES, {}).cards


def drafting():
    return given(RULES, e.CalendarLaid(("peace",) * 12), e.DraftBegan((B, C, A)), seats=3)


def takes(game, seat, *tiles):
    for index, tile in enumerate(tiles):
        game = game.when(seat, Recruit(tile)).when(seat, House(index))
    return game


def test_the_options_default_to_the_wall_the_later_edition_and_no_super_event():
    options = resolve_options(RULES, {})
    assert (options.great_wall, options.large_privilege_cost) == (True, 7)
    assert options.super_events == "off"
    with pytest.raises(BadInput, match="large_privilege_cost"):
        resolve_options(RULES, {"large_privilege_cost": 5})


def test_d1_each_player_starts_with_6_yuan_two_palaces_and_11_cards():
    for one in dealt(RULES, seats=4).state.players:
        assert (one.yuan, one.rice, one.fireworks) == (6, 0, 0)
        assert one.palaces == (Palace(2), Palace(2))
        assert Counter(one.cards) == Counter([*ALWAYS_YOUNG, *YOUNG_OR_OLD, "wild", "wild"])


def test_d2_two_months_of_peace_then_two_of_each_event_never_side_by_side():
    calendars = {dealt(RULES, seats=2, seed=seed).state.calendar for seed in range(60)}
    assert len(calendars) > 50
    for calendar in calendars:
        assert calendar[:2] == ("peace", "peace")
        assert sorted(calendar[2:]) == sorted(
            ["tribute", "drought", "mongols", "festival", "contagion"] * 2
        )
        assert all(left != right for left, right in pairwise(calendar[2:]))


@pytest.mark.parametrize(
    ("seats", "plain", "young", "old"), [(2, 4, 3, 1), (3, 6, 4, 2), (4, 8, 5, 3), (5, 10, 6, 4)]
)
def test_d3_the_pool_grows_with_the_players(seats, plain, young, old):
    assert dealt(RULES, seats=seats).state.pool == {
        **dict.fromkeys(ALWAYS_YOUNG, plain),
        **{f"young_{person}": young for person in YOUNG_OR_OLD},
        **{f"old_{person}": old for person in YOUNG_OR_OLD},
    }


def test_d4_the_tiles_have_the_published_values():
    assert {(card.person, card.age): (card.track, card.symbols) for card in SHIPPED} == {
        ("craftsman", "young"): (2, 1),
        ("court_lady", "young"): (1, 1),
        ("tax_collector", "young"): (3, 3),
        ("pyrotechnist", "young"): (5, 1),
        ("pyrotechnist", "old"): (3, 2),
        ("warrior", "young"): (5, 1),
        ("warrior", "old"): (3, 2),
        ("monk", "young"): (6, 1),
        ("monk", "old"): (2, 2),
        ("healer", "young"): (4, 1),
        ("healer", "old"): (1, 2),
        ("farmer", "young"): (4, 1),
        ("farmer", "old"): (1, 2),
        ("scholar", "young"): (4, 2),
        ("scholar", "old"): (2, 3),
    }
    assert not RULES.cards.stand_in


def test_d4_any_seat_may_be_first_and_the_others_follow_round_the_table():
    orders = {dealt(RULES, seats=3, seed=seed).state.order for seed in range(30)}
    assert orders == {(A, B, C), (B, C, A), (C, A, B)}


def test_d4_the_first_persons_are_housed_and_advance_but_cost_no_card():
    game = takes(drafting(), B, "young_monk", "craftsman")
    drafted = game.state.players[B]
    assert (drafted.track, len(drafted.cards)) == (6 + 2, 11)
    assert drafted.palaces == (Palace(2, ("young_monk",)), Palace(2, ("craftsman",)))
    assert asked(game) == (C, "draft")


def test_d4_the_first_persons_are_young_and_of_different_types():
    drafting().when(B, Recruit("old_monk")).then_refused("D4")
    takes(drafting(), B, "craftsman").when(B, Recruit("craftsman")).then_refused("D4")


@pytest.mark.parametrize("pair", [("young_monk", "craftsman"), ("craftsman", "young_monk")])
def test_d4_a_pair_cannot_be_taken_twice_in_either_order(pair):
    game = takes(takes(drafting(), B, "young_monk", "craftsman"), C, pair[0])
    game.when(C, Recruit(pair[1])).then_refused("D4")
    game.when(C, Recruit("court_lady")).then(e.PersonDrafted(C, "court_lady"))


def test_d5_the_furthest_goes_first_and_on_one_space_the_later_arrival():
    game = takes(drafting(), B, "young_monk", "craftsman")
    game = takes(game, C, "young_healer", "young_farmer")
    game = takes(game, A, "court_lady", "craftsman")
    assert [one.track for one in game.state.players] == [3, 8, 8]
    assert [duty.seat for duty in game.state.duties] == [C, B, A]


def test_d5_overtaking_counts_only_from_the_next_phase():
    game = position(
        *(player(track=9), player(track=9), player(track=9)),
        phase="actions",
        groups=(Group(("parade",)),),
        duties=(Duty(B, "act"), Duty(C, "act")),
    )
    paraded = game.when(B, TakeAction("parade"))
    assert asked(paraded) == (C, "act")
    paraded.when(C, TopUp()).then(e.ToppedUp(C, 0), e.RecruitingBegan((B, A, C)))


def test_d5_a_move_out_of_turn_is_refused():
    assert RULES.decide(recruiting().state, B, Recruit("craftsman"), None).rule == "D5"


def test_a_table_plays_with_its_own_card_values():
    cards = [replace(card, track=9) if card.person == "craftsman" else card for card in SHIPPED]
    game = recruiting(options={"cards": to_plain(cards)})
    game.when(A, Recruit("craftsman")).then_includes(e.PersonHoused(A, "craftsman", 0, steps=9))


@pytest.mark.parametrize(
    ("cards", "problem"),
    [
        (SHIPPED[1:], "the young craftsman has no row"),
        ((*SHIPPED, SHIPPED[-1]), "the old scholar has 2 rows"),
        ((*SHIPPED, replace(SHIPPED[0], age="old")), "the game has no old craftsman"),
    ],
)
def test_a_card_set_needs_one_row_for_each_kind_of_tile(cards, problem):
    [found] = check_cards(cards)
    assert problem in found
