"""How a game came out."""

from collections.abc import Sequence

from msgspec import Struct


class Standing(Struct, frozen=True, omit_defaults=True):
    """A game gives the first four fields, and `won`. The table adds the others where they apply."""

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
    team: int | None = None
    """The number of the seat's team, from 0."""
    won: bool | None = None
    """In a co-operative or solo game, whether the game was beaten. Elsewhere the rank says."""


class Result(Struct, frozen=True):
    standings: tuple[Standing, ...]


def is_win(standing: Standing, seats: int) -> bool:
    """A solo game that is played for its score alone is neither won nor lost."""
    return standing.rank == 1 and (seats > 1 if standing.won is None else standing.won)


def winners(standings: Sequence[Standing]) -> list[int]:
    """The seats that have won. There are none when a co-operative game is lost."""
    return sorted(one.seat for one in standings if is_win(one, len(standings)))
