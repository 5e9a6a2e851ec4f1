import sys
import types

import pytest
from msgspec.structs import replace

from tests.fixtures import broken
from tests.fixtures.bids import RULES, Bids, Burn, Burnt
from turnstream.engine.conformance import Case, assert_conforms, check_game, reproduce
from turnstream.engine.conformance.shrink import shrink
from turnstream.engine.conformance.walk import Walker


def check(rules, **settings):
    return check_game(rules, games=8, max_moves=200, cpu_seconds=0.5, **settings)


@pytest.mark.parametrize("name", broken.MISTAKES)
def test_the_kit_finds(name):
    rules, expected, words = broken.MISTAKES[name]
    report = check(rules)
    assert not report.ok
    assert [one for one in report.findings if one.check == expected and words in one.detail], report


def test_cards_that_are_shown_and_leave_the_game_raise_no_alarm():
    report = check_game(RULES, games=60, stride=1)
    assert (report.findings, report.configurations, report.games) == ((), 4, 60)


def test_a_hint_that_the_game_declares_raises_no_alarm():
    class ScoresAHighCardBurntUnseen(Bids):
        def evolve(self, state, event):
            if isinstance(event, Burnt) and event.card > 7:
                state = replace(state, scores=tuple(score + 1 for score in state.scores))
            return super().evolve(state, event)

        def redact(self, event, seat):
            return None if isinstance(event, Burnt) else super().redact(event, seat)

    assert check(ScoresAHighCardBurntUnseen()).findings == ()


def test_a_finding_gives_the_shortest_game_and_it_can_be_played_again():
    rules = broken.NobodyMovesAfterABurn()
    (finding,) = check(rules).findings
    assert [move for _, move in finding.case.moves] == [Burn()]
    assert f"seed {finding.case.seed}, moves:\n     1. seat" in str(finding)
    position = reproduce(rules, finding.case)
    assert position.legal(0) == position.legal(1) == []


def test_a_long_game_is_shrunk():
    walker = Walker(broken.NobodyMovesAfterABurn(), max_moves=200, seconds=5, stride=1)
    findings = [one for seed in range(20) for one in walker.walk(Case(3, {}, seed))[1]]
    longest = max(findings, key=lambda one: len(one.case.moves))
    assert len(longest.case.moves) > 3
    assert len(shrink(walker, longest).case.moves) == 1


def test_every_seat_count_and_option_is_played():
    (finding,) = check_game(broken.StuckOnlyWithThreeSeatsAndAnOption(), games=1).findings
    assert (finding.case.seats, finding.case.options) == (3, {"long": True})


def test_a_game_that_another_process_cannot_import_raises_no_alarm(monkeypatch):
    module = types.ModuleType("only_here")
    module.Game = type("Game", (type(RULES),), {"__module__": "only_here", "folder": RULES.folder})
    monkeypatch.setitem(sys.modules, "only_here", module)
    assert_conforms(module.Game(), games=1)


def test_a_check_can_be_skipped():
    assert check(broken.ShowsTheShuffle(), skip=["leak"]).ok


def test_the_pytest_helper_fails_with_the_report():
    with pytest.raises(AssertionError, match=r"(?s)^legal: .*seed \d+.*bids@1 has 1 fault"):
        assert_conforms(broken.RefusesAListedMove(), games=1)
