"""What a player can do. `land` and `onto` are places among a player's lands, from 0."""

from typing import TypeAlias

from msgspec import Struct

from turnstream.engine import Seat
from turnstream.rulesets.build.cards import Name


class Order(Struct, frozen=True, tag=True):
    """The base of every move."""


class LayLand(Order, frozen=True):
    card: Name


class Build(Order, frozen=True):
    card: Name
    land: int


class DestroyBuilding(Order, frozen=True):
    card: Name
    target: Seat
    land: int
    building: Name


class DestroyLand(Order, frozen=True):
    card: Name
    target: Seat
    land: int


class StealBuilding(Order, frozen=True):
    card: Name
    target: Seat
    land: int
    building: Name
    onto: int


class StealCard(Order, frozen=True):
    card: Name
    target: Seat


class Delay(Order, frozen=True):
    """Makes the target miss a turn."""

    card: Name
    target: Seat


class Unleash(Order, frozen=True):
    """Plays a catastrophe."""

    card: Name


class Draw(Order, frozen=True):
    """Plays a defence for its cards alone."""

    card: Name


class Block(Order, frozen=True):
    card: Name


class Accept(Order, frozen=True):
    pass


class Invest(Order, frozen=True):
    card: Name


class Sell(Order, frozen=True):
    land: int


class EndTurn(Order, frozen=True):
    pass


class Discard(Order, frozen=True):
    card: Name


Attack: TypeAlias = DestroyBuilding | DestroyLand | StealBuilding | StealCard | Delay
CardPlay: TypeAlias = LayLand | Build | Attack | Unleash | Draw
Move: TypeAlias = CardPlay | Block | Accept | Invest | Sell | EndTurn | Discard

ACCEPT = Accept()
END_TURN = EndTurn()
