"""What goods, floors and persons are worth to one player. For the bots."""

from functools import lru_cache
from typing import NamedTuple

from turnstream.engine import Seat
from turnstream.rulesets.dragon.components import (
    MONTHS,
    PERSON_OF,
    EventTile,
    Person,
    Reward,
    Tile,
)
from turnstream.rulesets.dragon.event_tiles import (
    CONTAGION,
    TRIBUTE,
    TWO_OF_EACH,
    festival_points,
    inhabited,
)
from turnstream.rulesets.dragon.great_wall import tiles_laid
from turnstream.rulesets.dragon.palaces import with_room
from turnstream.rulesets.dragon.state import State


# The weights of both tables were fitted by self-play of `strategy.playout_move`.
class Weights(NamedTuple):
    yuan_early: float = 1.8
    fee_in_hand: float = 0.6
    tribute: float = 5.1
    drought: float = 9.5
    rice_ahead: float = 0.6
    festival: float = 1.7
    step: float = 2.6
    overtaking: float = 3.1
    floor: float = 0.3
    floor_early: float = 7.3
    no_room: float = 6.7
    privilege: float = 1.0
    wall_tile: float = 0.8
    wall_laggard: float = 1.1
    wild_card: float = 1.4
    resident: float = 1.8
    empty_palace: float = 2.1
    mouth_to_feed: float = 2.1
    monk_floor: float = 0.7
    new_palace: float = 9.4
    mongols: float = 3.7


class Symbol(NamedTuple):
    """The worth of one symbol."""

    always: float
    early: float
    """Times the share of the year that is left."""
    for_event: float
    """Times the nearness of the events that it helps with."""
    again: float
    """The share of all that which is left when the player has the symbol already."""


WEIGHTS = Weights()
SYMBOLS: dict[Person, Symbol] = {
    "craftsman": Symbol(0.8, 1.6, 0.0, 1.0),
    "court_lady": Symbol(-0.8, 6.1, 0.0, 1.1),
    "tax_collector": Symbol(-1.5, 0.9, -0.1, 0.0),
    "pyrotechnist": Symbol(0.5, -0.5, 0.6, 0.7),
    "warrior": Symbol(0.5, 0.3, 2.2, 0.9),
    "monk": Symbol(3.4, -1.0, 0.0, 0.5),
    "healer": Symbol(-1.0, 0.4, 6.4, 0.9),
    "farmer": Symbol(0.0, 1.2, 4.7, 0.4),
    "scholar": Symbol(-0.5, -0.3, 0.0, 1.4),
}
HELPS_WITH: dict[Person, EventTile] = {
    "tax_collector": "tribute",
    "pyrotechnist": "festival",
    "warrior": "mongols",
    "healer": "contagion",
    "farmer": "drought",
}


@lru_cache(maxsize=1024)
def nearness(calendar: tuple[EventTile, ...], month: int, fade: float) -> dict[EventTile, float]:
    """For each kind of event from `month` on: 1 for a tile in that month, less for later ones."""
    near = dict.fromkeys(("peace", *TWO_OF_EACH), 0.0)
    for wait, tile in enumerate(calendar[month - 1 :]):
        near[tile] += fade**wait
    return near


class Appraisal:
    """One player's position, seen against the events to come."""

    def __init__(self, state: State, seat: Seat) -> None:
        self.state = state
        self.seat = seat
        self.player = state.players[seat]
        self.symbols = state.symbols(self.player)
        self.scorings = MONTHS + 1 - max(1, state.month)
        self.year_left = self.scorings / MONTHS
        next_event = state.month + (state.phase not in ("actions", "persons", "wall"))
        self.imminent = nearness(state.calendar, next_event, 0.6)
        self.coming = nearness(state.calendar, next_event, 0.8)
        # Most persons help through an action, and this month's is over when they arrive.
        self.after_next_action = nearness(state.calendar, state.month + 1, 0.8)

    def yuan(self, yuan: int) -> float:
        spending = WEIGHTS.yuan_early * min(yuan, 10) + WEIGHTS.fee_in_hand * min(yuan, 3)
        tribute = WEIGHTS.tribute * self.imminent["tribute"] * max(0, TRIBUTE - yuan)
        return yuan / 3 + spending * self.year_left - tribute

    def rice(self, rice: int) -> float:
        needed = inhabited(self.player)
        hunger = WEIGHTS.drought * self.imminent["drought"] * max(0, needed - rice)
        return rice * (2 / 3 + WEIGHTS.rice_ahead * self.coming["drought"]) - hunger

    def fireworks(self, fireworks: int) -> float:
        counts = [player.fireworks for player in self.state.players]
        counts[self.seat] = fireworks
        prize = festival_points(counts)[self.seat]
        return fireworks * 2 / 3 + WEIGHTS.festival * self.imminent["festival"] * prize

    def steps(self, steps: int) -> float:
        track, worth = self.player.track, WEIGHTS.step * steps
        for rival in self.state.players:
            if track < rival.track <= track + steps:
                worth += WEIGHTS.overtaking
        return worth * self.year_left

    def floors(self, floors: int) -> float:
        cramped = self.scorings > 1 and not with_room(self.player)
        each = WEIGHTS.floor + WEIGHTS.floor_early * self.year_left
        return floors * each + WEIGHTS.no_room * cramped

    def reward(self, reward: Reward, amount: int) -> float:
        """What the player would gain by it."""
        player = self.player
        match reward:
            case "points":
                return amount
            case "yuan":
                return self.yuan(player.yuan + amount) - self.yuan(player.yuan)
            case "rice":
                return self.rice(player.rice + amount) - self.rice(player.rice)
            case "fireworks":
                return self.fireworks(player.fireworks + amount) - self.fireworks(player.fireworks)
            case "steps":
                return self.steps(amount)
            case "floors":
                return self.floors(amount)

    def wall_tile(self) -> float:
        """What one more tile in the wall is worth, apart from what it shows."""
        tiles = tiles_laid(self.state)
        lagging = tiles[self.seat] == min(tiles)
        inspections = self.imminent["mongols"] + 0.6 ** (self.scorings - 1)
        return WEIGHTS.wall_tile + WEIGHTS.wall_laggard * lagging * inspections

    def person(self, tile: Tile, housed: bool) -> float:
        """What a person adds to the household: one who is in it, or one who might join."""
        person, symbols = PERSON_OF[tile], self.state.values[tile].symbols
        others = self.symbols[person] - housed * symbols
        row, extra = SYMBOLS[person], 0.0
        each = row.always + row.early * self.year_left
        if person == "healer":
            symbols = max(0, min(symbols, CONTAGION - others))
            each += row.for_event * self.coming["contagion"]
        elif person == "warrior":
            each += row.for_event * self.coming["mongols"]
            extra = WEIGHTS.mongols * self.imminent["mongols"] * (others == 0)
        elif person in HELPS_WITH:
            each += row.for_event * self.after_next_action[HELPS_WITH[person]]
        return WEIGHTS.resident + extra + symbols * each * (row.again if others else 1)
