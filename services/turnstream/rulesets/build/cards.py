"""B1, B2, B6: the cards, and what a card set needs in order to be playable."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from turnstream.engine.cards import CardFault

MAX_SEATS = 6
HAND_SIZE = 3
SMALLEST_DECK = MAX_SEATS * HAND_SIZE + 1
LARGEST_DECK = 500
_TERRAINS_NAMED = 10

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
    for at, card in enumerate(cards):
        yield from _check_columns(card, at)
    yield from _check_names(cards)
    yield from _check_terrains(cards)
    size = sum(card.copies for card in cards)
    if size < SMALLEST_DECK:
        sentence = f"the deck has {size} cards; {MAX_SEATS} players need {SMALLEST_DECK} to begin"
        yield CardFault(sentence, "small_deck", count=size, least=SMALLEST_DECK)
    if size > LARGEST_DECK:
        sentence = f"the deck has {size} cards; the limit is {LARGEST_DECK}"
        yield CardFault(sentence, "large_deck", count=size, most=LARGEST_DECK)
    for kind in (Kind.LAND, Kind.BUILDING):
        if not any(card.kind is kind for card in cards):
            sentence = f"the deck has no {kind}, so nobody could score"
            yield CardFault(sentence, "missing_kind", kind=kind)


def _check_columns(card: Card, at: int) -> Iterator[str]:
    def fault(sentence: str, code: str, column: str) -> CardFault:
        return CardFault(sentence, code, card=at, column=column, kind=card.kind)

    called = f"the {card.kind} {card.name!r}"
    for column in ("terrain", "room", "points", "effect", "blocks", "draws"):
        used = column in COLUMNS[card.kind]
        if getattr(card, column) and not used:
            sentence = f"{called} has no use for the column {column}; leave it blank"
            yield fault(sentence, "unused", column)
        if not getattr(card, column) and used and card.kind is not Kind.DEFENCE:
            yield fault(f"{called} needs a value in the column {column}", "needed", column)
    if card.kind is Kind.DEFENCE and not (card.blocks or card.draws):
        sentence = f"{called} needs a value in the column blocks, in draws, or in both"
        yield fault(sentence, "idle_defence", "blocks")
    destroys = (Effect.DESTROY_LAND, Effect.DESTROY_BUILDING)
    if card.kind is Kind.CATASTROPHE and card.effect and card.effect not in destroys:
        sentence = f"the effect of {called} must be {' or '.join(destroys)}"
        yield fault(sentence, "mild_catastrophe", "effect")


def _check_names(cards: Sequence[Card]) -> Iterator[str]:
    """Rows may repeat a card, as when a box is typed in one card at a time, but not differ."""
    firsts: dict[Name, int] = {}
    for at, card in enumerate(cards):
        first = firsts.setdefault(card.name, at)
        if replace(card, copies=1) != replace(cards[first], copies=1):
            sentence = f"different cards are called {card.name!r}; give each a name of its own"
            yield CardFault(
                sentence, "namesake", card=at, column="name", other=first, name=card.name
            )


def _check_terrains(cards: Sequence[Card]) -> Iterator[str]:
    """A terrain is free text, so a slip of spelling would silently disarm a catastrophe."""
    terrains = {card.terrain for card in cards if card.kind is Kind.LAND and card.terrain}
    usual: dict[str, str] = {}
    for terrain, _ in Counter(card.terrain for card in cards).most_common():
        if terrain in terrains:
            usual.setdefault(terrain.casefold(), terrain)
    known = ", ".join(list(usual.values())[:_TERRAINS_NAMED])
    for at, card in enumerate(cards):
        if not (terrain := card.terrain):
            continue
        if card.kind is Kind.LAND and (spelling := usual[terrain.casefold()]) != terrain:
            sentence = f"one terrain is spelt both {terrain!r} and {spelling!r}; choose one"
            yield CardFault(
                sentence, "two_spellings", card=at, column="terrain", text=terrain, usual=spelling
            )
        if card.kind is Kind.CATASTROPHE and terrain not in terrains:
            sentence = f"the catastrophe {card.name!r} hits {terrain!r}, which is no land's terrain"
            yield CardFault(
                f"{sentence}; the lands have {known or 'none'}",
                "no_such_terrain",
                card=at,
                column="terrain",
                text=terrain,
                terrains=known,
            )
