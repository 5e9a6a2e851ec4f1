"""The options, and the state of a game."""

from typing import Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from turnstream.engine import Seat
from turnstream.rulesets.dragon.components import (
    PERSON_OF,
    PERSONS,
    Action,
    Card,
    EventTile,
    Good,
    Person,
    PersonCard,
    Source,
    SuperEvent,
    Tile,
    WallTile,
)

PerSeat: TypeAlias = tuple[int, ...]
Symbols: TypeAlias = dict[Person, int]
"""Each type of person has a symbol of its own, so symbols are counted by type."""

Phase = Literal[
    "draft", "actions", "persons", "wall", "event", "super_event", "scoring", "year_end", "over"
]
Task = Literal[
    "draft",
    "act",
    "recruit",
    "house",
    "build",
    "release",
    "demolish",
    "return_goods",
    "discard",
    "welcome",
    "charter",
]
Cause = Literal["tribute", "drought", "mongols", "contagion", "wall"]

_NO_SYMBOLS: Symbols = dict.fromkeys(PERSONS, 0)


class Options(Struct, frozen=True):
    great_wall: bool = True
    large_privilege_cost: Literal[7, 6] = 7
    super_events: Literal["off", "open", "hidden"] = "off"
    cards: tuple[Card, ...] = ()


class Palace(Struct, frozen=True):
    floors: int
    persons: tuple[Tile, ...] = ()


class Player(Struct, frozen=True):
    yuan: int
    palaces: tuple[Palace, ...]
    cards: tuple[PersonCard, ...]
    wall_tiles: tuple[WallTile, ...]
    rice: int = 0
    fireworks: int = 0
    track: int = 0
    small_privileges: int = 0
    large_privileges: int = 0

    @property
    def persons(self) -> list[Tile]:
        return [tile for palace in self.palaces for tile in palace.persons]

    def stock(self, good: Good) -> int:
        amount: int = getattr(self, good)
        return amount


class Group(Struct, frozen=True):
    actions: tuple[Action, ...]
    picked_by: tuple[Seat, ...] = ()


class Section(Struct, frozen=True):
    """A tile in the Great Wall."""

    seat: Seat
    tile: WallTile


class Duty(Struct, frozen=True, omit_defaults=True):
    """Something that a player has to decide, `count` times over."""

    seat: Seat
    task: Task
    count: int = 1
    newcomer: Tile | None = None
    """Who waits to be housed."""
    cause: Cause | None = None
    """Why persons must be released."""
    starved: tuple[int, ...] = ()
    """The palaces that have already lost a person to this drought."""


class Public(Struct, frozen=True):
    """All that lies face up."""

    month: int
    phase: Phase
    duties: tuple[Duty, ...]
    """The decisions left in this phase. The first is asked now."""
    calendar: tuple[EventTile, ...]
    super_event: SuperEvent | None
    order: tuple[Seat, ...]
    """D5: the seats as they stand on the person track now, furthest first."""
    groups: tuple[Group, ...]
    wall: tuple[Section, ...]
    players: tuple[Player, ...]
    pool: dict[Tile, int]
    welcomed: tuple[Tile, ...]
    """Who was taken at Sunrise."""
    points: dict[Source, PerSeat]

    @property
    def seats(self) -> range:
        return range(len(self.players))

    @property
    def event_tile(self) -> EventTile:
        return self.calendar[self.month - 1]

    def totals(self) -> PerSeat:
        return tuple(map(sum, zip(*self.points.values(), strict=True))) or (0,) * len(self.players)


class State(Public, frozen=True):
    face_down: SuperEvent | None
    options: Options
    values: dict[Tile, Card]
    charter_counts_floors: bool | UnsetType = UNSET
    """S1. Version 1 leaves it unset, since its logs hold whole states without it."""

    def symbols(self, player: Player) -> Symbols:
        symbols = _NO_SYMBOLS.copy()
        for palace in player.palaces:
            for tile in palace.persons:
                symbols[PERSON_OF[tile]] += self.values[tile].symbols
        return symbols
