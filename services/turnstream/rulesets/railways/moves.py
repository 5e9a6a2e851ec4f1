"""What a player can do. A column is counted from 0, and stands for its bottom card."""

from typing import TypeAlias

from msgspec import Struct


class FoundCompany(Struct, frozen=True, tag=True):
    """R6"""

    column: int
    price: int


class ChooseStartCity(Struct, frozen=True, tag=True):
    """R6"""

    city: str


class BuyAsDirector(Struct, frozen=True, tag=True):
    """R7, R11"""

    column: int


class ProposePrice(Struct, frozen=True, tag=True):
    """R8"""

    column: int
    price: int


class Allow(Struct, frozen=True, tag=True):
    """R8"""


class Preempt(Struct, frozen=True, tag=True):
    """R9"""


class TakeAid(Struct, frozen=True, tag=True):
    """R10, R13"""


class BuyCity(Struct, frozen=True, tag=True):
    """R14"""

    column: int
    company: str


class Pass(Struct, frozen=True, tag=True):
    """R13, R16"""


Move: TypeAlias = (
    FoundCompany
    | ChooseStartCity
    | BuyAsDirector
    | ProposePrice
    | Allow
    | Preempt
    | TakeAid
    | BuyCity
    | Pass
)
