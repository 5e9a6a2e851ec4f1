"""The commands of a running game."""

import msgspec

from turnstream.contracts import commands as c
from turnstream.contracts import entries as e
from turnstream.contracts.envelopes import Outcome, Request
from turnstream.contracts.errors import Rejected
from turnstream.contracts.services import SESSIONS
from turnstream.contracts.tables import BotLevel
from turnstream.engine import undo
from turnstream.engine.game import BrokenRules, Game
from turnstream.engine.ruleset import Refusal
from turnstream.engine.shapes import read_move
from turnstream.engine.table import Stamp, Table
from turnstream.writer import seats
from turnstream.writer.live import LiveTable
from turnstream.writer.work import Call, Work

STAND_IN: BotLevel = "normal"
_read_json = msgspec.json.Decoder(dict[str, object]).decode


def play(live: LiveTable, game: Game, call: Call, work: Work) -> Outcome:
    """Carries out a command, and then every standing order that it sets off."""
    table = game.table
    before = table.version
    try:
        answer = _carry_out(live, game, call.request, work)
        if game.orders and table.version > before:
            _follow_orders(live, game, call.request, work)
    finally:
        if table.sealed and table.version > before:
            work.forward(SESSIONS, call, c.SealLog())
    return answer


def _carry_out(live: LiveTable, game: Game, request: Request, work: Work) -> int:
    table = game.table
    match request.command:
        case c.MakeMove(move, expected, seat):
            seat = own_seat(table, request, seat)
            if table.players[seat].bot:
                raise Rejected(409, "seat_held_by_bot", "a bot is playing your seat")
            return _move(live, game, work, work.stamp(request), seat, move, expected)
        case c.BotMove(seat, move, expected):
            seats.require_unfinished(table)
            seats.require_taken(table, seat)
            if not table.players[seat].bot:
                raise Rejected(409, "not_a_bot", "a player holds that seat")
            return _move(live, game, work, work.stamp(request, e.BOT), seat, move, expected)
        case c.Deal() | c.Restart() | c.Upgrade():
            if table.dealt or table.sealed:
                return table.version
            return work.add(live, game.deal(work.stamp(request, e.HOST)))
        case c.Undo() as wish:
            return _undo(live, game, request, work, wish)
        case c.AnswerUndo(agree):
            return _answer_undo(live, game, request, work, agree)
        case c.SetOrder(order, active):
            seat = own_seat(table, request)
            if order not in game.rules.standing_orders:
                known = ", ".join(game.rules.standing_orders) or "none"
                raise Rejected(422, "unknown_order", f"this game's standing orders: {known}")
            if ((seat, order) in game.orders) == active:
                return table.version
            return work.write(live, request, e.StandingOrderSet(seat, order, active))
    return _change_seats(live, request, work)


def _change_seats(live: LiveTable, request: Request, work: Work) -> int:
    table = live.table
    match request.command:
        case c.Join(nonce):
            return seats.join(live, request, work, nonce)
        case c.AddBot(level):
            return seats.add_bot(live, request, work, level)
        case c.RemovePlayer(seat):
            seats.require_creator(table, request)
            seats.require_unfinished(table)
            seats.require_taken(table, seat)
            # Or a creator could unseat a rival, and read their hand under another name.
            if table.seats_of(request.player_id) and not table.players[seat].absent:
                raise Rejected(
                    403,
                    "seat_in_play",
                    "a creator who plays may replace only a player who has timed out or resigned",
                )
            return work.write(live, request, e.SeatLeft(seat, removed=True))
        case c.Resign():
            seat = own_seat(table, request)
            if table.players[seat].resigned:
                return table.version
            return work.write(live, request, e.SeatHandedToBot(seat, STAND_IN, "resigned"))
        case c.ResumeSeat():
            own_seat(table, request)
            away = [s for s in table.seats_of(request.player_id) if table.players[s].bot]
            if away and all(table.players[seat].resigned for seat in away):
                raise Rejected(409, "resigned", "a seat that was resigned cannot be taken back")
            for seat in away:
                if not table.players[seat].resigned:
                    work.write(live, request, e.SeatResumed(seat))
            return table.version
        case c.ClockRanOut(wait):
            if wait in table.waits and table.players[wait.seat].in_person and not table.paused:
                work.write(live, request, e.SeatHandedToBot(wait.seat, STAND_IN, "timeout"))
            return table.version
        case c.PauseClocks(paused):
            seats.require_creator(table, request)
            seats.require_unfinished(table)
            if not table.header.settings.clock_seconds:
                raise Rejected(409, "no_clock", "this table has no clock")
            if paused == table.paused:
                return table.version
            return work.write(live, request, e.ClocksPaused() if paused else e.ClocksResumed())
        case c.Start():
            seats.require_creator(table, request)
    raise Rejected(409, "already_started", "the game has already started")


