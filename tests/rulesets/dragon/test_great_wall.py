import pytest

from tests.rulesets.dragon.positions import (
    A,
    B,
    C,
    acting,
    asked,
    kinds,
    palace,
    player,
    strikes,
    wall,
)
from turnstream.engine.testing import dealt
from turnstream.rulesets.dragon import RULES
from turnstream.rulesets.dragon import events as e
from turnstream.rulesets.dragon.moves import BuildWall, Release
from turnstream.rulesets.dragon.state import Section

SHOWN = {
    "points": e.PointsGained(A, "wall", 3),
    "yuan": e.GoodsGained(A, "yuan", 2),
    "rice": e.GoodsGained(A, "rice", 1),
    "fireworks": e.GoodsGained(A, "fireworks", 1),
    "floors": e.FloorsGained(A, 1),
    "steps": e.TrackAdvanced(A, 3),
}
GUARDED = player(palace("young_warrior", "craftsman"))
ELEVEN = wall(*[A] * 5, *[B] * 3, *[C] * 3)
NO_WALL_AT_END = {"month": 12, "options": {"great_wall": False}}


def test_w1_each_player_has_six_wall_tiles_that_everyone_sees():
    seen = RULES.view(dealt(RULES, seats=3).state, None)
    assert [sorted(one.wall_tiles) for one in seen.players] == [sorted(SHOWN)] * 3


@pytest.mark.parametrize("tile", SHOWN)
def test_w1_w3_a_tile_gives_what_it_shows(tile):
    game = acting(GUARDED).when(A, BuildWall(tile))
    game.then(e.ActionTaken(A, "wall", 0), e.WallTileLaid(A, tile, month=1), SHOWN[tile])


def test_w2_the_wall_costs_the_fee_of_its_group_like_any_action():
    game = acting(picked=["privilege"]).when(A, BuildWall("rice"))
    game.then_includes(e.ActionTaken(A, "wall", fee=3))
    acting(player(yuan=2), picked=["wall"]).when(A, BuildWall("yuan")).then_refused("D8")


def test_w2_without_the_option_there_is_no_wall_to_build_or_inspect():
    game = strikes("peace", options={"great_wall": False})
    game.when(A, BuildWall("rice")).then_refused("W2")
    last = strikes("mongols", player(palace("old_warrior")), player(palaces=()), **NO_WALL_AT_END)
    assert e.FinalScored in kinds(last)
    assert not {e.WallScored, e.WallFellShort} & set(kinds(last))


def test_w3_each_tile_goes_under_the_next_month_whoever_lays_it():
    game = acting(month=9, wall=wall(C)).when(A, BuildWall("rice")).when(B, BuildWall("points"))
    game.then_includes(e.WallTileLaid(B, "points", month=3))
    assert game.state.wall[1:] == (Section(A, "rice"), Section(B, "points"))


def test_w3_a_tile_is_used_once():
    assert "rice" not in acting().when(A, BuildWall("rice")).state.players[A].wall_tiles
    acting(player(wall_tiles=("yuan",))).when(A, BuildWall("rice")).then_refused("W3")


def test_w4_the_twelfth_tile_is_the_last():
    game = acting(wall=ELEVEN).when(A, BuildWall("rice"))
    game.when(B, BuildWall("rice")).then_refused("W4")


def test_w4_a_player_with_no_tile_left_cannot_build():
    acting(player(wall_tiles=())).when(A, BuildWall("rice")).then_refused("W4")


def test_w5_example_1_a_wall_that_reaches_the_month_scores_each_tile():
    game = strikes("mongols", month=5, wall=wall(A, B, A, B, A))
    assert game.events[1:3] == [e.WallScored(5, 5, points=(3, 2, 0)), e.EventBegan("mongols")]
    assert game.state.points["wall"] == (3, 2, 0)


