"""T14 to T16: taking moves back."""

from typing import Literal

from turnstream.contracts import commands as c
from turnstream.contracts import entries as e
from turnstream.contracts.errors import Problem
from turnstream.contracts.views import UndoScope
from turnstream.engine.table import Table
from turnstream.engine.table_rules import consent
from turnstream.engine.table_rules.basics import (
    Attempt,
    Decision,
    if_a_bot_plays,
    own_seat,
    unless_current,
    unless_in_the_game,
)
from turnstream.engine.undo import UNDO_SCOPES, Checkpoint, target

_NOBODY_TO_ASK = Problem(
    409, "nobody_to_ask", "that would undo the move of someone who can no longer agree", "T15"
)


def undo(table: Table, checkpoints: list[Checkpoint], by: Attempt, wish: c.Undo) -> Decision:
    """T14: a player takes back their last step or turn, unless something was revealed since."""
    if refusal := unless_in_the_game(table, by):
        return refusal
    if not table.header.settings.undo:
        return Problem(409, "undo_off", "this table was made without undo", "T14")
    seat = own_seat(table, by)
    if refusal := unless_current(table, wish.expected_version) or if_a_bot_plays(table, seat):
        return refusal
    point = target(table, checkpoints, seat, wish.scope)
    if point is None or table.players[point.seat].bot:
        detail = "you have made no move since something was last revealed"
        return Problem(409, "nothing_to_undo", detail, "T14")
    asked = who_must_agree(table, checkpoints, point)
    if isinstance(asked, Problem):
        return asked
    if asked:
        pending = table.open_question("undo")
        is_repeat = pending is not None and pending.to_version == point.version
        request = e.UndoRequested(point.seat, point.version, asked)
        return consent.ask(table, by, pending, request, is_repeat)
    return _if_out_of_time(table, by, point) or [e.Undone(point.seat, point.version)]


def who_must_agree(
    table: Table, checkpoints: list[Checkpoint], point: Checkpoint
) -> tuple[int, ...] | Problem:
    """T15: undoing another's move needs its owner, present or not, and all others who are present.

    In a rated game, undoing a bot's move needs those others too.
    """
    asker = table.players[point.seat].player_id
    passed = [
        move
        for move in checkpoints
        if move.version >= point.version and table.players[move.seat].player_id != asker
    ]
    if any(move.actor != e.BOT and not _owner_is_in_the_game(table, move) for move in passed):
        return _NOBODY_TO_ASK
    owners = {move.seat for move in passed if _owner_is_in_the_game(table, move)}
    if not (owners or (passed and table.rated)):
        return ()
    present = {s for s, who in enumerate(table.players) if who.in_person and who.player_id != asker}
    return tuple(sorted(owners | present)) or _NOBODY_TO_ASK


def _owner_is_in_the_game(table: Table, move: Checkpoint) -> bool:
    """Whether the person who held the seat at that move still holds it, and has not resigned."""
    who = table.players[move.seat]
    left_since = any(
        one.seat == move.seat and one.version > move.version for one in table.departures
    )
    return who.player_id is not None and not who.resigned and not left_since


def _if_out_of_time(table: Table, by: Attempt, point: Checkpoint) -> Problem | None:
    """T16: an undo gives no time back, so it is refused where it would be a timeout."""
    at = by.by_the_clock_of(point.seat)
    if table.time_left_after_undo(point.seat, point.version, at) == 0:
        return Problem(409, "no_time_left", "you have used up the time for that move", "T16")
    return None


def answer_undo(table: Table, by: Attempt, agree: bool) -> Decision:
    """T15: agree to an undo, or decline it."""
    if refusal := unless_in_the_game(table, by):
        return refusal
    seats = consent.answering_seats(table, by, table.open_question("undo"), agree)
    none = Problem(409, "no_undo_request", "no undo is waiting for your answer", "T15")
    return [e.UndoAnswered(seat, agree) for seat in seats] or none


def agreed_undo(table: Table) -> e.Undone | None:
    """T15: once everyone has agreed, the game goes back."""
    asked = table.open_question("undo")
    if asked is None or asked.waiting_for or asked.to_version is None:
        return None
    return e.Undone(asked.seat, asked.to_version)


def on_offer(
    table: Table, checkpoints: list[Checkpoint], seat: int
) -> dict[UndoScope, Literal["now", "consent"]]:
    """For a view: what the seat could take back, and whether the others would have to agree."""
    offers: dict[UndoScope, Literal["now", "consent"]] = {}
    for scope in UNDO_SCOPES:
        point = target(table, checkpoints, seat, scope)
        if point and not table.players[point.seat].bot:
            asked = who_must_agree(table, checkpoints, point)
            if not isinstance(asked, Problem):
                offers[scope] = "consent" if asked else "now"
    return offers
