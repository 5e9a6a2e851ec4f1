"""A logged game told in words, from its game's texts and the platform's own."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from turnstream.contracts.entries import HIDDEN
from turnstream.contracts.log import Log
from turnstream.contracts.views import VisibleEvent
from turnstream.engine.history import all_events, visible_events
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.texts import fill, load_texts, read_texts

PLATFORM_TEXTS = read_texts(Path(__file__).with_name("texts"))
_UNTOLD = frozenset({HIDDEN, "MoveMade", "TableOpened", "TableDealt"})


class Line(NamedTuple):
    version: int
    text: str
    heading: bool = False


def languages(rules: AnyRuleset) -> list[str]:
    return sorted({*PLATFORM_TEXTS, *load_texts(rules)})


def tell(
    rules: AnyRuleset, log: Log, seat: int | None, *, face_up: bool = False, language: str = "en"
) -> Iterator[Line]:
    """Tells the game as a seat or a spectator saw it. A log has no names, so seats are numbered."""
    own = load_texts(rules)
    texts = {
        **PLATFORM_TEXTS["en"],
        **own.get("en", {}),
        **PLATFORM_TEXTS.get(language, {}),
        **own.get(language, {}),
    }
    names = [fill(texts["table.seat"], {"seat": n}, {}, ()) for n in range(log.header.seats)]
    for record in log.records:
        for event in all_events(record) if face_up else visible_events(rules, record, seat):
            if event.type not in _UNTOLD:
                yield from _lines(event, texts, names)


def _lines(event: VisibleEvent, texts: Mapping[str, str], names: Sequence[str]) -> Iterator[Line]:
    heading = texts.get(f"heading.{event.type}")
    template = texts.get(f"event.{event.type}") if heading is None else heading
    text = _plainly(event) if template is None else fill(template, event.data, texts, names)
    if text:
        yield Line(event.version, text, heading is not None)
    if event.type == "TableStarted" and event.data.get("seating"):
        yield Line(event.version, fill(texts["table.reseated"], event.data, texts, names))
    if event.type == "TableFinished":
        for standing in event.data["standings"]:
            yield Line(event.version, _standing(standing, texts, names))


def _standing(standing: dict[str, Any], texts: Mapping[str, str], names: Sequence[str]) -> str:
    sources = ", ".join(
        f"{texts.get(f'source.{name}', name)} {points}"
        for name, points in standing["sources"].items()
        if points
    )
    line = fill(texts["table.standing"], standing, texts, names) + (sources and f" ({sources})")
    given = (field for field, value in standing.items() if value or field in ("team", "won"))
    remarks = (texts.get(f"standing.{field}") for field in given)
    return "; ".join([line, *(fill(one, standing, texts, names) for one in remarks if one)])


def _plainly(event: VisibleEvent) -> str:
    """Shows the type and fields of an event for which the game has no text."""
    fields = (f"{name} {msgspec.json.encode(value).decode()}" for name, value in event.data.items())
    return f"{event.type}: {', '.join(fields)}" if event.data else event.type
