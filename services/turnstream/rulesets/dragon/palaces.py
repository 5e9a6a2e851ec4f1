"""D6 and D13: building palaces, and their decay."""

from turnstream.engine import Refusal, Seat
from turnstream.rulesets.dragon.components import MAX_FLOORS, Tile
from turnstream.rulesets.dragon.events import Event, FloorPlaced, PalacesDecayed
from turnstream.rulesets.dragon.moves import Move, PlaceFloor
from turnstream.rulesets.dragon.state import Duty, Player, State


def with_room(player: Player) -> list[int]:
    """D6: a palace houses one person per floor."""
    return [i for i, palace in enumerate(player.palaces) if len(palace.persons) < palace.floors]


def occupants(player: Player) -> list[tuple[int, Tile]]:
    """Who lives in which palace. Two alike in one palace are one choice, and listed once."""
    return [
        (index, tile)
        for index, palace in enumerate(player.palaces)
        for tile in dict.fromkeys(palace.persons)
    ]


def lives_in(player: Player, palace: int, tile: Tile) -> bool:
    return 0 <= palace < len(player.palaces) and tile in player.palaces[palace].persons


def floor_moves(state: State, duty: Duty) -> list[Move]:
    palaces = state.players[duty.seat].palaces
    low = (PlaceFloor(i) for i, palace in enumerate(palaces) if palace.floors < MAX_FLOORS)
    return [*low, PlaceFloor(None)]


def place_floor(state: State, seat: Seat, palace: int | None) -> list[Event] | Refusal:
    """D6, D9: a floor starts a palace, or raises one to at most 3."""
    palaces = state.players[seat].palaces
    if palace is not None:
        if not 0 <= palace < len(palaces):
            return Refusal("D6", "you have no such palace")
        if palaces[palace].floors == MAX_FLOORS:
            return Refusal("D6", f"a palace has at most {MAX_FLOORS} floors")
    return [FloorPlaced(seat, palace)]


def decay(state: State) -> list[Event]:
    """D13: each uninhabited palace loses a floor."""
    events: list[Event] = []
    for seat in state.order:
        palaces = state.players[seat].palaces
        if empty := [index for index, palace in enumerate(palaces) if not palace.persons]:
            events.append(PalacesDecayed(seat, tuple(empty)))
    return events
