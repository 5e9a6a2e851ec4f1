"""What services ask of a table's writer. docs/stream-protocol.md describes each."""

from typing import Any, TypeAlias

from msgspec import Struct

from turnstream.contracts.entries import AbandonReason
from turnstream.contracts.tables import BotLevel, Fixture, Kind, Origin, Settings, Wait
from turnstream.contracts.views import UndoScope


class Plan(Struct, frozen=True):
    """A table to be, with options that its ruleset has checked."""

    ruleset: str
    ruleset_version: int
    seats: int
    options: dict[str, Any]
    cards: list[Any] | None
    custom_cards: bool
    origin: Origin | None = None
    kind: Kind = Kind()


# To sessions.


class CreateTable(Struct, frozen=True, tag=True):
    plan: Plan
    settings: Settings
    sit: bool = True
    nonce: str | None = None
    bots: tuple[BotLevel, ...] = ()
    """They take the last seats."""
    kept_for: tuple[str, ...] = ()
    private_chat: bool = False
    bot_seats: tuple[int, ...] = ()
    """The seats of `bots`, if they are not to take the last."""
    tournament: Fixture | None = None
    """Only the host makes such a table. It seats `kept_for` in order, and starts at once."""


class Start(Struct, frozen=True, tag=True):
    nonce: str | None = None


class Cancel(Struct, frozen=True, tag=True):
    pass


class Abandon(Struct, frozen=True, tag=True):
    """Ends a table whoever writes it, since its ruleset may be broken or gone."""

    reason: AbandonReason
    expected_version: int | None = None


class WarnOfAbandonment(Struct, frozen=True, tag=True):
    abandon_at: int
    expected_version: int | None = None


class SealLog(Struct, frozen=True, tag=True):
    pass


# To whichever service writes the table.


class Join(Struct, frozen=True, tag=True):
    nonce: str | None = None
    seat: int | None = None
    """By default the first that is free."""


class AddBot(Struct, frozen=True, tag=True):
    level: BotLevel
    seat: int | None = None


class SwapSeats(Struct, frozen=True, tag=True):
    seat: int
    other: int


class Leave(Struct, frozen=True, tag=True):
    pass


class RemovePlayer(Struct, frozen=True, tag=True):
    seat: int


# To a ruleset.


class Deal(Struct, frozen=True, tag=True):
    pass


class MakeMove(Struct, frozen=True, tag=True, gc=False):
    move: bytes
    """JSON, as the player sent it."""
    expected_version: int | None = None
    seat: int | None = None


class BotMove(Struct, frozen=True, tag=True):
    seat: int
    move: bytes
    expected_version: int


class Undo(Struct, frozen=True, tag=True):
    scope: UndoScope
    expected_version: int | None = None


class AnswerUndo(Struct, frozen=True, tag=True):
    agree: bool


class SetOrder(Struct, frozen=True, tag=True):
    order: str
    active: bool


class Resign(Struct, frozen=True, tag=True):
    seat: int | None = None
    """Only for a player who holds several seats."""


class ClaimWin(Struct, frozen=True, tag=True):
    pass


class Hurry(Struct, frozen=True, tag=True):
    seat: int


class ResumeSeat(Struct, frozen=True, tag=True):
    pass


class ClockRanOut(Struct, frozen=True, tag=True):
    wait: Wait


class PauseClocks(Struct, frozen=True, tag=True):
    paused: bool
    seconds: int | None = None
    ask: bool = False
    """Lets a player who is not in charge ask the others."""


class AnswerPause(Struct, frozen=True, tag=True):
    agree: bool


class PauseRanOut(Struct, frozen=True, tag=True):
    pass


class Upgrade(Struct, frozen=True, tag=True):
    """Sent to the version that is to take the table over."""


class Restart(Struct, frozen=True, tag=True):
    """Lets a table that a fault has stopped go on."""


class Refresh(Struct, frozen=True, tag=True):
    """Another service has written to the log: read it again."""


# Queries. They write nothing, and are answered after the writes of their batch.


class GetView(Struct, frozen=True, tag=True):
    at: int | None = None
    seat: int | None = None
    face_up: bool = False


class GetEvents(Struct, frozen=True, tag=True):
    after: int


class Watch(Struct, frozen=True, tag=True):
    after: int


class Unwatch(Struct, frozen=True, tag=True):
    pass


class Announce(Struct, frozen=True, tag=True):
    """Passes a WebSocket frame to all who watch the table."""

    frame: bytes
    only: tuple[str, ...] | None = None
    """If given, only these players get it."""


class Think(Struct, frozen=True, tag=True):
    """Asks for a bot's move for a seat, as the JSON `{version, move}`."""

    seat: int
    level: BotLevel
    asked_at: int
    """The version at which the seat was asked to move. A later turn is refused as stale."""


class GetHint(Struct, frozen=True, tag=True):
    pass


class GetReplay(Struct, frozen=True, tag=True):
    seat: int | None = None
    face_up: bool = False


class GetReview(Struct, frozen=True, tag=True):
    pass


class PlanPlayOn(Struct, frozen=True, tag=True):
    version: int
    seat: int | None = None


# Queries to a ruleset that concern no stored table.


class PlanTable(Struct, frozen=True, tag=True):
    seats: int
    options: bytes
    """JSON, as the player sent it."""


class InspectLog(Struct, frozen=True, tag=True):
    log: bytes
    seat: int | None = None
    face_up: bool = False
    key: str | None = None
    receipts: tuple[str, ...] = ()


# To tournaments. A request's `table_id` is then the tournament's id, which has the same form.


class OpenTournament(Struct, frozen=True, tag=True):
    rounds: int
    plans: tuple[Plan, ...]
    """One for each size that a table may have, the largest first."""
    settings: Settings


class JoinTournament(Struct, frozen=True, tag=True):
    nonce: str | None = None


class LeaveTournament(Struct, frozen=True, tag=True):
    pass


class RemoveEntrant(Struct, frozen=True, tag=True):
    player_id: str


class StartTournament(Struct, frozen=True, tag=True):
    pass


class CallOffTable(Struct, frozen=True, tag=True):
    table_id: str


class CancelTournament(Struct, frozen=True, tag=True):
    pass


class ForgetEntrant(Struct, frozen=True, tag=True):
    """From the host: this entrant or organiser has been erased."""

    player_id: str


TournamentCommand: TypeAlias = (
    OpenTournament
    | JoinTournament
    | LeaveTournament
    | RemoveEntrant
    | StartTournament
    | CallOffTable
    | CancelTournament
    | ForgetEntrant
)
Query: TypeAlias = (
    GetView
    | GetEvents
    | Watch
    | Unwatch
    | Announce
    | Think
    | GetHint
    | GetReplay
    | GetReview
    | PlanPlayOn
    | PlanTable
    | InspectLog
)
Command: TypeAlias = (
    CreateTable
    | Start
    | Cancel
    | Abandon
    | WarnOfAbandonment
    | SealLog
    | Join
    | AddBot
    | SwapSeats
    | Leave
    | RemovePlayer
    | Deal
    | MakeMove
    | BotMove
    | Undo
    | AnswerUndo
    | SetOrder
    | Resign
    | ClaimWin
    | Hurry
    | ResumeSeat
    | ClockRanOut
    | PauseClocks
    | AnswerPause
    | PauseRanOut
    | Upgrade
    | Restart
    | Refresh
    | Query
    | TournamentCommand
)
