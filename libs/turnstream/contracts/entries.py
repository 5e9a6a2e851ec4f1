"""The platform's own log entries. Every other entry is an event of the table's game."""

from typing import Any, Literal, TypeAlias, get_args

from msgspec import Struct

from turnstream.contracts.results import Standing
from turnstream.contracts.tables import BotLevel

AbandonReason: TypeAlias = Literal["cancelled", "forgotten", "operator"]


class _Entry(Struct, frozen=True, tag=True):
    pass


class SeatTaken(_Entry):
    seat: int
    player_id: str | None = None
    bot: BotLevel | None = None
    nonce: str | None = None


class SeatLeft(_Entry):
    seat: int
    removed: bool


class TableStarted(_Entry):
    nonce: str | None
    rated: bool


class TableDealt(_Entry):
    """Followed by the events of `setup`."""


class PositionDealt(_Entry):
    """The deal of a table that plays on from another. Hidden until the end."""

    state: Any


class MoveMade(_Entry):
    """Followed by the move's events. Until the end, only the mover sees `move`."""

    seat: int
    move: dict[str, Any]


class UndoRequested(_Entry):
    seat: int
    to_version: int


class UndoAnswered(_Entry):
    seat: int
    agreed: bool


class Undone(_Entry):
    seat: int
    to_version: int


class StandingOrderSet(_Entry):
    """Until the end, hidden from the other seats."""

    seat: int
    order: str
    active: bool


class SeatHandedToBot(_Entry):
    seat: int
    bot: BotLevel
    reason: Literal["timeout", "resigned"]


class SeatResumed(_Entry):
    seat: int


class ClocksPaused(_Entry):
    pass


class ClocksResumed(_Entry):
    pass


class RulesetUpgraded(_Entry):
    ruleset_version: int


class TableFinished(_Entry):
    standings: tuple[Standing, ...]


class TableAbandoned(_Entry):
    reason: AbandonReason


TableEntry: TypeAlias = (
    SeatTaken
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
