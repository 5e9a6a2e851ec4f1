"""One whole run: play, faults, calm, and the verdict."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from tests.chaos.checker import (
    Violation,
    bystanders,
    check_bystanders,
    check_lists,
    check_play,
    check_tournaments,
)
from tests.chaos.faults import Fault, Nemesis
from tests.chaos.history import History
from tests.chaos.stage import Stage
from tests.chaos.troubles import Troubles
from tests.chaos.workload import Workload
from tests.support.fleet import GAMES


def _counts(things):
    counts = Counter(things)
    each = ", ".join(f"{count} {name}" for name, count in sorted(counts.items()))
    return f"{counts.total()} ({each})"


class Report(NamedTuple):
    faults: list[Fault]
    history: History
    violations: list[Violation]

    def __str__(self):
        games, moves, spells = self.history.games, self.history.moves, self.history.spells
        attempts = [attempt for move in moves for attempt in move.attempts]
        updates = sum(len(seen) for game in games for seen in game.updates.values())
        rated = sum(game.rated for game in games)
        times = sorted(attempt.ended for attempt in attempts if attempt.acknowledged)
        standstill = max((b - a for a, b in pairwise(times)), default=0)
        lines = [
            f"Faults: {_counts(fault.kind for fault in self.faults)}",
            f"Games: {_counts(game.ruleset for game in games)}, {rated} rated",
            f"Tournaments: {len(self.history.contests)}",
            f"Moves: {_counts(move.outcome for move in moves)}",
            f"Sendings: {len(attempts)}, {sum(one.unknown for one in attempts)} with no outcome",
            f"Longest time with no acknowledgement: {standstill:.0f} s",
            f"Bystanders: {sum(len(bystanders(self.history, one)) for one in spells)} tables, and "
            f"{sum(one.reads.total() for one in spells)} reads, through {len(spells)} troubles",
            f"Updates seen: {updates}",
            *(f"VIOLATION {claim}: {detail[:2000]}" for claim, detail in self.violations[:50]),
            f"Violations: {len(self.violations)}",
        ]
        return "\n".join(lines)


def run_trial(directory, faults, seed, tables_per_game=2, size=1.0, tell=lambda fault: None):
    with (
        Stage(directory) as stage,
        Workload(stage.urls, seed, GAMES * tables_per_game, tournaments=["dragon"]) as workload,
    ):
        workload.wait_for_play()
        Nemesis(stage, workload, Troubles(stage, workload, size)).run(faults, tell)
        stage.wait_until_whole()
        history = workload.finish()
        violations = check_play(history, stage.fleet) + check_lists(history, stage.fleet)
        violations += check_tournaments(history, stage.fleet) + list(check_bystanders(history))
        return Report(faults, history, violations + stage.check_services())
