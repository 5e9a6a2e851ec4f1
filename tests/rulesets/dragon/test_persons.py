import pytest

from tests.rulesets.dragon.positions import A, B, asked, kinds, palace, player, position, recruiting
from turnstream.rulesets.dragon import events as e
from turnstream.rulesets.dragon.moves import House, Recruit, SpendCard, TopUp, TurnAway
from turnstream.rulesets.dragon.state import Duty, Palace

NO_MONKS = {"young_monk": 0, "old_monk": 0}
FULL = player(palace("craftsman", "old_farmer"), palace("court_lady"))


def test_d10_a_card_of_the_type_buys_a_tile_which_is_housed_and_advances():
    game = recruiting().when(A, Recruit("old_warrior"))
    game.then(
        e.PersonRecruited(A, "old_warrior", "warrior"), e.PersonHoused(A, "old_warrior", 0, 3)
    )
    recruiter = game.state.players[A]
    assert "warrior" not in recruiter.cards
    assert (len(recruiter.cards), recruiter.track, game.state.pool["old_warrior"]) == (10, 3, 1)
    assert asked(game) == (B, "recruit")


def test_d10_without_that_card_a_wild_one_is_spent():
    game = recruiting(player(cards=("monk", "wild"))).when(A, Recruit("craftsman"))
    assert game.state.players[A].cards == ("monk",)


def test_d10_a_tile_needs_a_card_and_must_be_in_the_pool():
    recruiting(player(cards=("monk",))).when(A, Recruit("craftsman")).then_refused("D10")
    recruiting(pool={"old_monk": 0}).when(A, Recruit("old_monk")).then_refused("D10")


def test_d10_only_a_card_whose_type_has_run_out_is_spent_for_nothing():
    recruiting(pool=NO_MONKS).when(A, SpendCard("monk")).then(e.CardSpent(A, "monk"))
    recruiting(pool={"old_monk": 0}).when(A, SpendCard("monk")).then_refused("D10")
    only_wild = recruiting(player(cards=("wild",)), pool=NO_MONKS)
    only_wild.when(A, SpendCard("monk")).then_refused("D10")


def test_d10_month_12_has_no_person_phase():
    spent = (player(cards=()),) * 2
    game = position(*spent, month=12, phase="actions", duties=(Duty(B, "act"),))
    assert kinds(game.when(B, TopUp()))[:2] == [e.ToppedUp, e.EventBegan]


def test_d6_the_owner_chooses_among_the_palaces_with_a_free_floor():
    game = recruiting(player(Palace(1), palace("craftsman"), Palace(2)))
    game = game.when(A, Recruit("young_monk")).then(e.PersonRecruited(A, "young_monk", "monk"))
    assert game.legal(A) == [House(0), House(2)]
    for no_room in (1, 3, -1):
        game.when(A, House(no_room)).then_refused("D6")
    game.when(A, House(2)).then(e.PersonHoused(A, "young_monk", 2, 6))


def test_d11_a_player_with_no_free_floor_may_release_a_person_to_make_room():
    game = recruiting(FULL).when(A, Recruit("young_monk"))
    game.when(A, House(1, "craftsman")).then_refused("D11")
    game.when(A, House(-1, "court_lady")).then_refused("D11")
    game = game.when(A, House(0, "craftsman"))
    assert game.state.players[A].palaces[0] == palace("old_farmer", "young_monk")
    assert game.state.players[A].track == 6
    assert game.state.pool["craftsman"] == 6, "released persons leave the game"


def test_d11_or_release_the_newcomer_and_not_advance():
    game = recruiting(FULL).when(A, Recruit("young_monk")).when(A, TurnAway())
    game.then(e.NewcomerTurnedAway(A, "young_monk"))
    assert (game.state.players[A].palaces, game.state.players[A].track) == (FULL.palaces, 0)
    assert game.state.pool["young_monk"] == 3


@pytest.mark.parametrize("move", [TurnAway(), House(0, "craftsman")])
def test_d11_a_player_with_a_free_floor_releases_nobody(move):
    game = recruiting(player(palace("craftsman", floors=2), Palace(1)))
    game.when(A, Recruit("young_monk")).when(A, move).then_refused("D11")


def test_d11_a_player_with_no_palace_loses_the_newcomer():
    game = recruiting(player(palaces=())).when(A, Recruit("craftsman"))
    game.then(e.PersonRecruited(A, "craftsman", "craftsman"), e.NewcomerTurnedAway(A, "craftsman"))
