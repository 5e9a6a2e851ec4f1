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


class SeatsSwapped(Struct, frozen=True, tag=True):
    """Before the start of a game of teams, two seats change occupants. One may be empty."""

    seat: int
    other: int


class RematchDeclined(Struct, frozen=True, tag=True):
    player_id: str


class OrganiserLeft(Struct, frozen=True, tag=True):
    """A creator who has no seat gives up being in charge."""


class TableStarted(Struct, frozen=True, tag=True, omit_defaults=True):
    nonce: str | None
    rated: bool
    seating: tuple[int, ...] | None = None
    """With `random_seats`: for each seat, the seat that its occupant had until now."""


class Fingerprint(Struct, frozen=True):
    """By these digests a game's service notices that a table's rules have changed."""

    source: str
    play: str | None


class TableDealt(Struct, frozen=True, tag=True, omit_defaults=True):
    """Followed by the events of `setup`."""

    fingerprint: Fingerprint | None = None


class PositionDealt(Struct, frozen=True, tag=True, omit_defaults=True):
    """The deal of a table that plays on from another. Hidden until the end."""

    state: Any
    fingerprint: Fingerprint | None = None


class MoveMade(Struct, frozen=True, tag=True, omit_defaults=True):
    """Followed by the move's events. Until the end, only the mover sees `move`."""

    seat: int
    move: dict[str, Any]
    order: str | None = None
    """The standing order that made the move, if one did. It is as private as `move`."""


class UndoRequested(Struct, frozen=True, tag=True, omit_defaults=True):
    seat: int
    to_version: int
    asked: tuple[int, ...] | None = None
    """The seats that must agree. Release 0.1.0 did not write them down."""


class UndoAnswered(Struct, frozen=True, tag=True):
    seat: int
    agreed: bool


class Undone(Struct, frozen=True, tag=True):
    seat: int
    to_version: int


class StandingOrderSet(Struct, frozen=True, tag=True):
    """Only release 0.1.0 wrote these. Until the end, they are hidden from the other seats."""

    seat: int
    order: str
    active: bool


class SeatHandedToBot(Struct, frozen=True, tag=True):
    seat: int
    bot: BotLevel
    reason: Literal["timeout", "resigned"]


class SeatResumed(Struct, frozen=True, tag=True):
    seat: int


class PauseRequested(Struct, frozen=True, tag=True):
    seat: int
    paused: bool
    """False asks to end a pause early."""
    seconds: int | None
    asked: tuple[int, ...]


class PauseAnswered(Struct, frozen=True, tag=True):
    seat: int
    agreed: bool


class ClocksPaused(Struct, frozen=True, tag=True, omit_defaults=True):
    until: int | None = None


class ClocksResumed(Struct, frozen=True, tag=True):
    pass


class SeatHurried(Struct, frozen=True, tag=True):
    """At a table without a clock, the seat has so long for its present move."""

    seat: int
    seconds: int


class OutageExcused(Struct, frozen=True, tag=True):
    """The table could not be played for so much of the time that the seat's clock has run."""

    seat: int
    milliseconds: int


class AbandonmentAnnounced(Struct, frozen=True, tag=True):
    abandon_at: int


class WinClaimed(Struct, frozen=True, tag=True):
    """Followed by `TableFinished`."""

    seat: int


class RulesetUpgraded(Struct, frozen=True, tag=True, omit_defaults=True):
    ruleset_version: int
    fingerprint: Fingerprint | None = None


class TableFinished(Struct, frozen=True, tag=True, omit_defaults=True):
    standings: tuple[Standing, ...]
    table_rules: int = 1
    """The edition that ranked the seats. It is later than the header's after an upgrade."""


class TableAbandoned(Struct, frozen=True, tag=True):
    reason: AbandonReason


TableEntry: TypeAlias = (
    TableOpened
    | SeatTaken
    | SeatLeft
    | SeatsSwapped
    | RematchDeclined
    | OrganiserLeft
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
    | PauseRequested
    | PauseAnswered
    | ClocksPaused
    | ClocksResumed
    | SeatHurried
    | OutageExcused
    | AbandonmentAnnounced
    | WinClaimed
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
