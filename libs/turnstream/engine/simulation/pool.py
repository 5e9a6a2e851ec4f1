"""A series of games on several cores, with the same results as on one."""

import os
from collections.abc import Generator
from functools import partial

from turnstream.engine.parallel import map_in_order
from turnstream.engine.simulation.series import Played, Series, play

RANDOM_GAMES_PER_TASK = 25


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def play_all(plan: Series, jobs: int = 1) -> Generator[Played, None, None]:
    """The games of a series, in order."""
    jobs = max(1, min(jobs, plan.games))
    # A random game takes hardly longer to play than to send between processes, so such games are
    # sent in bundles.
    most = RANDOM_GAMES_PER_TASK if set(plan.bots) == {"random"} else 1
    bundle = max(1, min(most, plan.games // (4 * jobs)))
    return map_in_order(partial(play, plan), range(plan.games), jobs, bundle)
