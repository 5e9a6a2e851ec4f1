import pytest

from turnstream.engine.conformance import check_game, declarations
from turnstream.engine.registry import load_ruleset

GAMES = ["dragon", "railways", "build"]


def passes(rules):
    report = check_game(rules, games=1, stride=20)
    assert report.ok and not report.warnings, str(report)
    assert report.recorded_logs
    return report


@pytest.mark.parametrize("game", GAMES)
def test_the_game_passes_over_every_seat_count_and_option(game):
    rules = load_ruleset(game)
    report = passes(rules)
    assert report.games == report.configurations > rules.max_seats - rules.min_seats + 1


@pytest.mark.parametrize("game", GAMES)
def test_version_1_passes_at_a_few_tables_and_replays_its_logs(game, monkeypatch):
    rules = load_ruleset(game, 1)
    first, *_, last = tables = declarations.configurations(rules)
    few = [first, tables[len(tables) // 2 - 2], last]
    monkeypatch.setattr("turnstream.engine.conformance.configurations", lambda _: few)
    assert passes(rules).games == 3
