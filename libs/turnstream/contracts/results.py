"""How a game came out."""

from msgspec import Struct


class Standing(Struct, frozen=True, omit_defaults=True):
    """A game gives the first four fields. The table adds the others, where they apply."""

    seat: int
    rank: int
    score: int
    sources: dict[str, int]
    resigned: bool = False
    timed_out: bool = False
    """Its player ran out of time, and did not come back."""
    replaced: bool = False
    """The seat changed hands after the start."""
    mostly_stand_in: bool = False
    """A stand-in made more of the seat's moves than its player did."""
    tie_break: str | None = None
    """What put this seat ahead of another with the same score."""


class Result(Struct, frozen=True):
    standings: tuple[Standing, ...]
