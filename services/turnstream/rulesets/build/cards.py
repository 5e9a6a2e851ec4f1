"""B1, B2, B6: the cards, and what a card set needs in order to be playable."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

MAX_SEATS = 6
HAND_SIZE = 3
SMALLEST_DECK = MAX_SEATS * HAND_SIZE + 1
LARGEST_DECK = 500

Name: TypeAlias = str
"""A card is known by its name alone, so copies cannot be told apart."""


class Kind(StrEnum):
    LAND = "land"
    BUILDING = "building"
    ATTACK = "attack"
    DEFENCE = "defence"
    CATASTROPHE = "catastrophe"


class Effect(StrEnum):
    DESTROY_BUILDING = "destroy_building"
    DESTROY_LAND = "destroy_land"
    STEAL_BUILDING = "steal_building"
    STEAL_CARD = "steal_card"
    MISS_TURN = "miss_turn"


class Blocks(StrEnum):
    ATTACK = "attack"
    CATASTROPHE = "catastrophe"
    BOTH = "both"


class Card(Struct, frozen=True):
    """One row of the card file. Each kind fills in its own columns and leaves the rest blank."""

    name: Annotated[str, Meta(min_length=1, max_length=40)]
    kind: Kind
    copies: Annotated[int, Meta(ge=1, le=99)] = 1
    terrain: Annotated[str, Meta(max_length=24)] | None = None
    room: Annotated[int, Meta(ge=0, le=3)] = 0
    points: Annotated[int, Meta(ge=0, le=2)] = 0
    effect: Effect | None = None
    blocks: Blocks | None = None
    draws: Annotated[int, Meta(ge=0, le=5)] = 0

    def stops(self, threat: "Card") -> bool:
        """B5: whether this is a defence against that attack or catastrophe."""
        return self.blocks is Blocks.BOTH or self.blocks == threat.kind.value


COLUMNS = {
    Kind.LAND: ("terrain", "room"),
    Kind.BUILDING: ("points",),
    Kind.ATTACK: ("effect",),
    Kind.DEFENCE: ("blocks", "draws"),
    Kind.CATASTROPHE: ("terrain", "effect"),
}


def whole_deck(cards: Sequence[Card]) -> list[Name]:
    """B1: every copy of every card."""
    return [card.name for card in cards for _ in range(card.copies)]


def check(cards: Sequence[Card]) -> Iterator[str]:
    """Each reason why a set cannot be played."""
    size = sum(card.copies for card in cards)
    if size < SMALLEST_DECK:
        yield f"the deck has {size} cards; {MAX_SEATS} players need {SMALLEST_DECK} to begin"
    if size > LARGEST_DECK:
        yield f"the deck has {size} cards; the limit is {LARGEST_DECK}"
    for kind in (Kind.LAND, Kind.BUILDING):
        if not any(card.kind is kind for card in cards):
            yield f"the deck has no {kind}, so nobody could score"
    for card in cards:
        yield from _check_columns(card)
    yield from _check_names(cards)
    yield from _check_terrains(cards)


def _check_columns(card: Card) -> Iterator[str]:
    called = f"the {card.kind} {card.name!r}"
    for column in ("terrain", "room", "points", "effect", "blocks", "draws"):
        used = column in COLUMNS[card.kind]
        if getattr(card, column) and not used:
            yield f"{called} has no use for the column {column}; leave it blank"
        if not getattr(card, column) and used and card.kind is not Kind.DEFENCE:
            yield f"{called} needs a value in the column {column}"
    if card.kind is Kind.DEFENCE and not (card.blocks or card.draws):
        yield f"{called} needs a value in the column blocks, in draws, or in both"
    destroys = (Effect.DESTROY_LAND, Effect.DESTROY_BUILDING)
    if card.kind is Kind.CATASTROPHE and card.effect and card.effect not in destroys:
        yield f"the effect of {called} must be {' or '.join(destroys)}"


def _check_names(cards: Sequence[Card]) -> Iterator[str]:
    """Rows may repeat a card, as when a box is typed in one card at a time, but not differ."""
    faces: dict[Name, set[Card]] = {}
    for card in cards:
        faces.setdefault(card.name, set()).add(replace(card, copies=1))
    for name, different in faces.items():
        if len(different) > 1:
            yield f"different cards are called {name!r}; give each a name of its own"


def _check_terrains(cards: Sequence[Card]) -> Iterator[str]:
    """A terrain is free text, so a slip of spelling would silently disarm a catastrophe."""
    terrains = sorted({card.terrain for card in cards if card.kind is Kind.LAND and card.terrain})
    spellings: dict[str, str] = {}
    for terrain in terrains:
        first = spellings.setdefault(terrain.casefold(), terrain)
        if first != terrain:
            yield f"one terrain is spelt both {first!r} and {terrain!r}; choose one"
    for card in cards:
        if card.kind is Kind.CATASTROPHE and card.terrain and card.terrain not in terrains:
            yield f"the catastrophe {card.name!r} hits {card.terrain!r}, which is no land's terrain"
