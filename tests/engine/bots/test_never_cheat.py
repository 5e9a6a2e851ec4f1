"""What a seat cannot see has no bearing on its bot's choice."""

from itertools import islice

import pytest
from msgspec.structs import replace

from tests.engine.bots.toys import Coin
from tests.support.quick import not_quick
from turnstream.engine import NoOptions, QuickRng
from turnstream.engine.bots import LEVELS, choose
from turnstream.engine.game import Game
from turnstream.engine.history import seen_by
from turnstream.engine.offline import OfflineGame
from turnstream.engine.options import resolve_options
from turnstream.engine.registry import load_ruleset
from turnstream.engine.simulation import Series, play
from turnstream.rulesets.dragon.components import SUPER_EVENTS

# Each twin is made by hand, since one made by `sample` would inherit a leak in the view.


def other_super_event(state, seat):
    if not state.face_down or state.super_event:
        return state
    return replace(state, face_down=next(one for one in SUPER_EVENTS if one != state.face_down))


def other_purses(state, seat):
    cash = tuple(own if at == seat else own + 5000 for at, own in enumerate(state.cash))
    return replace(state, cash=cash, put_away=state.put_away[::-1])


def other_hands_and_deck(state, seat):
    deck, players = list(reversed(state.deck)), list(state.players)
    for at, player in enumerate(players):
        if at != seat:
            deck += player.hand
            hand = sorted(deck.pop(0) for _ in player.hand)
            players[at] = replace(player, hand=tuple(hand))
    return replace(state, deck=tuple(deck), players=tuple(players))


GAMES = {
    "dragon": ({"super_events": "hidden"}, other_super_event),
    "railways": ({"open_cash": False}, other_purses),
    "build": ({}, other_hands_and_deck),
}


def twins(game_id):
    """Pairs of games that differ in hidden cards and in all future draws, with the seat to move."""
    rules, (given, disguise) = load_ruleset(game_id), GAMES[game_id]
    offline = OfflineGame(rules, resolve_options(rules, given), ["random"] * 3, "never cheat")
    game, rng = offline.game, QuickRng(1)
    while to_move := game.to_move():
        seat = to_move[0]
        legal, disguised = rules.legal(game.state, seat), disguise(game.state, seat)
        if len(legal) > 2 and disguised != game.state:
            twin = Game.from_log(rules, replace(offline.log, secret=b"another secret"))
            twin.state = disguised
            yield game, twin, seat, seen_by(rules, offline.log.records, seat)
        offline.play(seat, rng.choice(legal))


def choice(game, seat, seen, level):
    return choose(game.rules, 3, game.options, game.view(seat).state, seat, level, 7, seen)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("game_id", GAMES)
@not_quick
def test_hidden_cards_and_future_draws_do_not_change_the_choice(game_id, level):
    wanted = 1 if level == "strong" else 5
    pairs = islice(twins(game_id), 6, 6 + 5 * wanted, 5)
    chosen = [(choice(game, *at, level), choice(twin, *at, level)) for game, twin, *at in pairs]
    assert len(chosen) == wanted
    assert [real for real, _ in chosen] == [other for _, other in chosen]


@pytest.mark.parametrize("level", LEVELS)
def test_a_simulated_bot_calls_a_coin_no_better_than_chance(level):
    plan = Series(Coin(), NoOptions(), (level,), games=10)
    guessed = sum(play(plan, number).standings[0].score for number in range(10))
    assert 160 < guessed < 240  # Of 400: four standard deviations.
