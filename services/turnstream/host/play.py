"""The commands of a running game. `engine.table_rules` decides them."""

import hashlib

from turnstream.contracts import commands as c
from turnstream.contracts import entries as e
from turnstream.contracts.envelopes import Outcome, Request
from turnstream.contracts.errors import Problem, Rejected
from turnstream.contracts.log import StandingOrders
from turnstream.contracts.services import SESSIONS
from turnstream.contracts.tables import STAND_IN as STAND_IN
from turnstream.engine.game import Game
from turnstream.engine.table import Table
from turnstream.engine.table_rules import basics
from turnstream.writer.live import LiveTable
from turnstream.writer.work import Call, Work

_ORDER_KEYS_KEPT = 32


def play(live: LiveTable, game: Game, call: Call, work: Work) -> Outcome:
    """Carries out a command, and has sessions seal the log if it ends the game."""
    table = game.table
    before = table.version
    try:
        return _carry_out(live, game, call.request, work)
    finally:
        if table.sealed and table.version > before:
            work.forward(SESSIONS, call, c.SealLog())


def _carry_out(live: LiveTable, game: Game, request: Request, work: Work) -> int | Problem:
    match request.command:
        case c.Deal() | c.Restart() | c.Upgrade():
            if game.table.dealt or game.table.sealed:
                return game.table.version
            return work.add(live, game.deal(work.stamp(request, e.HOST), live.fingerprint))
        case c.SetOrder():
            return _set_order(live, game, request, work)
    return work.referee(live, request).carry_out(request.command)


def _set_order(live: LiveTable, game: Game, request: Request, work: Work) -> int | Problem:
    """An order makes no entry, so it is stored beside the log, with its idempotency key."""
    key = hashlib.sha256(f"{request.player_id} {request.key}".encode()).hexdigest()[:16]
    if key in live.order_keys:
        return game.table.version
    answer = work.referee(live, request).carry_out(request.command)
    if not isinstance(answer, Problem):
        live.order_keys = (*live.order_keys[1 - _ORDER_KEYS_KEPT :], key)
        stored = StandingOrders(game.table.version, game.orders, live.order_keys)
        work.appends.orders[request.table_id] = stored
    return answer


def own_seat(table: Table, request: Request, chosen: int | None = None) -> int:
    """The seat for which a player acts in an unfinished game."""
    by = basics.Attempt(request.player_id, table.at)
    if refusal := basics.unless_in_the_game(table, by, chosen):
        raise Rejected.of(refusal)
    return basics.own_seat(table, by) if chosen is None else chosen
