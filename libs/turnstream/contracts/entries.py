"""The platform's own log entries. Every other entry is an event of the table's game."""

from typing import Any, Literal, TypeAlias, get_args

from msgspec import Struct

from turnstream.contracts.results import Standing
from turnstream.contracts.tables import BotLevel

AbandonReason: TypeAlias = Literal["cancelled", "forgotten", "operator"]


class TableOpened(Struct, frozen=True, tag=True):
    """The first entry of a hosted table."""


class SeatTaken(Struct, frozen=True, tag=True):
    seat: int
    player_id: str | None = None
    bot: BotLevel | None = None
    nonce: str | None = None


class SeatLeft(Struct, frozen=True, tag=True):
    seat: int
    removed: bool


class TableStarted(Struct, frozen=True, tag=True):
    nonce: str | None
    rated: bool


class TableDealt(Struct, frozen=True, tag=True):
    """Followed by the events of `setup`."""


class PositionDealt(Struct, frozen=True, tag=True):
    """The deal of a table that plays on from another. Hidden until the end."""

    state: Any


class MoveMade(Struct, frozen=True, tag=True):
    """Followed by the move's events. Until the end, only the mover sees `move`."""

    seat: int
    move: dict[str, Any]


class UndoRequested(Struct, frozen=True, tag=True):
    seat: int
    to_version: int


class UndoAnswered(Struct, frozen=True, tag=True):
    seat: int
    agreed: bool


class Undone(Struct, frozen=True, tag=True):
    seat: int
    to_version: int


class StandingOrderSet(Struct, frozen=True, tag=True):
    """Until the end, hidden from the other seats."""

    seat: int
    order: str
    active: bool


class SeatHandedToBot(Struct, frozen=True, tag=True):
    seat: int
    bot: BotLevel
    reason: Literal["timeout", "resigned"]


class SeatResumed(Struct, frozen=True, tag=True):
    seat: int


class ClocksPaused(Struct, frozen=True, tag=True):
    pass


class ClocksResumed(Struct, frozen=True, tag=True):
    pass


class RulesetUpgraded(Struct, frozen=True, tag=True):
    ruleset_version: int


class TableFinished(Struct, frozen=True, tag=True):
    standings: tuple[Standing, ...]


class TableAbandoned(Struct, frozen=True, tag=True):
    reason: AbandonReason


TableEntry: TypeAlias = (
    TableOpened
    | SeatTaken
    | SeatLeft
    | TableStarted
    | TableDealt
    | PositionDealt
    | MoveMade
    | UndoRequested
    | UndoAnswered
    | Undone
    | StandingOrderSet
    | SeatHandedToBot
    | SeatResumed
    | ClocksPaused
    | ClocksResumed
    | RulesetUpgraded
    | TableFinished
    | TableAbandoned
)

TABLE_ENTRIES: dict[str, type[TableEntry]] = {cls.__name__: cls for cls in get_args(TableEntry)}

HIDDEN = "Hidden"
"""The type of the placeholder that stands for an entry which the reader may not see."""

# An entry's `actor` is a player's id, or one of these.
HOST = "host"
BOT = "bot"
ORDER = "order"
