"""A game's past, as one reader may see it."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from turnstream.contracts.entries import HIDDEN, TABLE_ENTRIES
from turnstream.contracts.log import Fact, Log, Record
from turnstream.contracts.views import Moment, View, VisibleEvent
from turnstream.engine.game import Game
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.shapes import from_plain, shapes, to_plain
from turnstream.engine.table import Table


def all_events(record: Record) -> list[VisibleEvent]:
    """A record with nothing hidden: for a table that has not started, or a face-up replay."""
    first = record.version - len(record.facts) + 1
    return [VisibleEvent(v, fact.type, fact.data) for v, fact in enumerate(record.facts, first)]


def visible_events(
    rules: AnyRuleset, record: Record, seat: int | None, ended: bool = False
) -> list[VisibleEvent]:
    """A record as a seat, or a spectator, may see it. Moves are shown once the game has ended."""
    first = record.version - len(record.facts) + 1
    return [
        VisibleEvent(version, fact.type, fact.data)
        if ended and fact.type in TABLE_ENTRIES
        else VisibleEvent(version, *_redacted(rules, fact, seat))
        for version, fact in enumerate(record.facts, first)
    ]


def _redacted(rules: AnyRuleset, fact: Fact, seat: int | None) -> tuple[str, dict[str, Any]]:
    tag, data = fact.type, fact.data
    if tag == "MoveMade":
        return tag, data if data["seat"] == seat else {"seat": data["seat"]}
    if tag == "PositionDealt":
        return tag, {}
    if tag == "StandingOrderSet" and data["seat"] != seat:
        return HIDDEN, {}
    if tag in TABLE_ENTRIES:
        return tag, data
    event = from_plain(data, shapes(rules).events[tag])
    shown = rules.redact(event, seat)
    if shown is event:
        return tag, data
    if shown is None:
        return HIDDEN, {}
    plain = to_plain(shown)
    return plain.pop("type"), plain


def unfold(rules: AnyRuleset, log: Log) -> Iterator[tuple[Record, Game]]:
    """Each record with the game after it. The game is one object that moves on."""
    game = Game(rules, Table(log.header, log.secret))
    for record in log.records:
        game.apply(record)
        if not record.to_move and (to_move := game.to_move()):
            # An exported log does not say who was to move.
            game.table.ask(replace(record, to_move=to_move), kept={})
        yield record, game


def game_at(rules: AnyRuleset, log: Log, version: int) -> Game:
    """The game after the last whole record up to that version."""
    earlier = replace(log, records=[one for one in log.records if one.version <= version])
    game = Game(rules, Table(log.header, log.secret))
    for _, later in unfold(rules, earlier):
        game = later
    return game


def view_at(
    rules: AnyRuleset, log: Log, version: int, seat: int | None, face_up: bool = False
) -> View:
    """The view at a version. A move counts once its last event is reached."""
    return replace(game_at(rules, log, version).view(seat, face_up), version=version)


def moments(
    rules: AnyRuleset, log: Log, seat: int | None, face_up: bool = False
) -> Iterator[Moment]:
    """The stops of a replay, from the deal on."""
    events: list[VisibleEvent] = []
    for record, game in unfold(rules, log):
        events += all_events(record) if face_up else visible_events(rules, record, seat)
        if game.table.dealt:
            view = replace(game.view(seat, face_up), legal=(), undo={})
            yield Moment(record.version, game.table.hash.hex(), events, view)
            events = []
