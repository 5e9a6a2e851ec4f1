"""T10 to T13: running out of time, pauses, hurrying, and outages. `SeatClocks` has T9."""

from collections.abc import Sequence

from turnstream.contracts import commands as c
from turnstream.contracts import entries as e
from turnstream.contracts import limits
from turnstream.contracts.errors import Problem
from turnstream.contracts.tables import STAND_IN, Wait
from turnstream.engine.table import Table
from turnstream.engine.table_rules import consent
from turnstream.engine.table_rules.basics import (
    Attempt,
    Decision,
    if_over,
    other_players,
    own_seat,
    unless_a_seat,
    unless_host,
    unless_in_charge,
    unless_in_the_game,
    unless_running,
)

USUAL_PAUSE_SECONDS = 15 * 60
HURRY_SECONDS = limits.CLOCK_SECONDS_MAX
"""A hurried player has as long as the longest clock would give them."""
SHORTEST_OUTAGE_MS = 2000
"""Less than this is the time that the host needs to notice a new clock, and is not excused."""


def time_out(table: Table, by: Attempt, wait: Wait) -> Decision:
    """T10: a stand-in takes over a seat whose time has run out. A late call does nothing."""
    if refusal := unless_host(by):
        return refusal
    now = table.wait_of(wait.seat)
    if now is None or table.paused or not table.players[wait.seat].in_person:
        return []
    left = table.time_left(wait.seat, by.by_the_clock_of(wait.seat))
    is_out = left == 0 and now.version == wait.version
    return [e.SeatHandedToBot(wait.seat, STAND_IN, "timeout")] if is_out else []


def come_back(table: Table, by: Attempt) -> Decision:
    """T10: a player takes back the seats that timed out. The overdue move stays the stand-in's."""
    if refusal := unless_in_the_game(table, by):
        return refusal
    away = [seat for seat in table.seats_of(by.player_id) if table.players[seat].absent]
    timed_out = [seat for seat in away if table.players[seat].timed_out]
    if away and not timed_out:
        return Problem(409, "resigned", "a seat that was resigned cannot be taken back", "T17")
    return [e.SeatResumed(seat) for seat in timed_out]


def pause(table: Table, by: Attempt, wish: c.PauseClocks) -> Decision:
    """T11: stop or restart the clocks, alone or by asking the other players."""
    asked = table.open_question("pause" if wish.paused else "resume")
    if asked and set(asked.waiting_for) & set(table.seats_of(by.player_id)):
        return answer_pause(table, by, agree=True)
    if refusal := _may_not_touch_the_clocks(table, by, wish):
        return refusal
    if wish.paused == table.paused:
        return []
    seconds = _pause_length(table, wish)
    others = other_players(table, by)
    if _decides_alone(table, by, wish) or not others:
        return [_switched(wish.paused, seconds, by.at)]
    request = e.PauseRequested(own_seat(table, by), wish.paused, seconds, others)
    return consent.ask(table, by, asked, request, is_repeat=asked is not None)


def _may_not_touch_the_clocks(table: Table, by: Attempt, wish: c.PauseClocks) -> Problem | None:
    if table.started_at is None:
        return unless_running(table)
    if table.header.tournament:
        return Problem(403, "tournament_table", "a tournament's table cannot be paused", "T24")
    may_ask = table.plays(by.player_id) and (wish.ask or _ends_an_endless_pause(table, wish))
    if refusal := (None if may_ask else unless_in_charge(table, by)) or if_over(table):
        return refusal
    if not table.header.settings.clock_seconds:
        return Problem(409, "no_clock", "this table has no clock", "T11")
    return None


def _decides_alone(table: Table, by: Attempt, wish: c.PauseClocks) -> bool:
    """T11: in a rated game only an organiser does, since they have nothing to gain by it."""
    in_charge_of_a_friendly_game = by.player_id == table.in_charge and not table.rated
    is_organiser = table.is_organiser(by.player_id)
    return is_organiser or in_charge_of_a_friendly_game or _ends_an_endless_pause(table, wish)


def _ends_an_endless_pause(table: Table, wish: c.PauseClocks) -> bool:
    """T11: any player may end a pause that has no end, in case whoever made it is gone."""
    return not wish.paused and table.paused and table.paused_until is None


def _pause_length(table: Table, wish: c.PauseClocks) -> int | None:
    """T11: a pause in a rated game always ends by itself."""
    if not wish.paused:
        return None
    if wish.seconds:
        return min(max(wish.seconds, 1), limits.CLOCK_SECONDS_MAX)
    usual = max(USUAL_PAUSE_SECONDS, table.header.settings.clock_seconds or 0)
    return usual if table.rated else None


def _switched(paused: bool, seconds: int | None, at: int) -> e.ClocksPaused | e.ClocksResumed:
    if not paused:
        return e.ClocksResumed()
    return e.ClocksPaused(until=None if seconds is None else at + 1000 * seconds)


def answer_pause(table: Table, by: Attempt, agree: bool) -> Decision:
    """T11: agree to stop or restart the clocks, or decline."""
    if refusal := unless_in_the_game(table, by):
        return refusal
    seats = consent.answering_seats(table, by, table.open_question("pause", "resume"), agree)
    none = Problem(409, "no_pause_request", "no pause is waiting for your answer", "T11")
    return [e.PauseAnswered(seat, agree) for seat in seats] or none


def agreed_pause(table: Table, at: int) -> e.ClocksPaused | e.ClocksResumed | None:
    """T11: once everyone has agreed, the clocks stop or run again."""
    asked = table.open_question("pause", "resume")
    if asked is None or asked.waiting_for:
        return None
    return _switched(asked.about == "pause", asked.seconds, at)


def end_pause(table: Table, by: Attempt) -> Decision:
    """T11: a pause that has an end ends by itself."""
    is_over = table.paused_until is not None and table.paused_until <= by.at and not table.sealed
    return unless_host(by) or ([e.ClocksResumed()] if is_over else [])


def hurry(table: Table, by: Attempt, seat: int) -> Decision:
    """T12: at a table without a clock, a player may give another a long time for one move."""
    if refusal := unless_in_the_game(table, by) or unless_a_seat(table, seat):
        return refusal
    wait, who = table.wait_of(seat), table.players[seat]
    if table.header.settings.clock_seconds or not wait or who.player_id == by.player_id:
        return Problem(409, "cannot_hurry", "that is not another's turn without a clock", "T12")
    is_unlimited = who.in_person and table.time_left(seat, by.at) is None
    return [e.SeatHurried(seat, HURRY_SECONDS)] if is_unlimited else []


def excused_time(table: Table, outages: Sequence[tuple[int, int]], at: int) -> dict[int, int]:
    """T13: by seat, how much of these outages its running clock has been counting."""
    excused = {}
    for seat, started in enumerate(table.clocks.started if table.clocks else ()):
        if started is not None:
            overlap = sum(max(min(up, at) - max(down, started), 0) for down, up in outages)
            if (milliseconds := min(overlap, at - started)) >= SHORTEST_OUTAGE_MS:
                excused[seat] = milliseconds
    return excused
