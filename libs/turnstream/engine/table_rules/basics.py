"""What every rule of a table is given, what it answers, and the checks that many rules share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from turnstream.contracts.entries import TableEntry
from turnstream.contracts.errors import Problem
from turnstream.engine.table import Table

Decision: TypeAlias = Sequence[TableEntry] | Problem
"""The entries that a command adds, or why it is refused. None are added for what is already so."""


class Attempt(NamedTuple):
    """Who gives a command, and when."""

    player_id: str | None
    """None is the host: a clock, a janitor or an operator."""
    at: int
    excused: Mapping[int, int] = {}
    """By seat, the milliseconds of outage that its clock has run through, and will get back."""

    def by_the_clock_of(self, seat: int) -> int:
        """T13: the time at which to read a seat's clock, so that no outage counts."""
        return self.at - self.excused.get(seat, 0)


def if_over(table: Table) -> Problem | None:
    return Problem(409, "game_over", f"the table is {table.status}") if table.sealed else None


def if_started(table: Table) -> Problem | None:
    started = table.started_at is not None
    return Problem(409, "already_started", "the game has already started") if started else None


def unless_running(table: Table) -> Problem | None:
    waiting = Problem(409, "not_started", "the game has not started")
    return if_over(table) or (None if table.status == "playing" else waiting)


def unless_seated(table: Table, by: Attempt, seat: int | None = None) -> Problem | None:
    own = table.seats_of(by.player_id)
    if not own or seat not in (None, *own):
        return Problem(403, "not_seated", "you do not hold that seat at this table")
    return None


def unless_in_the_game(table: Table, by: Attempt, seat: int | None = None) -> Problem | None:
    """Refuses anyone but the holder of a seat in a running game."""
    if table.started_at is None:
        return unless_running(table)
    return unless_seated(table, by, seat) or unless_running(table)


def unless_in_charge(table: Table, by: Attempt) -> Problem | None:
    """T4: only the person in charge manages the table."""
    if by.player_id is None or by.player_id != table.in_charge:
        return Problem(403, "not_creator", "only the person in charge may do that", "T4")
    return None


def unless_host(by: Attempt) -> Problem | None:
    return Problem(403, "not_creator", "only the host does that") if by.player_id else None


def unless_a_seat(table: Table, seat: int) -> Problem | None:
    if not 0 <= seat < table.header.seats:
        return Problem(422, "no_such_seat", f"the seats are 0 to {table.header.seats - 1}")
    return None


def unless_taken(table: Table, seat: int) -> Problem | None:
    if refusal := unless_a_seat(table, seat):
        return refusal
    return (
        Problem(409, "seat_empty", f"seat {seat} is empty") if table.players[seat].empty else None
    )


def if_a_bot_plays(table: Table, seat: int) -> Problem | None:
    held = table.players[seat].bot is not None
    return Problem(409, "seat_held_by_bot", "a bot is playing your seat", "T10") if held else None


def stale(table: Table, expected: int) -> Problem:
    return Problem(409, "stale", f"expected version {expected}; the table is at {table.version}")


def unless_current(table: Table, expected: int | None) -> Problem | None:
    return None if expected in (None, table.version) else stale(table, expected or 0)


def own_seat(table: Table, by: Attempt) -> int:
    """The seat for which a seated player acts."""
    seat = table.seat_of(by.player_id)
    assert seat is not None
    return seat


def other_players(table: Table, by: Attempt) -> tuple[int, ...]:
    """The seats of everyone else who is still in the game, whether or not they are present."""
    return tuple(
        seat
        for seat, who in enumerate(table.players)
        if who.player_id not in (None, by.player_id) and not who.resigned
    )
