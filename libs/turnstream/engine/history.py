"""A game's past, as one reader may see it."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnstream.contracts.entries import HIDDEN, TABLE_ENTRIES
from turnstream.contracts.log import Log, Record
from turnstream.contracts.views import Moment, View, VisibleEvent
from turnstream.engine.game import Game, events_of
from turnstream.engine.ruleset import AnyRuleset, Ruleset, shown_to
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
    return events_by_seat(rules, (record,), (seat,), ended)[seat]


def events_by_seat(
    rules: AnyRuleset, records: Iterable[Record], seats: Iterable[int | None], ended: bool = False
) -> dict[int | None, list[VisibleEvent]]:
    """The same for several readers, for whom each event is decoded only once."""
    seen: dict[int | None, list[VisibleEvent]] = {seat: [] for seat in seats}
    has_secrets = type(rules).redact is not Ruleset.redact
    for record in records:
        for version, fact in enumerate(record.facts, record.version - len(record.facts) + 1):
            whole = VisibleEvent(version, fact.type, fact.data)
            if fact.type in TABLE_ENTRIES:
                for seat, events in seen.items():
                    events.append(whole if ended else _entry_as_seen(whole, seat))
            elif has_secrets:
                event = from_plain(fact.data, shapes(rules).events[fact.type])
                for seat, events in seen.items():
                    shown = rules.redact(event, seat)
                    events.append(whole if shown is event else _in_its_place(version, shown))
            else:
                for events in seen.values():
                    events.append(whole)
    return seen


def _entry_as_seen(entry: VisibleEvent, seat: int | None) -> VisibleEvent:
    tag, data = entry.type, entry.data
    if tag == "MoveMade" and data["seat"] != seat:
        return VisibleEvent(entry.version, tag, {"seat": data["seat"]})
    if tag in ("TableDealt", "PositionDealt"):
        return VisibleEvent(entry.version, tag, {})
    if tag == "StandingOrderSet" and data["seat"] != seat:
        return VisibleEvent(entry.version, HIDDEN, {})
    return entry


def _in_its_place(version: int, shown: Struct | None) -> VisibleEvent:
    if shown is None:
        return VisibleEvent(version, HIDDEN, {})
    plain = to_plain(shown)
    return VisibleEvent(version, plain.pop("type"), plain)


def seen_by(rules: AnyRuleset, records: Iterable[Record], seat: int) -> list[Any]:
    """The game's own events as a seat saw them, without the moves that were taken back."""
    standing: list[Record] = []
    for record in records:
        if (first := record.facts[0]).type == "Undone":
            standing = [one for one in standing if one.version <= first.data["to_version"]]
        standing.append(record)
    return shown_to(rules, (event for one in standing for event in events_of(rules, one)), seat)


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
            view = replace(game.view(seat, face_up), legal=(), blanks=[], undo={})
            yield Moment(record.version, game.table.hash.hex(), events, view)
            events = []
