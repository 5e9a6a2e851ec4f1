"""B2, B4: lands, and the buildings on them."""

from turnstream.engine import Refusal, Seat
from turnstream.rulesets.build.state import State

MAX_LANDS = 3


def lands_with_room(state: State, seat: Seat) -> list[int]:
    return [place for place, land in enumerate(state.players[seat].lands) if state.has_room(land)]


def refuse_land(state: State, seat: Seat) -> Refusal | None:
    """B4: you own at most three lands."""
    if len(state.players[seat].lands) >= MAX_LANDS:
        return Refusal("B4", f"you already own {MAX_LANDS} lands")
    return None


def refuse_building(state: State, seat: Seat, land: int) -> Refusal | None:
    """B4: a building goes on one of your lands that has room."""
    if land not in lands_with_room(state, seat):
        return Refusal("B4", "a building goes on one of your own lands that has room")
    return None
