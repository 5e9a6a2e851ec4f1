"""When the platform's entries may be written, and by whom.

The audit has no rules of its own for this. It works out which command would have caused an entry,
and asks the same decider that the services ask.
"""

from typing import Any

from turnstream.contracts import commands as c
from turnstream.contracts import entries as e
from turnstream.contracts.errors import Problem
from turnstream.contracts.tables import Wait
from turnstream.engine.audit import first_edition
from turnstream.engine.game import Game
from turnstream.engine.table import Table
from turnstream.engine.table_rules import moving
from turnstream.engine.table_rules.basics import Attempt
from turnstream.engine.table_rules.decider import consequence, decide
from turnstream.engine.undo import UNDO_SCOPES


def objection(game: Game, entry: e.TableEntry, actor: str, at: int | None = None) -> str | None:
    """Why this actor may not add this entry at this time, if there is a reason."""
    table = game.table
    if table.sealed:
        return "the game had already ended"
    if not 0 <= getattr(entry, "seat", 0) < table.header.seats:
        return "the table has no such seat"
    match entry:
        case e.TableOpened():
            return "a table is opened by its first entry" if table.version else None
        case e.TableDealt() | e.PositionDealt():
            may_deal = table.status == "playing" and not table.dealt
            return None if may_deal else "there is one deal, after the start"
        case e.TableFinished():
            return "the rules do not end the game here"
        case e.RulesetUpgraded() if table.status != "playing":
            return "the game had not started"
        case e.RulesetUpgraded(version):
            return None if version > table.ruleset_version else "an upgrade needs a later version"
    reason = _breach(game, entry, actor, table.at if at is None else at)
    # A table that release 0.1.0 made may have been continued by a later release.
    if reason and table.header.table_rules == 1:
        return first_edition.objection(game, entry, actor)
    return reason


def is_ordered(game: Game, seat: int, move: Any, order: str | None = None) -> bool:
    """Whether this standing order, or else one that the log has set, makes this move now."""
    held = [one for holder, one in game.orders if holder == seat] if order is None else [order]
    return any(
        one in game.rules.standing_orders and game.rules.ordered_move(game.state, seat, one) == move
        for one in held
    )


def _breach(game: Game, entry: e.TableEntry, actor: str, at: int) -> str | None:
    table, by = game.table, Attempt(None if actor == e.HOST else actor, at)
    if due := consequence(table, at):
        return None if (entry, actor) == (due, e.HOST) else f"{type(due).__name__} is due"
    if isinstance(entry, e.MoveMade):
        return _in_words(_refusal_of_move(table, entry, by))
    if isinstance(entry, e.OutageExcused):
        started = table.clocks.started[entry.seat] if table.clocks else None
        has_run = started is not None and 0 < entry.milliseconds <= at - started
        return None if has_run and actor == e.HOST else "T13: the clock had not run for so long"
    decisions = [decide(table, game.checkpoints, by, one) for one in _causes(table, entry, by)]
    if any(not isinstance(one, Problem) and entry in one for one in decisions):
        return None
    refusal = next((one for one in decisions if isinstance(one, Problem)), None)
    return _in_words(refusal) or "the rules of a table do not give it"


def _in_words(refusal: Problem | None) -> str | None:
    return ": ".join(filter(None, (refusal.rule, refusal.detail))) if refusal else None


def _refusal_of_move(table: Table, entry: e.MoveMade, by: Attempt) -> Problem | None:
    if entry.order and by.player_id != e.ORDER:
        return Problem(403, "not_seated", "it names a standing order that did not make it")
    if by.player_id == e.ORDER:
        by = by._replace(player_id=table.players[entry.seat].player_id)
    if by.player_id == e.BOT:
        seat = moving.bots_seat(table, entry.seat)
    else:
        seat = moving.players_seat(table, by, entry.seat)
    return seat if isinstance(seat, Problem) else moving.unless_to_move(table, seat, None)


def _causes(table: Table, entry: e.TableEntry, by: Attempt) -> list[c.Command]:
    """The commands that can lead to an entry like this one."""
    match entry:
        case e.SeatTaken(seat, _, bot) if bot:
            return [c.AddBot(bot, seat), c.WarnOfAbandonment(by.at + 1)]
        case e.SeatTaken(seat, _, _, nonce):
            return [c.Join(nonce, seat)]
        case e.SeatsSwapped(seat, other):
            return [c.SwapSeats(seat, other)]
        case e.SeatLeft(seat, True):
            return [c.RemovePlayer(seat)]
        case e.SeatLeft() | e.RematchDeclined() | e.OrganiserLeft():
            return [c.Leave()]
        case e.TableStarted(nonce):
            return [c.Start(nonce)]
        case e.UndoRequested() | e.Undone():
            return [c.Undo(scope) for scope in UNDO_SCOPES]
        case e.UndoAnswered(_, agreed):
            return [c.AnswerUndo(agreed)]
        case e.SeatHandedToBot(seat, _, "resigned"):
            return [c.Resign(seat)]
        case e.SeatHandedToBot(seat):
            return [c.ClockRanOut(table.wait_of(seat) or Wait(seat, 0, 0))]
        case e.SeatResumed():
            return [c.ResumeSeat()]
        case e.PauseRequested(_, paused, seconds):
            return [c.PauseClocks(paused, seconds, ask=True)]
        case e.PauseAnswered(_, agreed):
            return [c.AnswerPause(agreed)]
        case e.ClocksPaused(until):
            return [c.PauseClocks(True, until and (until - by.at) // 1000, ask=True)]
        case e.ClocksResumed():
            return [c.PauseClocks(False, ask=True), c.PauseRanOut()]
        case e.SeatHurried(seat):
            return [c.Hurry(seat)]
        case e.WinClaimed():
            return [c.ClaimWin()]
        case e.AbandonmentAnnounced(abandon_at):
            return [c.WarnOfAbandonment(abandon_at)]
        case e.TableAbandoned("cancelled"):
            return [c.Cancel()]
        case e.TableAbandoned(reason):
            return [c.Abandon(reason)]
    return []
