"""T17 to T19: resigning, taking the win, and abandoning a table."""

from turnstream.contracts import commands as c
from turnstream.contracts import entries as e
from turnstream.contracts.errors import Problem
from turnstream.contracts.tables import STAND_IN
from turnstream.engine.table import Table
from turnstream.engine.table_rules.basics import (
    Attempt,
    Decision,
    if_over,
    own_seat,
    unless_current,
    unless_host,
    unless_in_the_game,
)
from turnstream.engine.table_rules.results import may_take_the_win


def resign(table: Table, by: Attempt, seat: int | None) -> Decision:
    """T17: a player gives a seat to a stand-in, for good."""
    if refusal := unless_in_the_game(table, by, seat):
        return refusal
    seat = own_seat(table, by) if seat is None else seat
    return [] if table.players[seat].resigned else [e.SeatHandedToBot(seat, STAND_IN, "resigned")]


def claim_win(table: Table, by: Attempt) -> Decision:
    """T18: when all their opponents have resigned, a player may take the win at once."""
    if refusal := unless_in_the_game(table, by):
        return refusal
    own = [seat for seat in may_take_the_win(table.info()) if seat in table.seats_of(by.player_id)]
    if not own or not table.dealt:
        return Problem(
            409,
            "game_goes_on",
            "that needs opponents who have all resigned",
            "T18",
        )
    return [e.WinClaimed(own[0])]


def warn_of_abandonment(table: Table, by: Attempt, wish: c.WarnOfAbandonment) -> Decision:
    """T19: the host warns a table at which nothing happens, unless nobody is to blame for that.

    T8: a rated game that waits for an empty seat gets a bot instead, so that it has a result.
    """
    if refusal := unless_host(by) or if_over(table) or unless_current(table, wish.expected_version):
        return refusal
    empty = [wait.seat for wait in table.waits if table.players[wait.seat].empty]
    if empty and table.rated:
        return [e.SeatTaken(seat, bot=STAND_IN) for seat in empty]
    if table.paused or _a_mover_has_time(table, by) or wish.abandon_at <= by.at:
        return Problem(409, "not_idle", "the table is paused, or a mover still has time", "T19")
    return [] if table.abandon_at else [e.AbandonmentAnnounced(wish.abandon_at)]


def _a_mover_has_time(table: Table, by: Attempt) -> bool:
    thinking = (wait.seat for wait in table.waits if table.players[wait.seat].in_person)
    return any(table.time_left(seat, by.by_the_clock_of(seat)) for seat in thinking)


def abandon(table: Table, by: Attempt, wish: c.Abandon) -> Decision:
    """T19: a table is forgotten only once its warning has run out. An operator can end any."""
    if refusal := unless_host(by) or unless_current(table, wish.expected_version) or if_over(table):
        return refusal
    warning_has_run_out = table.abandon_at is not None and table.abandon_at <= by.at
    if wish.reason == "forgotten" and not warning_has_run_out:
        return Problem(409, "not_idle", "the table has not had its warning", "T19")
    return [e.TableAbandoned(wish.reason)]
