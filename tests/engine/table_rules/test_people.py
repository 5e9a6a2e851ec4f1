"""T1 to T8, T15 and T17 to T21: seats, consent, endings and who is told."""

from collections import Counter

from msgspec.structs import replace

from tests.engine.table_rules.tables import DAY, SECOND, Sitting
from tests.support.lab import ADD_1, ADD_2, PASS
from tests.support.lab.labgames import SHOWDOWN
from turnstream.contracts import commands as c
from turnstream.engine import rank
from turnstream.scoring.ratings import rate, rated_result


def pick(n):
    return {"type": "Pick", "n": n}


def ranks(game):
    return [(one.seat, one.rank) for one in game.table.result.standings]


def test_t1_a_player_has_one_seat_unless_the_table_is_their_hot_seat_one():
    assert [
        Sitting(hot_seat=one).do("ada", c.Join()).ask("ada", c.Join()) for one in (False, True)
    ] == [0, 1]


def test_t2_whoever_is_removed_from_a_waiting_room_is_told_and_stays_out():
    room = Sitting().do("bo", c.Join()).do("ada", c.RemovePlayer(0))
    assert room.refusal("bo", c.Join()) == ("removed", "T2")
    assert room.told("removed") == ["bo"]


def test_t3_a_rematch_is_kept_offered_and_survives_its_asker():
    room = Sitting(seats=3, kept_for=("ada", "bo", "cy")).do("ada", c.Join())
    assert room.refusal("di", c.Join()) == ("kept_for_others", "T3")
    assert room.do("cy", c.Leave()).told("rematch_offered") == ["bo"]
    room.do("ada", c.Leave()).do("bo", c.Join(), c.AddBot("normal")).do("ada", c.Join())
    assert room.do("bo", c.Start()).table.status == "playing"


def test_t4_powers_pass_to_whoever_has_sat_longest():
    room = Sitting(seats=3).do("ada", c.Join()).do("cy", c.Join()).do("bo", c.Join())
    assert room.do("ada", c.Leave()).told("now_in_charge") == ["cy"]
    assert room.refusal("ada", c.Cancel()) == ("not_creator", "T4")
    assert room.do("cy", c.Cancel()).told("table_cancelled") == ["bo"]
    assert Sitting.of("ada", "bo").do("ada", c.Resign()).table.in_charge == "bo"
    assert Sitting.of("bo", "cy").do("ada", c.Leave()).table.in_charge == "bo"


def test_t5_a_full_table_calls_its_creator_or_starts_by_itself():
    room, auto = (
        Sitting(auto_start=one).do("ada", c.Join()).do("bo", c.Join()) for one in (False, True)
    )
    assert (room.told("table_full"), auto.told("table_full")) == (["ada"], [])
    assert (room.table.status, auto.table.status) == ("open", "playing")


def test_t6_the_seed_seats_the_players_evenly_and_the_audit_checks_it():
    games = [Sitting.of("ada", "bo", "cy", seed=str(n), random_seats=True) for n in range(300)]
    orders = Counter(tuple(who.player_id for who in game.table.players) for game in games)
    assert len(orders) == 6 and min(orders.values()) > 30
    assert games[0].verdict().ok


def test_t7_a_player_replaces_only_another_who_is_absent():
    game = Sitting.of("ada", "bo", "cy", clock_seconds=20).wait(20 * SECOND).call_time()
    assert [game.refusal("ada", c.RemovePlayer(seat)) for seat in (0, 1)] == [
        ("seat_in_play", "T7")
    ] * 2
    game.do("ada", c.Resign())
    assert game.refusal("ada", c.RemovePlayer(0)) == ("not_creator", "T4")
    assert game.do("bo", c.RemovePlayer(0)).table.players[0].empty


def test_t7_an_organiser_who_sits_down_loses_their_power_over_players():
    game = Sitting.of("bo", "cy").do("ada", c.RemovePlayer(0), c.Join())
    assert game.refusal("ada", c.RemovePlayer(1)) == ("seat_in_play", "T7")


def test_t8_any_player_fills_an_empty_seat_and_in_a_rated_game_the_host_does_at_last():
    game = Sitting.of("bo", "cy").do("ada", c.RemovePlayer(0))
    assert game.copy().do("cy", c.AddBot("strong")).table.players[0].bot == "strong"
    assert game.do(None, c.WarnOfAbandonment(game.now + DAY)).table.players[0].bot == "normal"


def test_t14_there_is_no_undo_without_the_setting():
    assert Sitting.of("ada", "bo").move("ada", ADD_1).refusal("ada", c.Undo("step")) == (
        "undo_off",
        "T14",
    )


