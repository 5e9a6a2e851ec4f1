import pytest

from turnstream.engine.conformance import check_game
from turnstream.engine.registry import load_ruleset


@pytest.mark.parametrize("game", ["dragon", "railways", "build"])
def test_the_game_passes_over_every_seat_count_and_option(game):
    rules = load_ruleset(game)
    report = check_game(rules, games=1, stride=20)
    assert report.ok, str(report)
    assert report.games == report.configurations > rules.max_seats - rules.min_seats + 1
