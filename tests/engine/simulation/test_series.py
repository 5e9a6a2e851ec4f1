import json

import pytest
from msgspec.structs import replace

from tests.engine.bots.toys import HeapOptions, Nim, SealedBids
from tests.support.lab.labgames import WHISPER
from turnstream.contracts.results import Standing
from turnstream.engine import NoOptions
from turnstream.engine.game import BrokenRules
from turnstream.engine.options import resolve_options
from turnstream.engine.registry import load_ruleset
from turnstream.engine.simulation import Played, Series, Tally, play, play_all, series
from turnstream.engine.simulation.series import Part
from turnstream.engine.simulation.tally import wilson


def untimed(game):
    return replace(game, log=None, parts=[replace(part, cpu_seconds=0) for part in game.parts])


@pytest.mark.parametrize("game_id", ["dragon", "railways", "build"])
def test_a_game_is_the_same_with_and_without_its_log(game_id):
    rules = load_ruleset(game_id)
    plan = Series(rules, resolve_options(rules, {}), ("random",) * 3, games=3)
    for bare, logged in zip(play_all(plan), play_all(replace(plan, logged=True)), strict=True):
        assert bare == untimed(logged)
        entries = [json.loads(line) for line in logged.log.splitlines()[1:]]
        movers = [one["data"]["seat"] for one in entries if one["type"] == "MoveMade"]
        assert (bare.moves, bare.order) == (len(movers), list(dict.fromkeys(movers)))
        assert [one["score"] for one in entries[-2]["data"]["standings"]] == [
            one.score for one in bare.standings
        ]


def test_several_cores_play_the_same_games_as_one():
    plan = Series(Nim(), HeapOptions(9), ("normal", "random"), games=6, rotate=True, logged=True)
    alone, together = list(play_all(plan, jobs=1)), list(play_all(plan, jobs=3))
    assert [game.log for game in alone] == [game.log for game in together]
    assert [*map(untimed, alone)] == [*map(untimed, together)]


def test_other_seeds_and_numbers_give_other_games():
    rules = load_ruleset("railways")
    plans = [Series(rules, resolve_options(rules, {}), ("random",) * 3, 3, seed) for seed in (0, 1)]
    assert len({repr(game.standings) for plan in plans for game in play_all(plan)}) == 6


def test_rotation_takes_each_bot_through_every_seat():
    plan = Series(SealedBids(), NoOptions(), ("strong", "normal", "random"), games=4, rotate=True)
    assert [plan.seating(number).index("strong") for number in range(4)] == [0, 1, 2, 0]
    assert replace(plan, rotate=False).seating(1) == plan.bots


def test_an_endless_game_is_reported_by_name(monkeypatch):
    monkeypatch.setattr(series, "LONGEST_GAME", 50)
    with pytest.raises(BrokenRules, match=r"nim-0-00002.*not over after 50 moves"):
        play(Series(Nim(), HeapOptions(1000), ("random",) * 2, games=3), 2)


@pytest.mark.parametrize(
    ("wins", "trials", "interval"),
    [(50, 100, (0.4038, 0.5962)), (0, 10, (0, 0.2775)), (10, 10, (0.7225, 1))],
)
def test_wilson_intervals(wins, trials, interval):
    assert wilson(wins, trials) == interval


def test_the_tally_follows_seats_starting_places_and_bots():
    def played(levels, scores, order, moves):
        standings = [
            Standing(seat, 1 + (score < max(scores)), score, {"bid": score})
            for seat, score in enumerate(scores)
        ]
        parts = [Part(level, {"Bid": 2}, decisions=2, cpu_seconds=0.1) for level in levels]
        return Played("game", moves, standings, order, parts, None)

    tally = Tally(Series(SealedBids(), NoOptions(), ("normal", "random"), games=3))
    tally.add(played(("normal", "random"), (3, 1), [1, 0], moves=4))
    tally.add(played(("random", "normal"), (0, 3), [0, 1], moves=4))
    tally.add(played(("normal", "random"), (3, 3), [0, 1], moves=6))
    summary = tally.summary(seconds=1)
    assert (summary.games, summary.moves, summary.lengths) == (3, 14, {4: 2, 6: 1})
    assert (summary.wins, summary.shared_games) == ([2, 2], 1)
    assert [place.wins for place in summary.by_order] == [1, 3]
    normal, random = summary.by_bot["normal"], summary.by_bot["random"]
    assert (normal.wins, normal.shared, normal.played, normal.rate) == (3, 1, 3, 1)
    assert (random.wins, random.sources, random.move_kinds) == (1, {"bid": 1.33}, {"Bid": 2})
    assert (summary.winners.played, summary.winners.mean_score) == (4, 3)
    assert summary.cpu_ms_per_decision == {"normal": 50}


@pytest.mark.parametrize("memory", [True, False])
def test_bots_recall_what_they_were_told_unless_memory_is_off(memory):
    plan = Series(WHISPER, NoOptions(), ("normal",) * 2, games=3, memory=memory)
    scores = [one.score for number in range(3) for one in play(plan, number).standings]
    assert all(scores) == memory
