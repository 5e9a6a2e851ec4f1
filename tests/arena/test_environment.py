import json
import os
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from tests.engine.bots.toys import Bid, Heap, Nim, SealedBids, Take
from tests.support.quick import not_quick
from turnstream import arena
from turnstream.engine.errors import BadInput

GAMES = ["dragon", "railways", "build"]
BIDS, NIM = SealedBids(), Nim()

# PettingZoo advises against a dictionary of observation and mask in any game but its own.
pytestmark = pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each)")


@pytest.mark.parametrize("game", [*GAMES, BIDS], ids=[*GAMES, "plug-in"])
@not_quick
def test_pettingzoos_own_tests_pass(game):
    api_test(arena.env(game, players=3), num_cycles=1000)
    seed_test(lambda: arena.env(game, players=3))


@pytest.mark.parametrize("game", GAMES)
def test_the_mask_is_the_legal_moves_and_the_winners_share_one_reward(game):
    env = arena.env(game, players=3)
    env.reset(seed=1)
    rng, ends = np.random.default_rng(1), []
    for _ in env.agent_iter():
        observation, reward, terminated, _, info = env.last()
        allowed = np.flatnonzero(observation["action_mask"])
        assert list(allowed) == sorted(env.legal_moves())
        if terminated:
            ends.append((reward, info["rank"]))
        env.step(None if terminated else rng.choice(allowed))
    assert len(ends) == 3
    assert sum(reward for reward, _ in ends) == pytest.approx(1)
    assert all((reward > 0) == (rank == 1) for reward, rank in ends)


def test_actions_and_features_have_names():
    env = arena.env(NIM, options={"stones": 7})
    env.reset()
    assert env.encoding.moves == (Take(1), Take(2), Take(3))
    env.step(1)
    seen = dict(zip(env.encoding.features, env.observe("player_1")["observation"], strict=False))
    assert seen == {"observer=0": 0, "observer=1": 1, "view.seat": 1, "view.stones": 5}
    assert not env.observe("player_0")["action_mask"].any()


def test_what_the_survey_never_met_still_has_a_place():
    encoding = arena.env(NIM).encoding
    assert encoding.actions([Take(9), Take(2), Take(8)]) == {3: Take(9), 1: Take(2), 4: Take(8)}
    hashed = encoding.vector(Heap("many"), 0)[len(encoding.features) :]
    assert hashed.sum() == 1
    with pytest.raises(OverflowError):
        encoding.actions([Take(n) for n in range(100)])


def test_the_encoding_is_the_same_in_another_process():
    script = (
        "from turnstream import arena; import json; e = arena.env('build', 3).encoding;"
        "print(json.dumps([e.features, repr(e.moves), e.action_count]))"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "12345"}
    theirs = json.loads(subprocess.check_output([sys.executable, "-c", script], env=environment))
    ours = arena.env("build", 3).encoding
    assert theirs == [list(ours.features), repr(ours.moves), ours.action_count]


def test_an_observation_holds_only_the_seats_view():
    def after(coins):
        env = arena.env(BIDS, players=3, render_mode="ansi")
        env.reset()
        env.step(env.encoding.moves.index(Bid([coins])))
        own, next_seats = (env.observe(f"player_{n}")["observation"].tolist() for n in (0, 1))
        return own, (next_seats, env.view("player_1"), env.infos, env.render())

    (own_low, others_low), (own_high, others_high) = after(0), after(3)
    assert own_low != own_high
    assert others_low == others_high


def test_a_seed_starts_a_repeatable_series_of_different_deals():
    def deals(seed):
        env = arena.env("build", players=3)
        views = []
        for one in (seed, None):
            env.reset(seed=one)
            views.append(env.view("player_0"))
        return views

    assert deals(1) == deals(1) != deals(2)
    assert deals(1)[0] != deals(1)[1]


def test_our_bots_can_be_opponents():
    env = arena.env(NIM, options={"stones": 7})
    env.reset(seed=0)
    assert env.legal_moves()[env.bot_action("normal")] == {"type": "Take", "stones": 3}


@pytest.mark.parametrize("action", [None, -1, 3, 10**6])
def test_an_illegal_action_changes_nothing(action):
    env = arena.env(NIM)
    env.reset()
    with pytest.raises(ValueError, match="not legal for player_0"):
        env.step(action)
    assert env.view("player_0") == {"stones": 10, "seat": 0}


def test_bad_arguments_are_named():
    with pytest.raises(BadInput, match="players must be 2 to 5"):
        arena.env("dragon", players=9)
    with pytest.raises(BadInput, match="no option 'moat'"):
        arena.env("dragon", options={"moat": True})
