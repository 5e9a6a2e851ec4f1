"""The first edition of the rules of a table, by which the logs of release 0.1.0 are audited."""

from turnstream.contracts import entries as e
from turnstream.engine import undo
from turnstream.engine.game import UNDO_SCOPES, Game
from turnstream.engine.table import Table


def objection(game: Game, entry: e.TableEntry, actor: str) -> str | None:
    """Why release 0.1.0 would not have let this actor add this entry, if there is a reason."""
    table = game.table
    match entry:
        case e.SeatTaken():
            return _taking(table, entry, actor)
        case e.SeatLeft():
            return _leaving(table, entry, actor)
        case e.TableStarted(seating=None):
            return _start(table, entry, actor)
        case e.TableAbandoned():
            return None
        case _ if not _started(table):
            return "the game had not started"
        case e.ClocksPaused() | e.ClocksResumed():
            return _not_in_charge(table, actor)
        case e.SeatHandedToBot() | e.SeatResumed():
            return _stand_in(table, entry, actor)
        case _ if not table.dealt:
            return "the game had not been dealt"
        case e.MoveMade(seat):
            return _mover(table, seat, actor)
        case e.StandingOrderSet(seat, order):
            if order not in game.rules.standing_orders:
                return "the game has no such standing order"
            return _not_held(table, seat, actor)
        case e.UndoRequested(asked=None) | e.UndoAnswered() | e.Undone():
            return _undo(game, entry, actor)
    return "the rules of a table do not give it"


def _started(table: Table) -> bool:
    return table.started_at is not None


def _not_held(table: Table, seat: int, actor: str) -> str | None:
    return (
        None if table.players[seat].player_id == actor else f"its actor does not hold seat {seat}"
    )


def _not_in_charge(table: Table, actor: str) -> str | None:
    return None if actor in (table.header.creator, e.HOST) else "its actor is not the creator"


def _taking(table: Table, entry: e.SeatTaken, actor: str) -> str | None:
    if not table.players[entry.seat].empty:
        return f"seat {entry.seat} was already taken"
    if (entry.player_id is None) == (entry.bot is None):
        return "a seat is taken by a player or by a bot"
    if entry.bot:
        return _not_in_charge(table, actor)
    if table.seats_of(entry.player_id) and not table.header.settings.hot_seat:
        return "the player already had a seat"
    if entry.player_id in table.former_players:
        return "the player had been replaced in this game"
    return None if actor == entry.player_id else "its actor seats another player"


def _leaving(table: Table, entry: e.SeatLeft, actor: str) -> str | None:
    who = table.players[entry.seat]
    if who.empty:
        return f"seat {entry.seat} was empty"
    if not _started(table):
        return (
            _not_in_charge(table, actor) if entry.removed else _not_held(table, entry.seat, actor)
        )
    if table.seats_of(actor) and not who.absent:
        return "a player may replace only one who has timed out or resigned"
    return _not_in_charge(table, actor)


def _start(table: Table, entry: e.TableStarted, actor: str) -> str | None:
    if _started(table):
        return "the game had already started"
    if any(who.empty for who in table.players):
        return "a seat was still empty"
    if entry.rated and not table.info().may_be_rated:
        return "this table cannot be rated"
    return _not_in_charge(table, actor)


def _stand_in(table: Table, entry: e.SeatHandedToBot | e.SeatResumed, actor: str) -> str | None:
    who = table.players[entry.seat]
    if who.resigned:
        return f"seat {entry.seat} had resigned"
    if isinstance(entry, e.SeatResumed):
        return _not_held(table, entry.seat, actor) if who.bot else "no bot was standing in"
    if entry.reason == "resigned":
        return _not_held(table, entry.seat, actor)
    if table.header.settings.clock_seconds is None or table.paused:
        return "no clock was running"
    if not table.wait_of(entry.seat):
        return f"seat {entry.seat} was not to move, so its time cannot have run out"
    return None if actor == e.HOST else "only the host calls time"


def _mover(table: Table, seat: int, actor: str) -> str | None:
    who = table.players[seat]
    if not table.wait_of(seat):
        return f"seat {seat} was not to move"
    if who.bot:
        return None if actor == e.BOT else f"a bot had seat {seat}"
    return None if actor == e.ORDER else _not_held(table, seat, actor)


def _undo(game: Game, entry: e.UndoRequested | e.UndoAnswered | e.Undone, actor: str) -> str | None:
    table, request, seat = game.table, game.undo_request, entry.seat
    if not table.header.settings.undo:
        return "this table allows no undo"
    if isinstance(entry, e.UndoAnswered):
        withdraws = request and seat == request.seat and not entry.agreed
        if not request or not (seat in request.waiting_for or withdraws):
            return f"seat {seat} had not been asked"
        return _not_held(table, seat, actor)
    wish = (seat, entry.to_version)
    granted = request and not request.waiting_for and (request.seat, request.to_version) == wish
    if granted and isinstance(entry, e.Undone):
        return None
    targets = (
        undo.target(table, game.checkpoints, own, scope)
        for own in table.seats_of(actor)
        for scope in UNDO_SCOPES
    )
    if wish not in ((point.seat, point.version) for point in targets if point):
        return f"its actor may not take seat {seat} back to version {entry.to_version}"
    if isinstance(entry, e.Undone) and undo.must_agree(table, game.checkpoints, *wish):
        return "the other players had not agreed"
    return None
