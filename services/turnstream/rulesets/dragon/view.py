"""What a seat sees: all that is face up, and what a board needs to show consequences."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from turnstream.engine import Rng, Seat, once_per_state
from turnstream.rulesets.dragon import actions, event_tiles, scoring, super_events
from turnstream.rulesets.dragon.components import (
    SUPER_EVENTS,
    EventTile,
    Person,
    PlainAction,
)
from turnstream.rulesets.dragon.great_wall import tiles_laid
from turnstream.rulesets.dragon.month import tile_values
from turnstream.rulesets.dragon.state import Options, PerSeat, Public, State, Symbols


class Outlook(Struct, frozen=True, omit_defaults=True):
    """What something would do to the viewer, were it to happen now."""

    points: int = 0
    releases: int = 0


class Forecast(Struct, frozen=True):
    actions: dict[PlainAction, int]
    """How much each action would give."""
    events: dict[EventTile, Outlook]
    wall: dict[Literal["long_enough", "too_short"], Outlook]
    monthly: int
    """The points of a month's scoring (D14)."""
    final: int
    """The points of the final scoring (D15)."""
    charter: dict[Person, int] | None = None
    """While the Charter is being used, how much each type would give."""


class View(Public, frozen=True):
    scores: PerSeat
    symbols: tuple[dict[Person, int], ...]
    """Each seat's symbols by type of person, without the zeros."""
    forecast: Forecast | None
    """For the viewer; a spectator has none."""


def view(state: State, seat: Seat | None) -> View:
    common, symbols = _common(state)
    return common if seat is None else replace(common, forecast=_forecast(state, seat, symbols))


@once_per_state
def _common(state: State) -> tuple[View, list[Symbols]]:
    symbols = [state.symbols(player) for player in state.players]
    shown = tuple([{person: n for person, n in own.items() if n} for own in symbols])
    return View(**_public(state), scores=state.totals(), symbols=shown, forecast=None), symbols


def _forecast(state: State, seat: Seat, symbols: list[Symbols]) -> Forecast:
    player, own = state.players[seat], symbols[seat]
    persons = len(player.persons)
    overrun = event_tiles.overrun([theirs["warrior"] for theirs in symbols])[seat]
    prize = event_tiles.festival_points([other.fireworks for other in state.players])[seat]
    tiles = tiles_laid(state)
    is_charter = state.phase == "super_event" and state.super_event == "charter"
    return Forecast(
        actions={action: actions.amount(action, own) for action in actions.YIELDS},
        events={
            "tribute": Outlook(0, min(persons, event_tiles.yuan_short(player))),
            "drought": Outlook(0, event_tiles.unsupplied(player)),
            "mongols": Outlook(own["warrior"], min(persons, overrun)),
            "festival": Outlook(prize),
            "contagion": Outlook(0, min(persons, event_tiles.infected(own))),
        },
        wall={
            "long_enough": Outlook(tiles[seat]),
            "too_short": Outlook(0, min(persons, int(tiles[seat] == min(tiles)))),
        },
        monthly=len(player.palaces) + own["court_lady"] + scoring.privilege_points(player),
        final=scoring.person_points(player)
        + scoring.monk_points(state, player)
        + scoring.money_points(player),
        charter=super_events.charter_amounts(state, seat) if is_charter else None,
    )


def sample(seen: View, options: Options, rng: Rng) -> State:
    """Only a face-down super event has to be guessed."""
    unknown = options.super_events == "hidden" and seen.super_event is None
    face_down = rng.choice(SUPER_EVENTS) if unknown else None
    return State(**_public(seen), face_down=face_down, options=options, values=tile_values(options))


def _public(table: Public) -> dict[str, Any]:
    return {field: getattr(table, field) for field in Public.__struct_fields__}
