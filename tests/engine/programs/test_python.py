"""A Python ruleset as a program is the same game."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.fixtures import bids, kinds
from tests.support.lab import labgames
from tests.support.quick import not_quick
from tests.support.sandbox import needs_sandbox
from turnstream.engine import Refusal, Rng, advance, registry
from turnstream.engine.audit import audit, read_log
from turnstream.engine.cards import BadCards, card_set, export_cards
from turnstream.engine.conformance import check_game
from turnstream.engine.options import options_schema, resolve_options
from turnstream.engine.programs import ProgramFailed, load_folder
from turnstream.engine.sandbox.choice import OFF
from turnstream.engine.shapes import read_move
from turnstream.engine.simulation.series import Series, play
from turnstream.host.announcing import info_of

pytestmark = not_quick

TWO_VERSIONS = """
class Later(Bids):
    version = 2
    lowest_wins = True

    def decide(self, state, seat, move, rng):
        print("thinking")
        rng.below(6)
        return super().decide(state, seat, move, rng)

    def evaluate(self, state):
        return 1 // 0

RULES = Later().keeping(Bids())
"""


def described(folder, target):
    command = [sys.executable, "-m", "turnstream.engine.programs.describe", target]
    manifest = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    (folder / "game.json").write_bytes(manifest)
    return load_folder(folder)


@pytest.fixture
def later(tmp_path):
    (tmp_path / "strangers_bids.py").write_text(Path(bids.__file__).read_text() + TWO_VERSIONS)
    return described(tmp_path, "strangers_bids:RULES")


def test_it_conforms_and_writes_the_same_logs_without_being_imported(later):
    (first,) = later.earlier
    assert (later.version, later.lowest_wins, first.lowest_wins) == (2, True, False)
    assert check_game(first, games=1, stride=9).ok
    ours, theirs = (
        play(
            Series(rules, resolve_options(rules, {"long": True}), ("random",) * 3, 1, logged=True),
            0,
        )
        for rules in (bids.RULES, first)
    )
    assert ours.log == theirs.log
    assert "strangers_bids" not in sys.modules


def test_it_may_print_or_draw_before_refusing_and_its_faults_are_placed(later):
    options, rng = resolve_options(later, {}), Rng(b"seed")
    state = advance(later, None, later.setup(2, options, rng))
    refused = later.decide(state, 0, read_move(later, {"type": "Bid", "card": 99}), rng)
    assert (refused, rng.draws) == (Refusal("1", "you cannot do that"), 14)
    assert later.decide(state, 0, later.legal(state, 0)[0], rng) and rng.draws == 15
    with pytest.raises(
        ProgramFailed, match=r"ZeroDivisionError.* in evaluate \(strangers_bids.py:"
    ):
        later.evaluate(state)


def test_it_does_not_start_with_a_manifest_that_is_out_of_date(later, tmp_path):
    with (tmp_path / "strangers_bids.py").open("a") as file:
        file.write("Later.open_view = lambda self, state: state\n")
    with pytest.raises(ProgramFailed, match="no longer describes"):
        later.initial(2, {})


@needs_sandbox
def test_a_shipped_game_in_the_sandbox_audits_its_log_and_checks_cards(tmp_path, monkeypatch):
    monkeypatch.delenv(OFF)
    installed = registry.load_ruleset("build")
    package = shutil.copytree(installed.folder, tmp_path / "copied")
    for path in package.rglob("*.py"):
        path.write_text(path.read_text().replace("turnstream.rulesets.build", "copied"))
    rules = described(tmp_path, "copied:RULES")
    versions = {one.version: one for one in (rules, *rules.earlier)}
    log = read_log((package / "games/base-game-2.jsonl.gz").read_bytes())
    assert audit(log, lambda _, version: versions[version]).ok
    assert export_cards(rules) == export_cards(installed)
    assert (
        options_schema(rules)["properties"].keys() == options_schema(installed)["properties"].keys()
    )
    header, first, *rest = export_cards(rules).splitlines()
    for rows, row in (([first], None), ([first, *rest, first.upper()], len(rest) + 3)):
        with pytest.raises(BadCards) as ours:
            card_set(installed, "\n".join([header, *rows]))
        with pytest.raises(BadCards) as theirs:
            card_set(rules, "\n".join([header, *rows]))
        assert theirs.value.faults == ours.value.faults and theirs.value.faults[0].row == row


@pytest.mark.parametrize("kind", ["LowPairs", "Together", "Chain"])
def test_teams_a_shared_win_and_typed_moves_pass_through(tmp_path, kind):
    shutil.copy(labgames.__file__, tmp_path)
    source = Path(kinds.__file__).read_text().replace("tests.support.lab.", "")
    (tmp_path / "kinds.py").write_text(f"{source}\nRULES = {kind}()\n")
    both = (getattr(kinds, kind)(), described(tmp_path, "kinds:RULES"))
    ours, theirs = (
        replace(info_of(rules, []), untrusted=False, options_schema={}) for rules in both
    )
    assert ours == theirs
    assert check_game(both[1], games=1).ok
    bots = ("random",) * ours.max_seats
    first, second = (
        play(Series(one, resolve_options(one, {}), bots, 1, logged=True), 0) for one in both
    )
    assert first.log == second.log
