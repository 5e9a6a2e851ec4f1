"""A series of games on several cores, with the same results as on one."""

import multiprocessing
import os
import signal
from collections.abc import Generator

from turnstream.engine.simulation.series import Plan, Played, play

RANDOM_GAMES_PER_TASK = 25

_plan: Plan
"""In a worker, its series: sent once, as a ruleset's caches would not survive each pickling."""


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def play_all(plan: Plan, jobs: int = 1) -> Generator[Played, None, None]:
    """The games of a series, in order."""
    numbers, jobs = range(plan.games), min(jobs, plan.games)
    if jobs <= 1:
        yield from (play(plan, number) for number in numbers)
        return
    # A random game takes hardly longer than handing it over, so those go in bundles.
    bundle = RANDOM_GAMES_PER_TASK if set(plan.bots) == {"random"} else 1
    with multiprocessing.Pool(jobs, _start_worker, (plan,)) as pool:
        yield from pool.imap(_play, numbers, max(1, min(bundle, plan.games // (4 * jobs))))


def _start_worker(plan: Plan) -> None:
    global _plan
    _plan = plan
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C the parent ends the pool.


def _play(number: int) -> Played:
    return play(_plan, number)
