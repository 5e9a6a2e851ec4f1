from tests.rulesets.dragon.positions import A, B, acting, palace, player, wall
from turnstream.rulesets.dragon import RULES
from turnstream.rulesets.dragon.view import Forecast, Outlook

HOUSEHOLD = player(
    palace("old_warrior", "young_healer", "old_monk"),
    palace("tax_collector", "court_lady"),
    yuan=1,
    rice=1,
    fireworks=2,
    large_privileges=1,
)


def test_the_forecast_says_what_each_action_and_event_would_do_now():
    state = acting(HOUSEHOLD, player(fireworks=3), wall=wall(A, A, B)).state
    assert RULES.view(state, A).forecast == Forecast(
        actions={"taxes": 5, "build": 1, "harvest": 1, "fireworks": 1, "parade": 3, "research": 1},
        events={
            "tribute": Outlook(releases=3),
            "drought": Outlook(releases=1),
            "mongols": Outlook(points=2),
            "festival": Outlook(points=3),
            "contagion": Outlook(releases=2),
        },
        wall={"long_enough": Outlook(points=2), "too_short": Outlook()},
        monthly=2 + 1 + 2,
        final=10 + 6 + 2,
    )
    assert RULES.view(state, 2).forecast.wall["too_short"] == Outlook(releases=1)


def test_a_spectator_sees_the_symbols_but_has_no_forecast():
    seen = RULES.view(acting().state, None)
    assert (seen.symbols[A], seen.forecast) == ({"monk": 1, "farmer": 1}, None)
