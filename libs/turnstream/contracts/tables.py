"""What is public about a table."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

from turnstream.contracts import limits
from turnstream.contracts.results import Result

Status: TypeAlias = Literal["open", "playing", "finished", "abandoned"]
BotLevel: TypeAlias = Literal["random", "normal", "strong"]
ClockSeconds: TypeAlias = Annotated[int, Meta(ge=1, le=limits.CLOCK_SECONDS_MAX)]


class Settings(Struct, frozen=True):
    """The choices that every game has, beside its own options."""

    public: bool = True
    """Listed in the lobby. Otherwise the table is reached by its link alone."""
    clock_seconds: ClockSeconds | None = None
    undo: bool = False
    hot_seat: bool = False
    """One player may take several seats."""
    rated: bool = True
    """A wish: bots, hot-seat, custom cards and play-on rule it out."""


class Occupant(Struct, frozen=True):
    """Who holds a seat. With both a player and a bot, the bot stands in for the player."""

    player_id: str | None = None
    bot: BotLevel | None = None
    resigned: bool = False
    replaced: bool = False
    """The seat changed hands after the start."""

    @property
    def empty(self) -> bool:
        return self.player_id is None and self.bot is None

    @property
    def in_person(self) -> bool:
        """A player makes this seat's moves."""
        return self.player_id is not None and self.bot is None

    @property
    def absent(self) -> bool:
        """Its player has timed out or resigned."""
        return self.player_id is not None and self.bot is not None


class Origin(Struct, frozen=True):
    """The moment of another game from which a table plays on."""

    table_id: str
    version: int
    hash: str
    seat: int | None
    view: Any
    """What `seat` saw then. All that it could not see is dealt anew."""


class TableInfo(Struct, frozen=True, kw_only=True):
    """A table as of its last change of seats or status. A fold of its log."""

    table_id: str
    version: int
    ruleset: str
    ruleset_version: int
    status: Status
    seats: int
    players: tuple[Occupant, ...]
    creator: str
    options: dict[str, Any]
    custom_cards: bool
    settings: Settings
    rated: bool
    paused: bool
    commitment: str
    nonces: tuple[str, ...]
    created_at: int
    """Milliseconds since 1970, like every time in the API."""
    started_at: int | None
    ended_at: int | None
    result: Result | None
    played_on_from: tuple[str, int] | None

    @property
    def may_be_rated(self) -> bool:
        """Whether the table would be rated if it started with the bots that it has now."""
        return (
            self.settings.rated
            and self.seats > 1
            and not (self.settings.hot_seat or self.custom_cards or self.played_on_from)
            and not any(who.bot for who in self.players)
        )


class Wait(Struct, frozen=True, array_like=True, gc=False):
    """A seat that is to move."""

    seat: int
    version: int
    """The version at which it was asked. A move that expects an earlier one is stale."""
    at: int
    """When its clock started."""


class Head(Struct, frozen=True, array_like=True, gc=False):
    """Where a table's log ends. Written with every append."""

    version: int
    owner: str
    """The service that writes the log: `sessions`, or a ruleset's `ID@VERSION`."""
    at: int
    waits: tuple[Wait, ...]
    sealed: bool
    """The table is finished or abandoned: no entry can follow."""


class Turn(Struct, frozen=True, array_like=True, gc=False):
    """A player was asked to move."""

    table_id: str
    seat: int
    player_id: str
    version: int
    at: int
    clock_seconds: int | None


class BotTurn(Struct, frozen=True, array_like=True):
    """A bot was asked to move."""

    table_id: str
    seat: int
    version: int
    level: BotLevel
    correlation_id: str
