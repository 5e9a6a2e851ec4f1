"""OpenSpiel's search and roll-outs, which run in C++. Both are counted and seeded."""

from collections.abc import Collection, Sequence
from typing import Any, TypeAlias

import pyspiel

from turnstream.engine import Rng

Native: TypeAlias = Any
"""A `pyspiel.State`."""

_EXPLORATION = 1.4
_TREE_MEGABYTES = 64


def _seed(rng: Rng) -> int:
    return rng.below(2**31)


def best_action(native: Native, among: Collection[int], simulations: int, rng: Rng) -> int:
    """The action that a Monte Carlo tree search likes best, of those given."""
    rollouts = pyspiel.RandomRolloutEvaluator(1, _seed(rng))
    bot = pyspiel.MCTSBot(
        native.get_game(),
        rollouts,
        uct_c=_EXPLORATION,
        # The first simulation only opens the root.
        max_simulations=1 + simulations,
        max_memory_mb=_TREE_MEGABYTES,
        solve=True,
        seed=_seed(rng),
        verbose=False,
    )
    root = bot.mcts_search(native)
    tried = [child for child in root.children if child.action in among]
    return int(max(tried, key=_merit).action)


def _merit(child: Any) -> tuple[float, int, float]:
    proven = child.outcome[child.player] if child.outcome else 0.0
    return proven, child.explore_count, child.total_reward


def roll_out(native: Native, rng: Rng) -> Sequence[float]:
    """Each player's return after random moves to the end."""
    players = range(native.num_players())
    bots = [pyspiel.make_uniform_random_bot(player, _seed(rng)) for player in players]
    returns: Sequence[float] = pyspiel.evaluate_bots(native.clone(), bots, _seed(rng))
    return returns
