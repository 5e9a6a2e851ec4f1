"""What kind of game a table plays: who is on whose side, and which way the scores count."""

from typing import Any

from turnstream.contracts.tables import Kind
from turnstream.engine.errors import BadInput
from turnstream.engine.ruleset import AnyRuleset


def kind_of(rules: AnyRuleset, seats: int, options: Any) -> Kind:
    """Raises `BadInput` if the game's teams do not fit its seats."""
    teams = tuple(tuple(sorted(team)) for team in rules.teams(seats, options))
    if teams and rules.cooperative:
        raise BadInput(f"{rules.id} is co-operative, and so can have no teams")
    seated = sorted(seat for team in teams for seat in team)
    if teams and (seated != list(range(seats)) or len(teams) < 2 or not all(teams)):
        raise BadInput(
            f"{rules.id} must put each of its {seats} seats in one of two or more teams,"
            f" but `teams` gives {teams}"
        )
    return Kind(rules.cooperative, rules.lowest_wins, teams)
