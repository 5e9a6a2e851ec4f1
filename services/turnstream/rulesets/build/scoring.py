"""B10, V4, V5: who wins."""

from turnstream.engine import Seat, Standing, rank
from turnstream.rulesets.build.state import Player, State


def building_points(state: State, player: Player) -> int:
    cards = state.cards
    return sum([cards[name].points for land in player.lands for name in land.buildings])


def standings(state: State) -> tuple[Standing, ...]:
    """B10, V4, V5: most points; then most still owned; then most lands; then shared."""
    owned = [building_points(state, player) for player in state.players]
    sources = [
        {"buildings": points} | ({"sales": len(player.markers)} if state.fire_sale else {})
        for points, player in zip(owned, state.players, strict=True)
    ]
    return rank(sources, lambda seat: (owned[seat], len(state.players[seat].lands)))


def tie_break(state: State, ahead: Seat, behind: Seat) -> str:
    """B10, V5: which of the two tie-breaks tells these seats apart."""
    owned = {building_points(state, state.players[seat]) for seat in (ahead, behind)}
    return "still_owned" if len(owned) > 1 else "lands"
