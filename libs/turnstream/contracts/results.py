"""How a game came out."""

from msgspec import Struct


class Standing(Struct, frozen=True):
    seat: int
    rank: int
    score: int
    sources: dict[str, int]


class Result(Struct, frozen=True):
    standings: tuple[Standing, ...]
