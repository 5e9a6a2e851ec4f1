"""Pairing a tournament of 1,000 players: `python -m tests.bench.pairing` runs this alone."""

import random
import time
from itertools import combinations
from statistics import median

from tests.tournaments.paper import Paper

PLAYERS = 1000
ROUNDS = 10
TABLE_SIZES = (2, 3, 4, 5, 8, 16)
TARGET_SECONDS = 5


def play_on_paper(seats, seed):
    """Every round is timed. The stronger players tend to win, so they keep meeting at the top."""
    chance, paper = random.Random(seed), Paper(PLAYERS, seats, ROUNDS, secret=bytes([seed]) * 32)
    skill = {player: chance.gauss(0, 1) for player in paper.tournament.active}
    seconds, met, meetings = [], set(), 0
    for _ in range(ROUNDS):
        began = time.perf_counter()
        paired = paper.next_round()
        seconds.append(time.perf_counter() - began)
        for table in paired.tables:
            pairs = list(combinations(sorted(table.players), 2))
            met.update(pairs)
            meetings += len(pairs)
            paper.finish(table, sorted(table.players, key=lambda p: -chance.gauss(skill[p], 1)))
    return {
        "median_seconds": median(seconds),
        "slowest_seconds": max(seconds),
        "meetings": meetings,
        "repeats": meetings - len(met),
    }


async def pairing(bench):
    for seats in TABLE_SIZES:
        for seed in range(bench.repeats):
            bench.add(f"pairing {seats}", play_on_paper(seats, seed))


def markdown(results):
    measured = {seats: runs for seats in TABLE_SIZES if (runs := results.get(f"pairing {seats}"))}
    if not measured:
        return ""
    slowest = {seats: max(r["slowest_seconds"] for r in runs) for seats, runs in measured.items()}
    rows = "".join(
        f"| {seats} | {median(run['median_seconds'] for run in runs):.2f} | {slowest[seats]:.2f}"
        f" | {runs[0]['meetings']:,} | {max(run['repeats'] for run in runs):,} |\n"
        for seats, runs in measured.items()
    )
    verdict = "met" if max(slowest.values()) < TARGET_SECONDS else "missed"
    return (
        f"### Pairing {PLAYERS:,} players for {ROUNDS} rounds\n\n"
        "| Table size | Median round, s | Slowest round, s | Meetings of two players | Repeats |\n"
        f"|---|---|---|---|---|\n{rows}\n"
        f"The target of {TARGET_SECONDS} s for a round is {verdict}.\n\n"
    )


if __name__ == "__main__":
    print(markdown({f"pairing {seats}": [play_on_paper(seats, 0)] for seats in TABLE_SIZES}))
