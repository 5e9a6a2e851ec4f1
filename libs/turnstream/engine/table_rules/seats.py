"""T1 to T8: sitting down, leaving, removing someone, and starting."""

import hmac

from turnstream.contracts import commands as c
from turnstream.contracts import entries as e
from turnstream.contracts.errors import Problem
from turnstream.engine import evidence
from turnstream.engine.rng import Rng
from turnstream.engine.table import Table
from turnstream.engine.table_rules.basics import (
    Attempt,
    Decision,
    if_over,
    if_started,
    unless_a_seat,
    unless_in_charge,
    unless_seated,
    unless_taken,
)


def join(table: Table, by: Attempt, wish: c.Join) -> Decision:
    """T1: a player takes one free seat. Asking again changes nothing."""
    if refusal := if_over(table):
        return refusal
    if by.player_id is None:
        return Problem(401, "unauthorized", "only a player can take a seat")
    if table.seats_of(by.player_id) and not may_take_a_further_seat(table, by):
        return []
    if was_removed(table, by):
        return Problem(403, "removed", "you were removed from this table", "T2")
    if is_kept_for_others(table, by):
        return Problem(403, "kept_for_others", "a rematch is kept for the same players", "T3")
    seat = free_seat(table, seat_in_old_team(table, by) if wish.seat is None else wish.seat)
    if isinstance(seat, Problem):
        return seat
    nonce = wish.nonce if table.started_at is None else None  # The start has fixed the seed.
    return [e.SeatTaken(seat, by.player_id, nonce=nonce)]


def may_take_a_further_seat(table: Table, by: Attempt) -> bool:
    """T1: at a hot-seat table the creator may, and in its rematch whoever had several.

    After the start, only the creator may, while they are still playing.
    """
    header, held = table.header, len(table.seats_of(by.player_id))
    if header.kept_for and table.started_at is None:
        return held < header.kept_for.count(by.player_id)
    return header.settings.hot_seat and by.player_id == header.creator and table.plays(by.player_id)


def was_removed(table: Table, by: Attempt) -> bool:
    """T2: whoever was removed stays out. After the start they also know a seat's secrets."""
    return any(one.player_id == by.player_id for one in table.departures)


def is_kept_for_others(table: Table, by: Attempt) -> bool:
    """T3: until it starts, a rematch seats only those who played the game before."""
    kept_for = table.header.kept_for
    return bool(kept_for) and table.started_at is None and by.player_id not in kept_for


def seat_in_old_team(table: Table, by: Attempt) -> int | None:
    """T3: in a rematch of teams, bots have their old seats, and `kept_for` fills the rest."""
    if not table.kind.teams or table.started_at is not None:
        return None
    for_people = (seat for seat, who in enumerate(table.players) if not who.bot)
    kept = zip(for_people, table.header.kept_for, strict=False)
    return next((s for s, one in kept if one == by.player_id and table.players[s].empty), None)


def free_seat(table: Table, wanted: int | None) -> int | Problem:
    if wanted is not None and (refusal := unless_a_seat(table, wanted)):
        return refusal
    for seat, who in enumerate(table.players):
        if who.empty and wanted in (None, seat):
            return seat
    if any(who.empty for who in table.players):
        return Problem(409, "seat_taken", f"seat {wanted} is taken", "T1")
    return Problem(409, "table_full", "every seat is taken", "T1")


def add_bot(table: Table, by: Attempt, wish: c.AddBot) -> Decision:
    """T4, T8: the person in charge seats bots. Once the game runs, so may any player."""
    is_held_up = table.started_at is not None and table.seats_of(by.player_id)
    if refusal := (None if is_held_up else unless_in_charge(table, by)) or if_over(table):
        return refusal
    seat = free_seat(table, wish.seat)
    return seat if isinstance(seat, Problem) else [e.SeatTaken(seat, bot=wish.level)]


