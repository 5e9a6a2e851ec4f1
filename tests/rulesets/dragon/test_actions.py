import pytest

from tests.rulesets.dragon.positions import A, B, acting, asked, palace, player, strikes
from turnstream.rulesets.dragon import events as e
from turnstream.rulesets.dragon.moves import BuyPrivilege, PlaceFloor, Recruit, TakeAction, TopUp
from turnstream.rulesets.dragon.state import Palace

SEVEN = ["taxes", "build", "harvest", "fireworks", "parade", "research", "privilege"]


@pytest.mark.parametrize(
    ("seats", "great_wall", "sizes"),
    [
        (2, False, [4, 3]),
        (3, False, [3, 2, 2]),
        (4, False, [2, 2, 2, 1]),
        (5, False, [2, 2, 1, 1, 1]),
        (2, True, [4, 4]),
        (3, True, [3, 3, 2]),
        (4, True, [2, 2, 2, 2]),
        (5, True, [2, 2, 2, 1, 1]),
    ],
)
def test_d7_w2_the_action_cards_make_one_group_per_player(seats, great_wall, sizes):
    game = strikes("peace", *(player(),) * seats, options={"great_wall": great_wall})
    groups = [group.actions for group in game.state.groups]
    assert [len(group) for group in groups] == sizes
    assert sorted(sum(groups, ())) == sorted(SEVEN + ["wall"] * great_wall)


def test_d8_the_first_to_pick_a_group_pays_nothing_and_the_next_3_yuan():
    first = acting().when(A, TakeAction("taxes"))
    first.then(e.ActionTaken(A, "taxes", fee=0), e.GoodsGained(A, "yuan", 2))
    second = first.when(B, TakeAction("harvest")).then_includes(e.ActionTaken(B, "harvest", fee=3))
    assert [one.yuan for one in second.state.players] == [8, 3, 6]


def test_d8_the_fee_is_paid_first_so_taxes_cannot_cover_it():
    acting(player(yuan=2), picked=["taxes"]).when(A, TakeAction("taxes")).then_refused("D8")


@pytest.mark.parametrize(("before", "after"), [(0, 3), (2, 3), (3, 3), (8, 8)])
def test_d8_a_player_may_instead_fill_up_to_3_yuan(before, after):
    game = acting(player(yuan=before)).when(A, TopUp()).then(e.ToppedUp(A, after - before))
    assert game.state.players[A].yuan == after
    assert not any(group.picked_by for group in game.state.groups)


def test_d8_no_person_is_recruited_in_the_action_phase():
    acting().when(A, Recruit("craftsman")).then_refused("D8")


@pytest.mark.parametrize(
    ("action", "helpers", "gained"),
    [
        ("taxes", [], e.GoodsGained(A, "yuan", 2)),
        ("taxes", ["tax_collector"] * 2, e.GoodsGained(A, "yuan", 8)),
        ("build", [], e.FloorsGained(A, 1)),
        ("build", ["craftsman"] * 2, e.FloorsGained(A, 3)),
        ("harvest", [], e.GoodsGained(A, "rice", 1)),
        ("harvest", ["young_farmer", "old_farmer"], e.GoodsGained(A, "rice", 4)),
        ("fireworks", [], e.GoodsGained(A, "fireworks", 1)),
        ("fireworks", ["old_pyrotechnist"], e.GoodsGained(A, "fireworks", 3)),
        ("parade", [], e.TrackAdvanced(A, 1)),
        ("parade", ["young_warrior", "old_warrior"], e.TrackAdvanced(A, 4)),
        ("research", [], e.PointsGained(A, "research", 1)),
        ("research", ["young_scholar", "old_scholar"], e.PointsGained(A, "research", 6)),
    ],
)
def test_d9_an_action_gives_its_base_and_one_per_symbol(action, helpers, gained):
    game = acting(player(palace("old_monk", floors=2), palace(*helpers, floors=2)))
    game.when(A, TakeAction(action)).then(e.ActionTaken(A, action, 0), gained)


def test_d9_floors_are_shared_freely_among_old_and_new_palaces():
    game = acting(player(palace("craftsman", "craftsman"))).when(A, TakeAction("build"))
    game = game.when(A, PlaceFloor(None)).when(A, PlaceFloor(1)).when(A, PlaceFloor(0))
    assert game.state.players[A].palaces == (Palace(3, ("craftsman",) * 2), Palace(2))
    assert asked(game) == (B, "act")


@pytest.mark.parametrize("where", [0, 2, -1, 10**30])
def test_d6_a_floor_needs_a_palace_with_fewer_than_3(where):
    game = acting(player(Palace(3), Palace(1))).when(A, TakeAction("build"))
    game.when(A, PlaceFloor(where)).then_refused("D6")


def test_d6_with_every_palace_at_3_floors_a_floor_starts_a_new_one():
    game = acting(player(Palace(3))).when(A, TakeAction("build"))
    assert game.state.players[A].palaces == (Palace(3), Palace(1))


@pytest.mark.parametrize(
    ("size", "options", "cost"),
    [("small", {}, 2), ("large", {}, 7), ("large", {"large_privilege_cost": 6}, 6)],
)
@pytest.mark.parametrize("fee", [0, 3])
def test_d9_a_privilege_is_legal_only_if_it_can_be_paid_after_any_fee(size, options, cost, fee):
    def buys(yuan):
        game = acting(player(yuan=yuan), picked=["privilege"] if fee else [], options=options)
        return game.when(A, BuyPrivilege(size))

    buys(cost + fee - 1).then_refused("D9")
    game = buys(cost + fee)
    game.then(e.ActionTaken(A, "privilege", fee), e.PrivilegeBought(A, size, cost))
    buyer = game.state.players[A]
    assert (buyer.yuan, getattr(buyer, f"{size}_privileges")) == (0, 1)
