"""T9 to T13 and T16. Each table has a clock of 20 seconds unless it says otherwise."""

from tests.engine.table_rules.tables import DAY, SECOND, Sitting
from tests.support.lab import ADD_1, PASS
from turnstream.contracts import commands as c


def timed(*players, **settings):
    return Sitting.of(*(players or ("ada", "bo")), **{"clock_seconds": 20, **settings})


def test_t9_each_move_has_the_full_time():
    assert timed().wait(6 * SECOND).move("ada", ADD_1).left() == {0: 20 * SECOND}


def test_t9_a_bank_runs_down_and_each_move_adds_the_increment():
    game = timed(increment_seconds=3).wait(6 * SECOND).move("ada", PASS)
    assert game.game.view(None).banks == [17 * SECOND, 20 * SECOND]
    assert game.wait(9 * SECOND).move("bo", PASS).wait(SECOND).left() == {0: 16 * SECOND}


def test_t10_a_timeout_comes_no_sooner_than_the_deadline():
    game = timed().wait(20 * SECOND - 1)
    assert not game.do(None, c.ClockRanOut(game.table.waits[0])).table.players[0].bot
    assert game.wait(1).call_time().table.players[0].bot == "normal"


def test_t10_coming_back_does_not_save_the_overdue_move():
    game = timed().wait(20 * SECOND).call_time().do("ada", c.ResumeSeat())
    assert (game.left(), game.deadlines()) == ({0: 0}, {})
    assert game.bot_move(0, ADD_1).left() == {0: 20 * SECOND}
    assert game.refusal(None, c.BotMove(0, b"{}", game.table.version)) == ("not_a_bot", "T10")


def test_t10_a_stand_in_does_not_fill_an_empty_bank():
    game = timed(increment_seconds=3).wait(20 * SECOND).call_time()
    game.bot_move(0, ADD_1).bot_move(0, ADD_1).do("ada", c.ResumeSeat())
    assert game.left() == {0: 3 * SECOND}


def test_t11_a_pause_keeps_what_was_left():
    game = timed(rated=False).wait(6 * SECOND).do("ada", c.PauseClocks(True)).wait(DAY)
    assert (game.left(), game.deadlines()) == ({0: 14 * SECOND}, {})
    assert game.do("bo", c.PauseClocks(False)).deadlines() == {0: game.now + 14 * SECOND}


def test_t11_a_rated_pause_needs_everyone_and_ends_by_itself():
    game = timed("ada", "bo", "cy").do("ada", c.PauseClocks(True))
    assert (game.table.paused, game.told("pause_asked")) == (False, ["bo", "cy"])
    assert not game.do("bo", c.AnswerPause(True)).table.paused
    assert game.do("cy", c.PauseClocks(True)).table.paused_until == game.now + 900 * SECOND
    assert game.do("ada", c.PauseClocks(False)).table.paused
    assert game.do("bo", c.AnswerPause(False)).told("resume_declined") == ["ada"]
    assert game.wait(900 * SECOND - 1).call_time().table.paused
    assert not game.wait(1).call_time().table.paused


def test_t11_any_player_may_ask_and_an_organiser_need_not():
    game = timed("bo", "cy")
    assert game.refusal("bo", c.PauseClocks(True)) == ("not_creator", "T4")
    assert game.do("bo", c.PauseClocks(True, ask=True)).told("pause_asked") == ["cy"]
    assert game.do("ada", c.PauseClocks(True, 60)).table.paused_until == game.now + 60 * SECOND
    assert game.told("pause_asked") == []


def test_t12_without_a_clock_a_player_can_be_given_a_deadline():
    game = Sitting.of("ada", "bo")
    assert game.refusal("ada", c.Hurry(0)) == ("cannot_hurry", "T12")
    assert game.do("bo", c.Hurry(0)).deadlines() == {0: game.now + 14 * DAY}
    assert game.told("hurried") == ["ada"]
    assert game.copy().move("ada", ADD_1).deadlines() == {}
    assert game.wait(14 * DAY).call_time().table.players[0].absent


def test_t13_an_outage_costs_a_bank_nothing():
    game = timed(increment_seconds=0).wait(5 * SECOND)
    game.outages.append((game.now, game.now + DAY))
    game.wait(DAY + SECOND).call_time().move("ada", ADD_1)
    assert game.left() == {0: 14 * SECOND} and game.verdict().ok


def test_t16_an_undo_gives_back_neither_the_clock_nor_the_time_since():
    game = timed(undo=True).wait(6 * SECOND).move("ada", ADD_1).wait(4 * SECOND)
    assert game.do("ada", c.Undo("step")).left() == {0: 10 * SECOND}
    game.move("ada", ADD_1).wait(10 * SECOND)
    assert game.refusal("ada", c.Undo("step")) == ("no_time_left", "T16")


def test_t16_an_undo_takes_the_increment_back_and_costs_the_other_nothing():
    game = timed(undo=True, increment_seconds=5).wait(6 * SECOND).move("ada", PASS)
    game.wait(9 * SECOND).do("ada", c.Undo("step"))
    assert game.game.view(None).banks == [14 * SECOND, 20 * SECOND]


def test_t13_an_outage_brings_no_warning_of_abandonment():
    game = timed().wait(5 * SECOND)
    game.outages.append((game.now, game.now + DAY))
    warn = c.WarnOfAbandonment(game.now + 30 * DAY)
    assert game.wait(DAY).refusal(None, warn) == ("not_idle", "T19")