def swap(table: Table, by: Attempt, wish: c.SwapSeats) -> Decision:
    """T23: a player may move to a free seat. The person in charge may swap any two."""
    seat, other = wish.seat, wish.other
    if refusal := if_started(table) or if_over(table):
        return refusal
    if refusal := unless_a_seat(table, seat) or unless_a_seat(table, other):
        return refusal
    if not table.kind.teams:
        return Problem(409, "no_teams", "seats are swapped only in a game of teams", "T23")
    is_own_move = seat in table.seats_of(by.player_id) and table.players[other].empty
    if not is_own_move and (refusal := unless_in_charge(table, by)):
        return refusal
    return [] if table.players[seat] == table.players[other] else [e.SeatsSwapped(seat, other)]


def leave(table: Table, by: Attempt) -> Decision:
    """T1, T3, T4: give up a seat before the start, decline a rematch, or stop organising."""
    if table.is_organiser(by.player_id):
        return if_over(table) or [e.OrganiserLeft()]
    if refusal := if_started(table) or if_over(table):
        return refusal
    if by.player_id and by.player_id in table.offered_to:
        return [e.RematchDeclined(by.player_id)]
    return unless_seated(table, by) or [e.SeatLeft(table.seats_of(by.player_id)[-1], False)]


def remove(table: Table, by: Attempt, seat: int) -> Decision:
    """T2, T7: the person in charge empties a seat. In a running game, a player's power is less."""
    if refusal := unless_in_charge(table, by) or if_over(table) or unless_taken(table, seat):
        return refusal
    if table.started_at is not None and not may_replace(table, by, seat):
        detail = "a player may replace only someone else who has timed out or resigned"
        return Problem(403, "seat_in_play", detail, "T7")
    return [e.SeatLeft(seat, removed=True)]


def may_replace(table: Table, by: Attempt, seat: int) -> bool:
    """T7: or a player could unseat a rival, and read their hand under another name."""
    who = table.players[seat]
    return table.is_organiser(by.player_id) or (who.absent and who.player_id != by.player_id)


def start(table: Table, by: Attempt, nonce: str | None) -> Decision:
    """T5: the person in charge starts a full table."""
    if refusal := unless_in_charge(table, by) or if_started(table) or if_over(table):
        return refusal
    if empty := sum(who.empty for who in table.players):
        return Problem(409, "seats_open", f"{empty} of {table.header.seats} seats are empty", "T5")
    return [started(table, nonce)]


def assigned_seat(table: Table) -> e.SeatTaken | None:
    """T24: at a tournament's table, the host seats the players as they were paired."""
    paired = table.header.kept_for if table.header.tournament else ()
    waiting = (seat for seat, who in enumerate(table.players[: len(paired)]) if who.empty)
    return next((e.SeatTaken(seat, paired[seat]) for seat in waiting), None)


def automatic_start(table: Table) -> e.TableStarted | None:
    """T5: with `auto_start`, a table starts by itself as soon as it is full."""
    full = table.status == "open" and not any(who.empty for who in table.players)
    return started(table, None) if full and table.header.settings.auto_start else None


def started(table: Table, nonce: str | None) -> e.TableStarted:
    """T6: with `random_seats`, the seed seats the players. It uses none of the game's draws.

    Teams stay as they were chosen.
    """
    seating = None
    if table.header.settings.random_seats and not table.kind.teams:
        seed = evidence.seed(table.secret, table.nonces + (() if nonce is None else (nonce,)))
        chance = Rng(hmac.digest(seed, b"seats", "sha256"))
        seating = tuple(chance.shuffled(range(table.header.seats)))
    return e.TableStarted(nonce, table.info().may_be_rated, seating)


def cancel(table: Table, by: Attempt) -> Decision:
    """T5: the person in charge can cancel a table, but only before the start."""
    refusal = if_started(table) or unless_in_charge(table, by) or if_over(table)
    return refusal or [e.TableAbandoned("cancelled")]