def own_seat(table: Table, request: Request, chosen: int | None = None) -> int:
    """The seat for which a player acts in an unfinished game."""
    seat = table.seat_of(request.player_id)
    if seat is None or (chosen is not None and chosen not in table.seats_of(request.player_id)):
        raise Rejected(403, "not_seated", "you do not hold that seat at this table")
    seats.require_unfinished(table)
    return seat if chosen is None else chosen


def _stale(table: Table, expected: int) -> Rejected:
    return Rejected(409, "stale", f"expected version {expected}; the table is at {table.version}")


def _move(
    live: LiveTable,
    game: Game,
    work: Work,
    stamp: Stamp,
    seat: int,
    text: bytes,
    expected: int | None,
) -> int:
    table = game.table
    try:
        move = read_move(game.rules, _read_json(text))
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise Rejected(400, "malformed_move", f"the move is malformed: {error}") from None
    wait = table.wait_of(seat)
    if wait is None:
        raise Rejected(409, "out_of_turn", "it is not your turn")
    if expected is not None and not wait.version <= expected <= table.version:
        raise _stale(table, expected)
    record = game.move(stamp, seat, move)
    if isinstance(record, Refusal):
        raise Rejected(422, "illegal_move", f"{record.rule}: {record.reason}", record.rule)
    return work.add(live, record)


def _follow_orders(live: LiveTable, game: Game, request: Request, work: Work) -> None:
    while ordered := game.ordered_move():
        record = game.move(work.stamp(request, e.ORDER), *ordered)
        if isinstance(record, Refusal):
            raise BrokenRules(f"a standing order made the illegal move {ordered[1]!r}")
        work.add(live, record)


def _undo(live: LiveTable, game: Game, request: Request, work: Work, wish: c.Undo) -> int:
    table = game.table
    seat = own_seat(table, request)
    if not table.header.settings.undo:
        raise Rejected(409, "undo_off", "this table was made without undo")
    if wish.expected_version not in (None, table.version):
        raise _stale(table, wish.expected_version or 0)
    if table.players[seat].bot:
        raise Rejected(409, "seat_held_by_bot", "a bot is playing your seat")
    point = undo.target(table, game.checkpoints, seat, wish.scope)
    if point is None:
        raise Rejected(
            409, "nothing_to_undo", "you have made no move since something was last revealed"
        )
    if undo.must_agree(table, game.checkpoints, point.seat, point.version):
        return work.write(live, request, e.UndoRequested(point.seat, point.version))
    return work.write(live, request, e.Undone(point.seat, point.version))


def _answer_undo(live: LiveTable, game: Game, request: Request, work: Work, agree: bool) -> int:
    table = game.table
    own_seat(table, request)
    asked = game.undo_request
    own = table.seats_of(request.player_id)
    # Whoever asked may withdraw the request, by saying no.
    voices = (*asked.waiting_for, *(() if agree else (asked.seat,))) if asked else ()
    if not asked or not any(seat in own for seat in voices):
        raise Rejected(409, "no_undo_request", "no undo is waiting for your answer")
    for seat in voices:
        if seat in own and game.undo_request:
            work.write(live, request, e.UndoAnswered(seat, agree))
    if game.undo_request and not game.undo_request.waiting_for:
        work.write(live, request, e.Undone(asked.seat, asked.to_version), e.HOST)
    return table.version
