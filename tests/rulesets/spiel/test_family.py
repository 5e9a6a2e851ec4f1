import hashlib
import subprocess
import sys
from collections import Counter

import msgspec
import pyspiel
import pytest

from tests.rulesets.spiel.playing import BOARDS, positions
from tests.support.quick import not_quick
from turnstream.engine import QuickRng
from turnstream.engine.conformance import assert_conforms
from turnstream.engine.registry import family_ids, load_ruleset
from turnstream.engine.texts import load_texts
from turnstream.rulesets.spiel.adapter import Ended, Position
from turnstream.rulesets.spiel.text import Drawn

GAMES = family_ids("spiel")
TEXT_GAMES = [game for game in GAMES if game not in BOARDS]


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_every_sequential_game_of_perfect_information_for_two_or_more_is_offered():
    fitting = [
        kind
        for kind in pyspiel.registered_games()
        if (kind.dynamics.name, kind.information.name) == ("SEQUENTIAL", "PERFECT_INFORMATION")
        and kind.max_num_players >= 2
        and kind.default_loadable
    ]
    assert sorted(f"spiel-{kind.short_name.replace('_', '-')}" for kind in fitting) == GAMES
    assert "SAMPLED_STOCHASTIC" not in {kind.chance_mode.name for kind in fitting}


@not_quick
@pytest.mark.parametrize("game", BOARDS)
def test_a_game_with_a_board_conforms(game):
    assert_conforms(load_ruleset(game), games=2, stride=15, skip=("randomness",))


@not_quick
@pytest.mark.parametrize("game", TEXT_GAMES)
def test_a_game_with_a_text_board_conforms(game, monkeypatch):
    rules = load_ruleset(game)
    monkeypatch.setattr(rules, "max_seats", min(3, rules.max_seats))
    assert_conforms(rules, games=1, stride=500, skip=("randomness", "leak", "play-on"))


@not_quick
def test_seeded_games_go_as_they_did_when_their_logs_were_written():
    """If another release of OpenSpiel changes this, the games that differ need a new version."""
    digest = hashlib.sha256()
    for game in GAMES:
        for _, events in positions(load_ruleset(game), seed=0):
            digest.update(msgspec.json.encode(list(events)))
    assert digest.hexdigest()[:16] == "47f9f3f835e1bb3e"


@pytest.mark.parametrize("game", GAMES)
def test_a_game_has_the_same_texts_in_both_languages(game):
    texts = load_texts(load_ruleset(game))
    assert texts["en"].keys() == texts["it"].keys() >= {"tagline", "rules.1.body", "rules.2.body"}
    assert texts["en"]["tagline"] != texts["it"]["tagline"]


@pytest.mark.parametrize("game", TEXT_GAMES)
def test_a_text_board_is_plain_and_narrow(game):
    rules = load_ruleset(game)
    for (state, _), _ in zip(positions(rules, seed=1), range(30), strict=False):
        lines = rules.view(state, None).board.splitlines()
        assert all(line.isprintable() for line in lines)
        assert 0 < max(map(len, lines)) <= 52


def test_a_move_does_not_play_the_game_again_from_its_start(monkeypatch):
    rules, starts = load_ruleset("spiel-backgammon"), []
    original = pyspiel.Game.new_initial_state
    monkeypatch.setattr(
        pyspiel.Game, "new_initial_state", lambda game: starts.append(game) or original(game)
    )
    assert len([rules.view(state, 0) for state, _ in positions(rules, seed=0)]) > 100
    assert len(starts) <= 2


def test_chance_comes_from_the_tables_generator_by_its_probabilities():
    """Banqi's sixteen pieces of a colour include five soldiers and one general."""
    rules, rng, turned = load_ruleset("spiel-banqi"), QuickRng(0), Counter()
    flip = rules.legal(start := Position(2), 0)[0]
    for _ in range(1600):
        _, drawn = rules.decide(start, 0, flip, rng)
        assert isinstance(drawn, Drawn)
        turned[drawn.label[-1].upper()] += 1
    assert rng.draws == 1600
    assert 440 < turned["S"] < 560
    assert 70 < turned["G"] < 130


def test_fractional_returns_become_a_winner_and_seats_that_share_second_place():
    rules = load_ruleset("spiel-pig")
    *_, (state, events) = positions(rules, seed=0, seats=4)
    returns = rules.native(state).returns()
    assert sorted(returns) == pytest.approx([-1 / 3] * 3 + [1])
    assert events[-1] == Ended("won", (returns.index(1),))
    first, *others = rules.result(state)
    assert (first.seat, first.rank, first.score) == (returns.index(1), 1, 1)
    assert [(one.rank, one.score) for one in others] == [(2, 0)] * 3


@pytest.mark.parametrize("actions", ["99 ", "-5 ", "0 0 0 0 0 0 0 "])
def test_a_forged_action_never_reaches_openspiel(actions):
    with pytest.raises(ValueError, match="does not allow"):
        load_ruleset("spiel-connect-four").result(Position(2, actions))


@not_quick
def test_openspiel_is_imported_only_for_its_own_games():
    done = python(
        "import sys\n"
        "from turnstream.cli import choosing, launch\n"
        "launch.main_of('dragon,build')\n"
        "print(len(choosing.chosen_games('spiel-*')), 'pyspiel' in sys.modules)\n"
        "launch.main_of('spiel-go')\n"
        "print('pyspiel' in sys.modules)"
    )
    assert done.stdout.split() == [str(len(GAMES)), "False", "True"], done.stderr
