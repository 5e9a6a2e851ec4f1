"""The kit checks that a table which plays on starts from that very moment."""

import itertools

import pytest
from msgspec.structs import replace

from tests.fixtures.bids import Bids
from turnstream.engine import Ruleset
from turnstream.engine.conformance import Case, Check, check_game
from turnstream.engine.conformance.playing_on import lost_in_playing_on
from turnstream.engine.conformance.walk import Walker
from turnstream.rulesets.build.ruleset import BuildRules
from turnstream.rulesets.railways.ruleset import Railways

CALLS = itertools.count()


def with_redeal(game, redeal):
    return type(game.__name__, (game,), {"redeal": redeal, "folder": game().folder})()


def shuffles(self, state, rng):
    return replace(state, deck=tuple(rng.shuffled(state.deck)))


def swaps_hands(self, state, rng):
    return replace(state, hands=state.hands[::-1])


def gives_a_list(self, state, rng):
    return replace(state, deck=rng.shuffled(state.deck))


def ignores_the_rng(self, state, rng):
    return replace(state, deck=state.deck[:: (-1) ** next(CALLS)])


def check(rules):
    return check_game(rules, games=1, skip=[Check.RANDOMNESS])


def test_shuffling_the_deck_is_right():
    report = check(with_redeal(Bids, shuffles))
    assert (report.findings, report.warnings) == ((), ())


@pytest.mark.parametrize(
    ("redeal", "words"),
    [
        (swaps_hands, "changes what seat 0 sees: at hand"),
        (gives_a_list, "that its log does not give back: in deck"),
        (ignores_the_rng, "is dealt in two ways by one `rng`"),
    ],
)
def test_a_wrong_redeal_is_a_fault(redeal, words):
    (finding,) = check(with_redeal(Bids, redeal)).findings
    assert finding.check is Check.PLAY_ON and words in finding.detail, finding


def test_a_game_with_hands_and_no_redeal_passes_with_a_warning():
    report = check(Bids())
    assert report.ok
    assert "warning, play-on" in str(report) and "give the game a `redeal`" in str(report)


def evens_cash(self, state, rng):
    return replace(state, cash=(state.cash[0],) * state.seats)


def forgets_dividends(self, state, rng):
    return replace(state, dividends=(0,) * state.seats)


def forgets_costs(self, state, rng):
    """No view shows what a city cost once it is bought, but everyone saw it."""
    free = [
        replace(one, cities=tuple(replace(c, cost=0) for c in one.cities))
        for one in state.companies
    ]
    return replace(state, companies=tuple(free))


def deals_the_others_anew(self, state, rng):
    first, second, *rest = state.players
    hand, deck = state.deck[: len(second.hand)], second.hand + state.deck[len(second.hand) :]
    return replace(state, players=(first, replace(second, hand=hand), *rest), deck=deck)


@pytest.mark.parametrize(
    ("game", "redeal", "words"),
    [
        (Railways, Ruleset.redeal, "give the game a `redeal`"),
        (Railways, evens_cash, "sees: at cash"),
        (Railways, forgets_dividends, "sees: at dividends"),
        (Railways, forgets_costs, "cost, which follows from what was seen"),
        (BuildRules, deals_the_others_anew, "changes what seat 1 sees: at players.1.hand"),
    ],
)
def test_the_kit_finds_what_a_real_game_would_lose(game, redeal, words):
    options = {"open_cash": False} if game is Railways else {}
    case, _ = Walker(game(), 60, seconds=5, stride=60).walk(Case(3, options, seed=0), up_to=50)
    assert list(lost_in_playing_on(game(), case, stride=1)) == []
    (finding,) = lost_in_playing_on(with_redeal(game, redeal), case, stride=1)
    assert words in finding.detail
