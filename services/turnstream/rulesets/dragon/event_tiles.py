"""D2 and D12: the twelve event tiles, and the releases that they cause."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from turnstream.engine import Refusal, Rng
from turnstream.rulesets.dragon.components import EventTile
from turnstream.rulesets.dragon.events import (
    Event,
    EventBegan,
    FestivalHeld,
    MongolsFought,
    PalacesSupplied,
    PersonReleased,
    ReleasesDemanded,
    TributePaid,
)
from turnstream.rulesets.dragon.moves import Move, Release
from turnstream.rulesets.dragon.palaces import lives_in, occupants
from turnstream.rulesets.dragon.state import Cause, Duty, PerSeat, Player, State, Symbols

TWO_OF_EACH: tuple[EventTile, ...] = ("tribute", "drought", "mongols", "festival", "contagion") * 2
TRIBUTE = 4
CONTAGION = 3
FESTIVAL_PRIZES = (6, 3)


def draw_calendar(rng: Rng) -> tuple[EventTile, ...]:
    """D2: two months of Peace, then the ten other tiles with no two alike side by side."""
    # Shuffling again, rather than moving the offender, makes every valid order equally likely.
    while True:
        tiles = rng.shuffled(TWO_OF_EACH)
        if all(left != right for left, right in pairwise(tiles)):
            return ("peace", "peace", *tiles)


def month_event(state: State) -> list[Event]:
    """D12."""
    return [EventBegan(state.event_tile), *effects(state)]


def effects(state: State) -> list[Event]:
    """D12: what this month's tile does. Everything is counted before any release."""
    players = state.players
    match state.event_tile:
        case "peace":
            return []
        case "tribute":
            paid = TributePaid(tuple(min(TRIBUTE, player.yuan) for player in players))
            return [paid, *_demand(state, "tribute", map(yuan_short, players))]
        case "drought":
            fed = PalacesSupplied(tuple(min(inhabited(player), player.rice) for player in players))
            return [fed, *_demand(state, "drought", map(unsupplied, players))]
        case "mongols":
            helmets = tuple(state.symbols(player)["warrior"] for player in players)
            return [MongolsFought(helmets), *_demand(state, "mongols", overrun(helmets))]
        case "festival":
            fireworks = [player.fireworks for player in players]
            points = festival_points(fireworks)
            halves = ((n + 1) // 2 if won else 0 for n, won in zip(fireworks, points, strict=True))
            return [FestivalHeld(points, tuple(halves))]
        case "contagion":
            return _demand(state, "contagion", (infected(state.symbols(p)) for p in players))


def yuan_short(player: Player) -> int:
    """Tribute: one person is released per yuan short."""
    return max(0, TRIBUTE - player.yuan)


def inhabited(player: Player) -> int:
    return len([palace for palace in player.palaces if palace.persons])


def unsupplied(player: Player) -> int:
    """Drought: each inhabited palace needs 1 rice."""
    return max(0, inhabited(player) - player.rice)


def overrun(helmets: Sequence[int]) -> PerSeat:
    """Mongols: everyone with the fewest helmets releases one person."""
    fewest = min(helmets)
    return tuple(int(count == fewest) for count in helmets)


def festival_points(fireworks: Sequence[int]) -> PerSeat:
    """Festival: 6 for the most, 3 for the next-highest count; ties all score, none scores 0."""
    prizes = dict(zip(sorted(set(fireworks) - {0}, reverse=True), FESTIVAL_PRIZES, strict=False))
    return tuple(prizes.get(count, 0) for count in fireworks)


def infected(symbols: Symbols) -> int:
    """Contagion: 3 persons, less 1 per mortar."""
    return max(0, CONTAGION - symbols["healer"])


def _demand(state: State, cause: Cause, owed: Iterable[int]) -> list[Event]:
    """D12: nobody releases more persons than they have."""
    persons = tuple(map(min, owed, (len(player.persons) for player in state.players)))
    return [ReleasesDemanded(cause, persons)] if any(persons) else []


def release_moves(state: State, duty: Duty) -> list[Move]:
    living = occupants(state.players[duty.seat])
    return [Release(palace, tile) for palace, tile in living if palace not in duty.starved]


def release(state: State, duty: Duty, cause: Cause, move: Release) -> list[Event] | Refusal:
    """D12: the owner chooses whom to release; in a drought, each from another palace."""
    if not lives_in(state.players[duty.seat], move.palace, move.tile):
        return Refusal("D12", "no such person lives in that palace")
    if move.palace in duty.starved:
        return Refusal("D12", "that palace has already lost a person to this drought")
    return [PersonReleased(duty.seat, move.tile, move.palace, cause)]
