"""Looks for leaks in what the platform itself tells of a table: its entries, versions and hashes.

The rest of the kit sees only the game's own events and views.
"""

from collections.abc import Iterator
from typing import Any

import msgspec

from turnstream.contracts import commands as c
from turnstream.contracts.entries import HIDDEN, SeatTaken, TableStarted
from turnstream.contracts.log import Record
from turnstream.engine.conformance.findings import Case, Check, Finding
from turnstream.engine.conformance.steps import Subject, who
from turnstream.engine.game import Game
from turnstream.engine.history import visible_events
from turnstream.engine.offline import OfflineGame
from turnstream.engine.rng import QuickRng
from turnstream.engine.ruleset import AnyRuleset, some_moves
from turnstream.engine.table import Stamp, Table
from turnstream.engine.table_rules.referee import Referee

MOVES = 200
_MOVES_PER_CHANGE_OF_ORDERS = 5
_PRIVATE_FIELDS = frozenset({"move", "order", "state"})


def table_leaks(rules: AnyRuleset, case: Case) -> Iterator[Finding]:
    """Plays the start of a game at a table of players, who give and withdraw standing orders."""
    subject, chance = Subject.of(rules, case), QuickRng(case.seed)
    game, records = _dealt_to_players(subject), list[Record]()

    def give(seat: int, command: c.Command) -> None:
        Referee(game.table, game, Stamp(_player(seat), "", 0), records.append).carry_out(command)

    for _ in range(MOVES):
        if rules.standing_orders and not chance.below(_MOVES_PER_CHANGE_OF_ORDERS):
            seat = chance.below(case.seats)
            before, count = _shown_to_others(subject, game, seat), len(records)
            give(seat, c.SetOrder(chance.choice(rules.standing_orders), bool(chance.below(2))))
            has_moved = any(record.facts[0].type == "MoveMade" for record in records[count:])
            if not has_moved and _shown_to_others(subject, game, seat) != before:
                yield Finding(Check.LEAK, f"others can tell that seat {seat} has changed an order")
                return
        if game.table.sealed:
            break
        seat = chance.choice(game.to_move())
        move = chance.choice(some_moves(rules, game.state, seat, chance))
        give(seat, c.MakeMove(msgspec.json.encode(move)))
    for record in records:
        yield from _entry_leaks(subject, record)


def _player(seat: int) -> str:
    return f"player {seat}"


def _dealt_to_players(subject: Subject) -> Game:
    offline = OfflineGame(subject.rules, subject.options, ["random"] * subject.seats, "leaks").log
    game = Game(subject.rules, Table(offline.header, offline.secret), subject.options)
    stamp = Stamp(offline.header.creator, "", 0)
    for seat in range(subject.seats):
        game.write(stamp, SeatTaken(seat, _player(seat)))
    game.write(stamp, TableStarted(None, rated=False))
    game.deal(stamp)
    return game


def _shown_to_others(subject: Subject, game: Game, seat: int) -> list[Any]:
    views = [game.view(observer) for observer in subject.observers if observer != seat]
    return [game.table.hash, game.table.head(), game.table.info(), views]


def _entry_leaks(subject: Subject, record: Record) -> Iterator[Finding]:
    """A placeholder for a platform entry can be counted, and a move's content can be read."""
    entry = record.facts[0]
    for observer in subject.observers:
        seen = visible_events(subject.rules, record, observer)[0]
        is_own = observer is not None and observer == entry.data.get("seat")
        if not is_own and (seen.type == HIDDEN or seen.data.keys() & _PRIVATE_FIELDS):
            yield Finding(Check.LEAK, f"{who(observer)} learns something private from {entry.type}")
