"""Wins by place in the last round, among `normal` bots, for the table in docs/games/build.md.

python -m tests.rulesets.build.balance build@2 PLAYERS GAMES
"""

import sys
from collections import Counter

from turnstream.engine.audit import read_log
from turnstream.engine.options import resolve_options
from turnstream.engine.registry import load_ruleset
from turnstream.engine.simulation import Series, cores, play_all
from turnstream.engine.simulation.tally import wilson


def by_place(game):
    """The standings, from the first to play in the last round to the last."""
    facts = (fact for record in read_log(game.log).to_log().records for fact in record.facts)
    final = next(fact.data["final_seat"] for fact in facts if fact.type == "LastRoundBegan")
    return sorted(game.standings, key=lambda one: (one.seat - final - 1) % len(game.standings))


def report(games):
    """Takes each game's standings by place. A shared win counts for each winner."""
    wins = Counter(place for game in games for place, one in enumerate(game) if one.rank == 1)
    counts = [wins[place] for place in range(len(games[0]))]
    for place, count in enumerate(counts, 1):
        low, high = wilson(count, len(games))
        yield f"place {place}: {count / len(games):.1%} ({low:.1%} to {high:.1%})"
    yield f"best to worst: {max(counts)} to {min(counts)} wins"
    scores = [one.score for game in games for one in game]
    yield f"players who score nothing: {scores.count(0) / len(scores):.1%}"


def series(game, players, games, level="normal"):
    rules = load_ruleset(game)
    return Series(
        rules, resolve_options(rules, {}), (level,) * players, games, 1, logged=True, memory=False
    )


if __name__ == "__main__":
    plan = series(sys.argv[1], *map(int, sys.argv[2:]))
    print(*report([by_place(game) for game in play_all(plan, cores())]), sep="\n")
