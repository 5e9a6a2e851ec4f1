"""The slow work of a ruleset's service. Each job runs in a process of its pool."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec

from turnstream.contracts.api import Inspection, Replay, Suggestion
from turnstream.contracts.commands import InspectLog, Plan
from turnstream.contracts.errors import Rejected
from turnstream.contracts.log import Log
from turnstream.contracts.tables import BotLevel
from turnstream.engine import audit, bots, history, play_on
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.shapes import to_plain
from turnstream.engine.table import Table

_json = msgspec.json.encode


@lru_cache(maxsize=8)
def _notebook(_table_id: str, _seat: int) -> bots.Notebook:
    """The pool takes the process that was last used, so a turn's steps tend to share one."""
    return bots.Notebook()


def think(
    rules: AnyRuleset,
    seats: int,
    options: Any,
    view: Any,
    seat: int,
    level: BotLevel,
    seed: bytes,
    version: int,
    seen: Sequence[Any] = (),
    table_id: str | None = None,
) -> bytes:
    """Chooses a bot's move. The process gets only what the seat has seen, so it cannot cheat."""
    notebook = _notebook(table_id, seat) if table_id and level == "strong" else None
    move = bots.choose(rules, seats, options, view, seat, level, seed, seen, notebook)
    return _json(Suggestion(version, move))


def view_at(rules: AnyRuleset, log: Log, version: int, seat: int | None, face_up: bool) -> bytes:
    return _json(history.view_at(rules, log, version, seat, face_up))


def replay(rules: AnyRuleset, log: Log, seat: int | None, face_up: bool) -> bytes:
    return _json(Replay(list(history.moments(rules, log, seat, face_up))))


def review(rules: AnyRuleset, log: Log) -> bytes:
    return _json(bots.review(rules, log))


def inspect(rules: AnyRuleset, wish: InspectLog) -> bytes:
    parsed = audit.read_log(wish.log)
    verdict = audit.audit(parsed, lambda *_: rules, key=wish.key, receipts=wish.receipts)
    if not verdict.ok:
        return _json(Inspection(to_plain(verdict), None, None, None))
    log = parsed.to_log()
    if wish.seat is not None and wish.seat >= log.header.seats:
        raise Rejected(422, "no_such_seat", f"the seats are 0 to {log.header.seats - 1}")
    moments = list(history.moments(rules, log, wish.seat, wish.face_up))
    info = Table.from_log(log).info()
    return _json(Inspection(to_plain(verdict), info, log.header.cards, moments))


def plan_play_on(rules: AnyRuleset, log: Log, version: int, seat: int | None) -> bytes:
    game, header = history.game_at(rules, log, version), log.header
    table = game.table
    if not table.waits:
        raise Rejected(422, "no_position", f"no seat was to move at version {version}")
    if seat is None:
        seat = table.waits[0].seat
    moment = (header.table_id, table.version, table.hash.hex())
    origin = play_on.origin_of(rules, game.state, seat, moment)
    rest = (header.cards, header.custom_cards, origin, table.kind)
    return _json(Plan(rules.id, rules.version, header.seats, header.options, *rest))