def test_t15_absence_is_not_consent():
    game = Sitting.of("ada", "bo", undo=True, rated=False, clock_seconds=20)
    game.move("ada", PASS).move("bo", ADD_2).wait(20 * SECOND).call_time()
    assert game.do("ada", c.Undo("step")).game.state.totals == (0, 2)
    assert game.told("undo_asked") == ["bo"]
    assert game.copy().do("bo", c.AnswerUndo(True)).game.state.totals == (0, 0)
    assert game.do("bo", c.Resign()).refusal("ada", c.Undo("step")) == ("nobody_to_ask", "T15")
    assert game.game.view(0).undo == {}


def test_t17_those_who_resign_rank_last_and_the_first_to_go_lowest():
    game = Sitting.of("ada", "bo", rules=SHOWDOWN).move("ada", pick(333))
    game.do("ada", c.Resign()).do("bo", c.Resign()).bot_move(1, pick(111))
    assert ranks(game) == [(1, 1), (0, 2)]
    assert all(one.resigned for one in game.table.result.standings)


def test_t18_the_last_one_left_takes_the_win():
    game = Sitting.of("ada", "bo", "cy").do("cy", c.Resign())
    assert game.refusal("ada", c.ClaimWin()) == ("game_goes_on", "T18")
    assert game.do("ada", c.Resign()).told("win_claimable") == ["bo"]
    assert ranks(game.do("bo", c.ClaimWin())) == [(1, 1), (0, 2), (2, 3)]
    assert game.table.ending == "claimed" and game.verdict().status == "finished"


def test_t19_a_table_is_abandoned_only_after_a_warning_that_nobody_heeded():
    game = Sitting.of("ada", "bo", rated=False, clock_seconds=20)
    warn = c.WarnOfAbandonment(game.now + 30 * DAY)
    assert game.refusal(None, warn) == ("not_idle", "T19")
    assert game.do("ada", c.PauseClocks(True)).wait(DAY).refusal(None, warn) == ("not_idle", "T19")
    game = Sitting.of("ada", "bo").do(None, warn)
    assert game.told("abandonment_warning") == ["ada", "bo"]
    assert game.refusal(None, c.Abandon("forgotten")) == ("not_idle", "T19")
    assert game.wait(30 * DAY).copy().do(None, c.Abandon("forgotten")).table.sealed
    assert game.move("ada", ADD_1).refusal(None, c.Abandon("forgotten")) == ("not_idle", "T19")


def test_t20_being_replaced_does_not_free_a_player_who_resigned():
    game = Sitting.of("ada", "bo", rules=SHOWDOWN).do("ada", c.Resign())
    game.do("bo", c.RemovePlayer(0)).do("cy", c.Join()).move("cy", pick(333)).move("bo", pick(111))
    assert ranks(game) == [(0, 1), (1, 2)]
    assert rated_result(game.table.info()).ranks == (("ada", 2), ("bo", 1))


def test_t20_a_seat_mostly_played_by_its_stand_in_gains_nothing():
    game = Sitting.of("ada", "bo", rules=SHOWDOWN, clock_seconds=20).move("bo", pick(111))
    game.wait(20 * SECOND).call_time().bot_move(0, pick(333))
    winner = game.table.result.standings[0]
    assert (winner.seat, winner.timed_out, winner.mostly_stand_in) == (0, True, True)
    assert [round(one.rating) for one in rate(rated_result(game.table.info()), {}).values()] == [
        1000,
        927,
    ]


def test_t20_a_game_that_release_0_1_0_finished_is_rated_as_it_was_then():
    game = Sitting.of("ada", "bo", rules=SHOWDOWN).do("ada", c.Resign())
    game.do("bo", c.RemovePlayer(0), c.AddBot("normal")).bot_move(0, pick(333)).move(
        "bo", pick(111)
    )
    assert rated_result(game.table.info()).ranks == (("ada", 2), ("bo", 1))
    assert rated_result(replace(game.table.info(), table_rules=1)) is None


def test_t21_a_turn_of_several_steps_has_one_notice():
    game = Sitting.of("ada", "bo")
    first = game.notices()
    assert game.wait(DAY).move("ada", ADD_1).wait(DAY).move("ada", ADD_1).notices() == first
    assert game.move("ada", PASS).move("bo", PASS).notices() != first


def test_standings_name_the_tie_break_that_decided():
    class FirstSeatWins(type(SHOWDOWN)):
        def result(self, state):
            return super().result(state) and rank([{"pick": 1}] * 2, lambda seat: -seat)

        def tie_break(self, state, ahead, behind):
            return f"seat {ahead} before {behind}"

    game = (
        Sitting.of("ada", "bo", rules=FirstSeatWins()).move("ada", pick(111)).move("bo", pick(111))
    )
    assert [one.tie_break for one in game.table.result.standings] == ["seat 0 before 1", None]
