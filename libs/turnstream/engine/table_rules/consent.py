"""Asking the other players, as an undo (T15) and a pause (T11) both do."""

from turnstream.contracts.entries import PauseRequested, UndoRequested
from turnstream.contracts.errors import Problem
from turnstream.contracts.tables import Question
from turnstream.engine.table import Table
from turnstream.engine.table_rules.basics import Attempt, Decision


def ask(
    table: Table,
    by: Attempt,
    pending: Question | None,
    request: UndoRequested | PauseRequested,
    is_repeat: bool,
) -> Decision:
    """Nobody can push another's question aside. Asking the same again changes nothing."""
    if pending and pending.seat not in table.seats_of(by.player_id):
        return Problem(409, "question_pending", "another player's request must be answered first")
    return [] if is_repeat else [request]


def answering_seats(table: Table, by: Attempt, asked: Question | None, agree: bool) -> list[int]:
    """A yes counts for all the player's seats. One no is enough, and the asker's no withdraws."""
    if asked is None:
        return []
    voices = asked.waiting_for if agree else (asked.seat, *asked.waiting_for)
    own = [seat for seat in voices if seat in table.seats_of(by.player_id)]
    return own if agree else own[:1]
