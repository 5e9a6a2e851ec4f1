"""What a player can order. A `palace` is a position in the player's row, counted from 0."""

from typing import TypeAlias

from msgspec import Struct

from turnstream.rulesets.dragon.components import (
    Good,
    Person,
    PersonCard,
    PlainAction,
    Privilege,
    Tile,
    WallTile,
)


class TakeAction(Struct, frozen=True, tag=True):
    """D8, D9. Each action card is in one group, so the action also names the group."""

    action: PlainAction


class BuyPrivilege(Struct, frozen=True, tag=True):
    """D9."""

    size: Privilege


class BuildWall(Struct, frozen=True, tag=True):
    """W3."""

    tile: WallTile


class TopUp(Struct, frozen=True, tag=True):
    """D8: take no action, and fill up to 3 yuan."""


class PlaceFloor(Struct, frozen=True, tag=True):
    """D9: with no palace, the floor starts a new one."""

    palace: int | None


class Recruit(Struct, frozen=True, tag=True):
    """D4, D10, and Sunrise: take a tile from the pool."""

    tile: Tile


class SpendCard(Struct, frozen=True, tag=True):
    """D10: spend for nothing a card whose type has run out."""

    card: Person


class House(Struct, frozen=True, tag=True):
    """D6, D11: give the newcomer a free floor, or the floor of a person who is released."""

    palace: int
    replacing: Tile | None = None


class TurnAway(Struct, frozen=True, tag=True):
    """D11: release the newcomer at once."""


class Release(Struct, frozen=True, tag=True):
    """D12, W5, W6."""

    palace: int
    tile: Tile


class Demolish(Struct, frozen=True, tag=True):
    """Earthquake: lose a floor and, if the palace is full, the person named."""

    palace: int
    releasing: Tile | None = None


class ReturnGoods(Struct, frozen=True, tag=True):
    """Flood: return all or part of what is due."""

    good: Good
    amount: int


class Discard(Struct, frozen=True, tag=True):
    """Tornado."""

    card: PersonCard


class UseCharter(Struct, frozen=True, tag=True):
    """Charter."""

    person: Person


Move: TypeAlias = (
    TakeAction
    | BuyPrivilege
    | BuildWall
    | TopUp
    | PlaceFloor
    | Recruit
    | SpendCard
    | House
    | TurnAway
    | Release
    | Demolish
    | ReturnGoods
    | Discard
    | UseCharter
)
