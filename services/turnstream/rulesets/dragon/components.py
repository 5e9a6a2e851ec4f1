"""What is in the box, by name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from turnstream.engine.cards import CardFault

Person = Literal[
    "craftsman",
    "court_lady",
    "tax_collector",
    "pyrotechnist",
    "warrior",
    "monk",
    "healer",
    "farmer",
    "scholar",
]
Age = Literal["young", "old"]
Tile = Literal[
    "craftsman",
    "court_lady",
    "tax_collector",
    "young_pyrotechnist",
    "old_pyrotechnist",
    "young_warrior",
    "old_warrior",
    "young_monk",
    "old_monk",
    "young_healer",
    "old_healer",
    "young_farmer",
    "old_farmer",
    "young_scholar",
    "old_scholar",
]
PersonCard = Literal[Person, "wild"]
PlainAction = Literal["taxes", "build", "harvest", "fireworks", "parade", "research"]
Action = Literal[PlainAction, "privilege", "wall"]
Privilege = Literal["small", "large"]
Good = Literal["yuan", "rice", "fireworks"]
Reward = Literal["points", Good, "floors", "steps"]
WallTile = Reward
"""A wall tile is named after what it shows."""
EventTile = Literal["peace", "tribute", "drought", "mongols", "festival", "contagion"]
SuperEvent = Literal[
    "lantern_festival",
    "buddha",
    "earthquake",
    "flood",
    "solar_eclipse",
    "volcanic_eruption",
    "tornado",
    "sunrise",
    "assassination",
    "charter",
]
Source = Literal[
    "palaces",
    "court_ladies",
    "privileges",
    "research",
    "mongols",
    "festivals",
    "wall",
    "super_event",
    "persons",
    "monks",
    "money",
]

PERSONS: tuple[Person, ...] = get_args(Person)
TILES: tuple[Tile, ...] = get_args(Tile)
PERSON_CARDS: tuple[PersonCard, ...] = get_args(PersonCard)
PLAIN_ACTIONS: tuple[PlainAction, ...] = get_args(PlainAction)
GOODS: tuple[Good, ...] = get_args(Good)
WALL_TILES: tuple[WallTile, ...] = get_args(WallTile)
SUPER_EVENTS: tuple[SuperEvent, ...] = get_args(SuperEvent)
SOURCES: tuple[Source, ...] = get_args(Source)

PERSON_OF: dict[Tile, Person] = {
    tile: person for tile in TILES for person in PERSONS if tile.endswith(person)
}
# D4: the three types with no old tile count as young.
AGE_OF: dict[Tile, Age] = {tile: "old" if tile.startswith("old_") else "young" for tile in TILES}
TILE_OF: dict[tuple[Person, Age], Tile] = {(PERSON_OF[tile], AGE_OF[tile]): tile for tile in TILES}
TILES_OF: dict[Person, tuple[Tile, ...]] = {
    person: tuple(tile for tile in TILES if PERSON_OF[tile] == person) for person in PERSONS
}
YOUNG_TILES: tuple[Tile, ...] = tuple(tile for tile in TILES if AGE_OF[tile] == "young")

MONTHS = 12
MAX_FLOORS = 3


class Card(Struct, frozen=True):
    """A row of cards.csv: the values printed on one kind of person tile."""

    person: Person
    age: Age
    track: Annotated[int, Meta(ge=1, le=12)]
    symbols: Annotated[int, Meta(ge=0, le=6)]


def check_cards(cards: Sequence[Card]) -> Iterator[str]:
    """The pool (D3) is made of all fifteen kinds of tile, so each needs exactly one row."""
    first: dict[tuple[Person, Age], int] = {}
    rows = Counter((card.person, card.age) for card in cards)
    for at, card in enumerate(cards):
        person, age = tile = card.person, card.age
        if tile not in TILE_OF:
            sentence = f"the game has no {age} {person}; that type is always young"
            yield CardFault(sentence, "always_young", card=at, column="age", person=person)
        elif first.setdefault(tile, at) != at:
            sentence = f"the {age} {person} has {rows[tile]} rows; give it one"
            yield CardFault(
                sentence, "doubled_tile", card=at, other=first[tile], person=person, age=age
            )
    for person, age in TILE_OF:
        if not rows[person, age]:
            sentence = f"the {age} {person} has no row, and every game has that tile"
            yield CardFault(sentence, "missing_tile", person=person, age=age)
