import gzip

import pytest

from tests.fixtures.bids import Bids
from tests.fixtures.tables import Hosted
from turnstream.engine import rank
from turnstream.engine.conformance import check_game


@pytest.fixture
def recorded(tmp_path):
    (tmp_path / "games").mkdir()
    (tmp_path / "games/one.jsonl").write_bytes(Hosted().finish().export())
    (tmp_path / "games/two.jsonl.gz").write_bytes(gzip.compress(Hosted().finish().export()))

    class Recorded(Bids):
        folder = tmp_path

    return Recorded


def with_double_scores(game, number):
    class Doubled(game):
        version = number

        def result(self, state):
            return None if state.rounds else rank([{"bids": 2 * n} for n in state.scores])

    return Doubled()


def test_recorded_logs_are_replayed(recorded):
    report = check_game(recorded(), games=1)
    assert (report.ok, report.recorded_logs) == (True, 2)


def test_rules_cannot_change_under_an_unchanged_version(recorded):
    first, second = check_game(with_double_scores(recorded, 1), games=1).findings
    assert first.check == second.check == "recorded"
    assert "games/one.jsonl no longer replays at entry" in first.detail


def test_a_new_version_may_play_differently(recorded):
    report = check_game(with_double_scores(recorded, 2), games=1)
    assert (report.ok, report.recorded_logs) == (True, 0)


def test_a_recorded_file_that_is_no_log_is_reported(recorded):
    (recorded.folder / "games/notes.jsonl").write_text("to do")
    (finding,) = check_game(recorded(), games=1).findings
    assert "games/notes.jsonl: not a log" in finding.detail
