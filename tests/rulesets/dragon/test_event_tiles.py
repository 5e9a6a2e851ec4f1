import pytest

from tests.rulesets.dragon.positions import A, B, C, asked, kinds, palace, player, strikes
from turnstream.rulesets.dragon import events as e
from turnstream.rulesets.dragon.moves import Release
from turnstream.rulesets.dragon.state import Palace

NO_WALL = {"great_wall": False}
CROWD = (palace("craftsman", "court_lady", "young_monk"), palace("old_monk", "old_scholar"))


def test_d12_peace_does_nothing():
    assert kinds(strikes("peace"))[1:4] == [e.EventBegan, e.MonthScored, e.MonthBegan]


def test_d12_tribute_takes_4_yuan_and_a_person_per_yuan_short():
    game = strikes("tribute", player(yuan=5), player(*CROWD, yuan=1), player(yuan=4))
    game.then_includes(e.TributePaid((4, 1, 4)), e.ReleasesDemanded("tribute", (0, 3, 0)))
    assert [one.yuan for one in game.state.players] == [1, 0, 0]


def test_d12_owners_choose_whom_to_release_in_turn_order():
    game = strikes("tribute", *(player(yuan=3),) * 3, order=(C, A, B))
    for seat in (C, A, B):
        assert game.legal(seat) == [Release(0, "young_monk"), Release(0, "young_farmer")]
        game.when(seat, Release(0, "craftsman")).then_refused("D12")
        game.when(seat, Release(-1, "young_monk")).then_refused("D12")
        game = game.when(seat, Release(0, "young_monk"))
    assert [one.persons for one in game.state.players] == [["young_farmer"]] * 3


def test_d12_nobody_releases_more_than_they_have_nor_is_asked_when_all_must_go():
    game = strikes("tribute", player(yuan=0), player(Palace(2), yuan=0))
    game.then_includes(e.ReleasesDemanded("tribute", (2, 0)), e.MonthBegan(4, "peace"))
    assert game.state.players[A].persons == []


def test_d12_drought_takes_1_rice_per_inhabited_palace():
    game = strikes("drought", player(*CROWD, Palace(2), rice=3), player(rice=1))
    game.then_includes(e.PalacesSupplied((2, 1)), e.MonthBegan(4, "peace"))
    assert [one.rice for one in game.state.players] == [1, 0]


def test_d12_drought_costs_one_person_from_each_unsupplied_palace_of_the_owners_choice():
    game = strikes("drought", player(*CROWD, palace("old_healer"), rice=1), player(rice=1))
    game.then_includes(e.PalacesSupplied((1, 1)), e.ReleasesDemanded("drought", (2, 0)))
    game = game.when(A, Release(0, "craftsman"))
    game.when(A, Release(0, "court_lady")).then_refused("D12")
    game = game.when(A, Release(1, "old_monk"))
    assert [len(one.persons) for one in game.state.players[A].palaces] == [2, 1, 1]


def test_d12_mongols_score_helmets_and_cost_everyone_with_the_fewest_a_person():
    strong = player(palace("old_warrior", "young_warrior"))
    weak = player(palace("young_warrior", "craftsman"))
    game = strikes("mongols", weak, strong, weak, options=NO_WALL)
    game.then_includes(e.MongolsFought((1, 3, 1)), e.ReleasesDemanded("mongols", (1, 0, 1)))
    # Counted before any release: C is not spared when A drops to no helmet.
    assert asked(game.when(A, Release(0, "young_warrior"))) == (C, "release")


@pytest.mark.parametrize(
    ("fireworks", "points", "left"),
    [
        ((5, 2, 1), (6, 3, 0), (2, 1, 1)),
        ((3, 3, 1), (6, 6, 3), (1, 1, 0)),
        ((4, 2, 2), (6, 3, 3), (2, 1, 1)),
        ((1, 0, 0), (6, 0, 0), (0, 0, 0)),
        ((0, 0, 0), (0, 0, 0), (0, 0, 0)),
    ],
)
def test_d12_a_festival_pays_6_and_3_and_scorers_return_half(fireworks, points, left):
    game = strikes("festival", *(player(fireworks=count) for count in fireworks))
    assert game.state.points.get("festivals", (0, 0, 0)) == points
    assert tuple(one.fireworks for one in game.state.players) == left


def test_d12_contagion_takes_3_persons_less_1_per_mortar():
    healers = [(), ("young_healer",), ("old_healer",), ("old_healer", "old_healer")]
    game = strikes("contagion", *(player(*CROWD, palace(*own, floors=2)) for own in healers))
    game.then_includes(e.ReleasesDemanded("contagion", (3, 2, 1, 0)))


def test_d12_mortars_are_counted_before_any_release():
    immune = player(palace("old_healer", "young_healer"))
    game = strikes("contagion", player(*CROWD, palace("old_healer")), immune)
    game.when(A, Release(2, "old_healer")).then_includes(e.MonthBegan(4, "peace"))


def test_d13_each_uninhabited_palace_loses_a_floor_and_is_gone_with_its_last():
    game = strikes("peace", player(Palace(1), palace("craftsman", floors=3), Palace(3)), player())
    assert game.state.players[A].palaces == (palace("craftsman", floors=3), Palace(2))
    game.then_includes(e.PalacesDecayed(A, (0, 2)), e.MonthScored((2, 1), (0, 0), (0, 0)))


def test_d13_a_palace_emptied_by_the_event_decays_at_once():
    game = strikes("drought", player(palace("craftsman", floors=2)), player(rice=1))
    assert game.state.players[A].palaces == (Palace(1),)
