"""W1 to W7: the Great Wall."""

from turnstream.engine import Refusal, Seat
from turnstream.rulesets.dragon.components import MONTHS, WallTile
from turnstream.rulesets.dragon.events import Event, WallFellShort, WallScored, WallTileLaid
from turnstream.rulesets.dragon.moves import BuildWall, Move
from turnstream.rulesets.dragon.rewards import gain
from turnstream.rulesets.dragon.state import PerSeat, State

FULL_LENGTH = MONTHS

# W1: each player's six tiles, and how much each shows.
SHOWS: dict[WallTile, int] = {
    "points": 3,
    "yuan": 2,
    "rice": 1,
    "fireworks": 1,
    "floors": 1,
    "steps": 3,
}


def wall_moves(state: State, seat: Seat) -> list[Move]:
    if len(state.wall) == FULL_LENGTH:
        return []
    return [BuildWall(tile) for tile in state.players[seat].wall_tiles]


def lay_tile(state: State, seat: Seat, tile: WallTile) -> list[Event] | Refusal:
    """W3, W4: an unused tile goes under the next month, and gives what it shows."""
    unused = state.players[seat].wall_tiles
    if not state.options.great_wall:
        return Refusal("W2", "this game is played without the Great Wall")
    if len(state.wall) == FULL_LENGTH:
        return Refusal("W4", f"the wall already has {FULL_LENGTH} tiles")
    if not unused:
        return Refusal("W4", "you have no wall tile left")
    if tile not in unused:
        return Refusal("W3", "you have already laid that wall tile")
    laid = WallTileLaid(seat, tile, month=len(state.wall) + 1)
    return [laid, gain(seat, tile, SHOWS[tile], "wall")]


def wall_before_mongols(state: State) -> list[Event]:
    """W5: in a Mongol month, the wall must reach that month."""
    if state.options.great_wall and state.event_tile == "mongols":
        return [inspect_wall(state, needed=state.month)]
    return []


def wall_at_the_end(state: State) -> list[Event]:
    """W6: the same again, against a length of 12."""
    return [inspect_wall(state, needed=FULL_LENGTH)] if state.options.great_wall else []


def inspect_wall(state: State, needed: int) -> WallScored | WallFellShort:
    """W5, W6: a long enough wall scores; a short one costs those who built least."""
    tiles, length = tiles_laid(state), len(state.wall)
    if length >= needed:
        return WallScored(length, needed, points=tiles)
    # W7: if all tie for fewest, all release. Nobody releases more persons than they have (D12).
    fewest = [seat for seat in state.order if tiles[seat] == min(tiles)]
    must_release = tuple(seat for seat in fewest if state.players[seat].persons)
    return WallFellShort(length, needed, must_release)


def tiles_laid(state: State) -> PerSeat:
    # Counted over seats, not over the wall: a player with no tile can have the fewest.
    builders = [section.seat for section in state.wall]
    return tuple(map(builders.count, state.seats))
