from tests.rulesets.railways.positions import ATLANTIC, A, B, C, building, company, trading
from turnstream.rulesets.railways import RULES
from turnstream.rulesets.railways.moves import BuyCity, Pass, Preempt, ProposePrice

(ORDER,) = RULES.standing_orders
SHARED = company(ATLANTIC, (1, 2, 0), treasury=900)


def ordered(game, seat):
    return RULES.ordered_move(game.state, seat, ORDER)


def lapsed(outcome):
    return any(RULES.order_lapses(ORDER, event) for event in outcome.events)


def test_it_passes_in_the_city_phase_and_lapses_when_that_ends():
    game = building(SHARED).when(A, BuyCity(0, ATLANTIC))
    assert not lapsed(game)
    assert ordered(game, B) == Pass()
    assert lapsed(game.when(B, Pass()))


def test_in_the_share_phase_it_passes_only_after_a_pre_emption():
    game = trading(SHARED)
    assert ordered(game, A) is None
    asked = game.when(A, ProposePrice(0, 100))
    assert ordered(asked, B) is None
    preempted = asked.when(B, Preempt())
    assert ordered(preempted, A) == Pass()
    assert not lapsed(asked) and not lapsed(preempted)


def test_it_does_not_carry_over_from_shares_to_cities():
    game = trading(SHARED, turn=C).when(C, ProposePrice(0, 100)).when(B, Preempt())
    assert lapsed(game.when(C, Pass()))
