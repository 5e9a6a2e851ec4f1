"""A worker whose rules have changed under the same version number refuses its running tables."""

import importlib.util
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.lab import ADD_1, ADD_2, labgames
from tests.support.playing import play, refusal, started_table
from turnstream.engine import NoOptions
from turnstream.engine.audit import audit_file
from turnstream.engine.options import resolve_options
from turnstream.engine.registry import versions_of
from turnstream.host.fingerprint import play_digest, source_digest

SOURCE = Path(labgames.__file__).read_text()
A_LATER_END = ("max(state.totals) >= 30", "max(state.totals) >= 31")
# No sample game of random moves comes to this position, but the test's table does.
A_RARE_CASE = (
    "        if isinstance(move, Pass):\n",
    "        if state == Totals((16, 0)):\n            return [Added(seat, 9)]\n"
    "        if isinstance(move, Pass):\n",
)


@pytest.fixture
def redeploy(host):
    """Starts Tally's service anew, from its source with one text replaced by another."""

    def start(old="", new=""):
        assert old in SOURCE
        host.stop("tally")
        shutil.rmtree(host.directory / "games" / "__pycache__", ignore_errors=True)
        (host.directory / "games" / "labgames.py").write_text(SOURCE.replace(old, new))
        return host.add_game("tally")

    start()
    return start


@pytest.mark.parametrize(
    ("change", "sign"),
    [(A_LATER_END, "sample games come out differently"), (A_RARE_CASE, "entry 22 of the log")],
)
def test_changed_rules_stop_a_table_until_the_old_ones_are_back(host, redeploy, change, sign):
    players = ada, bo = host.players(2)
    table = started_table(players, "tally")
    for _ in range(9):
        ada.move(table, ADD_2)
    before = ada.view(table)

    worker = redeploy(*change)
    assert refusal(ada.move, table, ADD_1).code == "table_stopped"
    assert refusal(bo.post, f"/tables/{table}/resign").code == "table_stopped"
    assert ada.table(table)["stopped"] and ada.view(table) == before
    assert "the rules of tally@1 have changed" in worker.output.read_text()
    restart = host.run("table", "restart", table)
    assert restart.returncode == 2 and sign in restart.stderr
    assert play(players, started_table(players, "tally"), moves=3)

    redeploy()
    assert host.run("table", "restart", table).returncode == 0
    play(players, table)
    assert audit_file(ada.log(table), lambda *_: labgames.TALLY).ok


def test_an_edit_that_changes_no_rule_stops_nothing(host, redeploy):
    players = host.players(2)
    table = started_table(players, "tally")
    play(players, table, moves=4)
    redeploy("[Add(1), Add(2), Roll(), Pass()]", "[Pass(), Roll(), Add(2), Add(1)]")
    assert len(play(players, table, moves=2)) == 2


def test_a_game_in_one_module_is_not_changed_by_its_neighbours(tmp_path, monkeypatch):
    def digest(folder, source, neighbour):
        folder.mkdir()
        (folder / "neighbour.py").write_text(neighbour)
        (folder / "alone.py").write_text(source)
        spec = importlib.util.spec_from_file_location("alone", folder / "alone.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "alone", module)
        spec.loader.exec_module(module)
        return source_digest(module.TALLY)

    first = digest(tmp_path / "first", SOURCE, "")
    assert digest(tmp_path / "second", SOURCE, "ELSE = 1") == first
    assert digest(tmp_path / "third", SOURCE.replace(*A_LATER_END), "") != first


def test_rules_that_fail_in_the_sample_games_have_no_digest():
    class Failing(labgames.Tally):
        def result(self, state):
            raise SystemExit

    assert play_digest(Failing(), 2, NoOptions()) is None


@pytest.mark.parametrize("game", ["dragon", "railways", "build"])
def test_a_shipped_game_has_a_steady_digest(game):
    for rules in versions_of(game).values():
        digests = {play_digest(rules, 3, resolve_options(rules, {})) for _ in range(2)}
        assert len(digests) == 1 and None not in digests
