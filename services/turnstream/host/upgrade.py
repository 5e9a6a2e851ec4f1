"""Whether these rules would have written the same log."""

import msgspec

from turnstream.contracts.entries import Fingerprint
from turnstream.contracts.log import Log, Record
from turnstream.engine import comparison
from turnstream.engine.export import entries_of
from turnstream.engine.game import Game
from turnstream.engine.ruleset import AnyRuleset, Refusal
from turnstream.engine.shapes import from_plain, read_move
from turnstream.engine.table import Stamp, Table
from turnstream.writer.watchdog import WATCHDOG


def first_difference(rules: AnyRuleset, log: Log) -> int | None:
    """The first version of the first record that these rules would not write, if there is one."""
    game = Game(rules, Table(log.header, log.secret))
    for record in log.records:
        first = game.table.version + 1
        with WATCHDOG:
            if not _repeats(game, record):
                return first
    return None


def _repeats(game: Game, record: Record) -> bool:
    cause = record.facts[0]
    stamp = Stamp(record.actor, record.command_id, record.at)
    again: Record | Refusal
    if cause.type in ("TableDealt", "PositionDealt"):
        again = game.deal(stamp, from_plain(cause.data.get("fingerprint"), Fingerprint | None))
    elif cause.type == "MoveMade":
        try:
            move = read_move(game.rules, cause.data["move"])
        except msgspec.ValidationError:
            return False
        if cause.data["seat"] not in game.to_move():
            return False
        again = game.move(stamp, cause.data["seat"], move, cause.data.get("order"))
    else:
        game.apply(record)
        return True
    if isinstance(again, Refusal) or again.version != record.version:
        return False
    return not comparison.first_difference(list(entries_of(again)), list(entries_of(record)))
