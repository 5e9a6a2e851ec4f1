"""A logged game told in words, from its game's texts and the platform's own."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from turnstream.contracts.entries import HIDDEN
from turnstream.contracts.log import Log
from turnstream.contracts.views import VisibleEvent
from turnstream.engine.history import all_events, visible_events
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.texts import fill, load_texts

PLATFORM_TEXTS = {
    "en": {
        "table.seat": "Seat {seat}",
        "event.SeatTaken": "{seat:seat} is taken by {bot:table.taker}.",
        "table.taker.null": "the player {player_id}",
        "table.taker.other": "a {value} bot",
        "event.SeatLeft": "{seat:seat} {removed:table.left}.",
        "table.left.true": "is cleared",
        "table.left.false": "leaves",
        "event.TableStarted": "The game starts, {rated:table.rated}.",
        "table.rated.true": "rated",
        "table.rated.false": "unrated",
        "event.PositionDealt": "Play goes on from another game, with the unseen cards dealt anew.",
        "event.UndoRequested": "{seat:seat} asks to go back to version {to_version}.",
        "event.UndoAnswered": "{seat:seat} {agreed:table.agreed}.",
        "table.agreed.true": "agrees",
        "table.agreed.false": "declines",
        "event.Undone": "{seat:seat} takes play back to version {to_version}.",
        "event.StandingOrderSet": "{seat:seat} {active:table.order} an order: {order:order}.",
        "table.order.true": "gives",
        "table.order.false": "withdraws",
        "event.SeatHandedToBot": "{seat:seat} {reason:table.handed}, and a bot plays on.",
        "table.handed.timeout": "runs out of time",
        "table.handed.resigned": "resigns",
        "event.SeatResumed": "{seat:seat} takes over from the bot again.",
        "event.ClocksPaused": "The clocks are paused.",
        "event.ClocksResumed": "The clocks run again.",
        "event.RulesetUpgraded": "The table moves to version {ruleset_version} of the rules.",
        "heading.TableFinished": "The game is over",
        "table.standing": "{rank}. {seat:seat}: {score}",
        "event.TableAbandoned": "The table is {reason:table.abandoned}.",
        "table.abandoned.cancelled": "cancelled",
        "table.abandoned.forgotten": "closed, as nobody came back to it",
        "table.abandoned.operator": "ended by the operator",
    },
    "it": {
        "table.seat": "Posto {seat}",
        "event.SeatTaken": "{seat:seat} va a {bot:table.taker}.",
        "table.taker.null": "{player_id}",
        "table.taker.other": "un bot ({value})",
        "event.SeatLeft": "{seat:seat} {removed:table.left}.",
        "table.left.true": "viene liberato",
        "table.left.false": "lascia il tavolo",
        "event.TableStarted": "La partita comincia, {rated:table.rated}.",
        "table.rated.true": "valida per la classifica",
        "table.rated.false": "non valida per la classifica",
        "event.PositionDealt": "Si riprende da un'altra partita, ridistribuendo le carte coperte.",
        "event.UndoRequested": "{seat:seat} chiede di tornare alla versione {to_version}.",
        "event.UndoAnswered": "{seat:seat} {agreed:table.agreed}.",
        "table.agreed.true": "accetta",
        "table.agreed.false": "rifiuta",
        "event.Undone": "{seat:seat} riporta la partita alla versione {to_version}.",
        "event.StandingOrderSet": "{seat:seat} {active:table.order} un ordine: {order:order}.",
        "table.order.true": "dà",
        "table.order.false": "ritira",
        "event.SeatHandedToBot": "{seat:seat} {reason:table.handed}: continua un bot.",
        "table.handed.timeout": "esaurisce il tempo",
        "table.handed.resigned": "abbandona",
        "event.SeatResumed": "{seat:seat} riprende il gioco dal bot.",
        "event.ClocksPaused": "Gli orologi si fermano.",
        "event.ClocksResumed": "Gli orologi ripartono.",
        "event.RulesetUpgraded": "Il tavolo passa alla versione {ruleset_version} delle regole.",
        "heading.TableFinished": "La partita è finita",
        "event.TableAbandoned": "Il tavolo è {reason:table.abandoned}.",
        "table.abandoned.cancelled": "annullato",
        "table.abandoned.forgotten": "chiuso per inattività",
        "table.abandoned.operator": "chiuso dal gestore",
    },
}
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
    """The story as that seat, or a spectator, saw it. A log holds no names, so seats stand in."""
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
    if event.type == "TableFinished":
        for standing in event.data["standings"]:
            yield Line(event.version, _standing(standing, texts, names))


def _standing(standing: dict[str, Any], texts: Mapping[str, str], names: Sequence[str]) -> str:
    sources = ", ".join(
        f"{texts.get(f'source.{name}', name)} {points}"
        for name, points in standing["sources"].items()
        if points
    )
    return fill(texts["table.standing"], standing, texts, names) + (sources and f" ({sources})")


def _plainly(event: VisibleEvent) -> str:
    """For an event that has no text."""
    fields = (f"{name} {msgspec.json.encode(value).decode()}" for name, value in event.data.items())
    return f"{event.type}: {', '.join(fields)}" if event.data else event.type
