"""The decider: which rule answers each command, and what follows by itself."""

from turnstream.contracts import commands as c
from turnstream.contracts.entries import TableEntry
from turnstream.contracts.errors import Problem
from turnstream.engine.table import Table
from turnstream.engine.table_rules import endings, seats, timing, undoing
from turnstream.engine.table_rules.basics import Attempt, Decision
from turnstream.engine.undo import Checkpoint


def decide(
    table: Table, checkpoints: list[Checkpoint], by: Attempt, command: c.Command
) -> Decision:
    """Changes nothing. `checkpoints` are the game's, and only an undo needs them."""
    match command:
        case c.Join():
            return seats.join(table, by, command)
        case c.AddBot():
            return seats.add_bot(table, by, command)
        case c.SwapSeats():
            return seats.swap(table, by, command)
        case c.Leave():
            return seats.leave(table, by)
        case c.RemovePlayer(seat):
            return seats.remove(table, by, seat)
        case c.Start(nonce):
            return seats.start(table, by, nonce)
        case c.Cancel():
            return seats.cancel(table, by)
        case c.ClockRanOut(wait):
            return timing.time_out(table, by, wait)
        case c.ResumeSeat():
            return timing.come_back(table, by)
        case c.PauseClocks():
            return timing.pause(table, by, command)
        case c.AnswerPause(agree):
            return timing.answer_pause(table, by, agree)
        case c.PauseRanOut():
            return timing.end_pause(table, by)
        case c.Hurry(seat):
            return timing.hurry(table, by, seat)
        case c.Undo():
            return undoing.undo(table, checkpoints, by, command)
        case c.AnswerUndo(agree):
            return undoing.answer_undo(table, by, agree)
        case c.Resign(seat):
            return endings.resign(table, by, seat)
        case c.ClaimWin():
            return endings.claim_win(table, by)
        case c.WarnOfAbandonment():
            return endings.warn_of_abandonment(table, by, command)
        case c.Abandon():
            return endings.abandon(table, by, command)
    return Problem(400, "wrong_service", f"{type(command).__name__} is not for this service")


def consequence(table: Table, at: int) -> TableEntry | None:
    """The entry that the host must write now, with no command, if there is one."""
    if table.status == "open":
        return seats.assigned_seat(table) or seats.automatic_start(table)
    if not table.questions:
        return None
    return undoing.agreed_undo(table) or timing.agreed_pause(table, at)