def test_w5_example_2_a_short_wall_costs_the_player_with_no_tile_a_person():
    game = strikes("mongols", month=5, wall=wall(A, B, A, B))
    game.then(e.CardSpent(A, "craftsman"), e.WallFellShort(4, 5, must_release=(C,)))
    game = game.when(C, Release(0, "young_monk"))
    game.then_includes(e.PersonReleased(C, "young_monk", 0, "wall"), e.EventBegan("mongols"))
    assert "wall" not in game.state.points


def test_w5_tiles_beyond_the_month_score_too():
    game = strikes("mongols", month=3, wall=wall(A, B, A, C, C))
    game.then_includes(e.WallScored(5, 3, points=(2, 1, 2)))


def test_w5_only_mongols_bring_an_inspection():
    assert e.WallFellShort not in kinds(strikes("festival", month=5))


def test_w5_a_player_with_no_person_releases_none_and_nobody_else_does_instead():
    game = strikes("mongols", player(), player(palaces=()), wall=wall(A))
    game.then_includes(e.WallFellShort(1, 3, must_release=()), e.EventBegan("mongols"))


def test_w6_a_complete_wall_scores_again_at_the_end():
    game = strikes("peace", month=12, wall=(*ELEVEN, *wall(C)))
    game.then_includes(e.YearEnded(), e.WallScored(12, 12, points=(5, 3, 4)))
    assert RULES.result(game.state)


def test_w6_example_3_the_releases_for_a_short_wall_come_before_persons_are_counted():
    game = strikes("peace", month=12, wall=ELEVEN)
    game.then_includes(e.WallFellShort(11, 12, must_release=(B, C)))
    assert RULES.result(game.state) is None
    game = game.when(B, Release(0, "young_farmer")).when(C, Release(0, "young_monk"))
    game.then(
        e.PersonReleased(C, "young_monk", 0, "wall"),
        e.FinalScored(persons=(4, 2, 2), monks=(3, 3, 0), money=(2, 2, 2)),
    )


def test_w7_a_warrior_released_for_the_wall_misses_the_invasion():
    game = strikes("mongols", GUARDED, GUARDED, wall=wall(A)).when(B, Release(0, "young_warrior"))
    game.then_includes(e.MongolsFought((1, 0)), e.ReleasesDemanded("mongols", (0, 1)))


def test_w7_if_all_tie_for_fewest_all_release():
    game = strikes("mongols", month=5, wall=wall(A, B, C), order=(B, C, A))
    game.then_includes(e.WallFellShort(3, 5, must_release=(B, C, A)))
    assert asked(game) == (B, "release")


def test_w7_with_mongols_in_month_12_the_wall_scores_twice():
    game = strikes("mongols", GUARDED, player(palaces=()), month=12, wall=wall(A, B) * 6)
    assert kinds(game)[1:] == [
        e.WallScored,
        e.EventBegan,
        e.MongolsFought,
        e.MonthScored,
        e.YearEnded,
        e.WallScored,
        e.FinalScored,
    ]
    assert game.state.points["wall"] == (12, 12)


def test_w7_with_mongols_in_month_12_a_short_wall_costs_twice():
    crowd = player(palace("old_warrior", "craftsman", "court_lady"))
    game = strikes("mongols", player(palaces=()), crowd, month=12, wall=wall(A))
    game = game.when(B, Release(0, "craftsman"))
    game.then_includes(e.MonthScored((0, 1), (0, 1), (0, 0)), e.WallFellShort(1, 12, (B,)))
    assert game.when(B, Release(0, "court_lady")).state.points["persons"] == (0, 2)


def test_w7_the_last_release_comes_after_month_12s_scoring_and_no_palace_decays():
    game = strikes("peace", player(), player(palace("court_lady")), month=12, wall=wall(A))
    assert game.state.points["court_ladies"] == (0, 1)
    assert game.state.players[B].palaces == (palace(floors=1),)
    assert RULES.result(game.state)
