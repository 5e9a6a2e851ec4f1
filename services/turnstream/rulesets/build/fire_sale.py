"""V1 to V3: the fire sale."""

from msgspec import UNSET

from turnstream.engine import Refusal, Seat
from turnstream.rulesets.build.events import LandSold
from turnstream.rulesets.build.state import Land, State


def lands_for_sale(state: State, seat: Seat) -> list[int]:
    """V1: a land that is completely built; one per turn."""
    if not state.fire_sale or state.sold_this_turn:
        return []
    lands = enumerate(state.players[seat].lands)
    return [place for place, land in lands if not state.has_room(land)]


def refuse_sale(state: State, seat: Seat, land: int) -> Refusal | None:
    if not state.fire_sale:
        return Refusal("V1", "this table plays without the fire sale")
    if state.sold_this_turn:
        return Refusal("V1", "you have already sold a land this turn")
    if land not in lands_for_sale(state, seat):
        return Refusal("V1", "you can sell only a land of yours that is completely built")
    return None


def price(state: State, land: Land) -> int:
    """V2: half of its buildings' points, rounded down."""
    return state.points_on(land) // 2


def sale(state: State, seat: Seat, place: int) -> LandSold:
    """V3: one building per point is kept as a marker, gold first; the rest is discarded."""
    land = state.players[seat].lands[place]
    buildings = tuple(sorted(land.buildings, key=lambda name: -state.cards[name].points))
    points = price(state, land)
    worth = state.points_on(land) if state.markers_face_down else UNSET
    return LandSold(seat, place, land.card, points, buildings[:points], buildings[points:], worth)
