"""Who may make a move, or give a standing order. The game's own rules then judge the move."""

from turnstream.contracts.errors import Problem
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.table import Table
from turnstream.engine.table_rules.basics import (
    Attempt,
    if_a_bot_plays,
    own_seat,
    stale,
    unless_in_the_game,
    unless_running,
    unless_seated,
    unless_taken,
)


def players_seat(table: Table, by: Attempt, chosen: int | None) -> int | Problem:
    """The seat for which a player moves in person."""
    seat = table.seat_of(by.player_id) if chosen is None else chosen
    if seat is not None and table.status == "playing" and 0 <= seat < table.header.seats:
        who = table.players[seat]
        if who.in_person and who.player_id == by.player_id:
            return seat
    refusal = unless_seated(table, by, chosen) or unless_running(table)
    refusal = refusal or if_a_bot_plays(table, seat or 0)
    assert refusal
    return refusal


def bots_seat(table: Table, seat: int) -> int | Problem:
    """T10: a bot moves for its own seat, for an absent player, and where a move is overdue."""
    if refusal := unless_running(table) or unless_taken(table, seat):
        return refusal
    wait = table.wait_of(seat)
    if not (table.bot_for(wait) if wait else table.players[seat].bot):
        return Problem(409, "not_a_bot", "a player holds that seat", "T10")
    return seat


def unless_to_move(table: Table, seat: int, expected: int | None) -> Problem | None:
    """A move is stale if its seat has been asked anew since the version that it expects."""
    wait = table.wait_of(seat)
    if wait is None:
        return Problem(409, "out_of_turn", "it is not your turn")
    if expected is not None and not wait.version <= expected <= table.version:
        return stale(table, expected)
    return None


def ordering_seat(table: Table, rules: AnyRuleset, by: Attempt, order: str) -> int | Problem:
    if refusal := unless_in_the_game(table, by):
        return refusal
    if order not in rules.standing_orders:
        known = ", ".join(rules.standing_orders) or "none"
        return Problem(422, "unknown_order", f"this game's standing orders: {known}")
    return own_seat(table, by)
