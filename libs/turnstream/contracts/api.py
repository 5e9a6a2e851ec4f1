"""The bodies and answers of the HTTP API for players, tables and play."""

from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Struct, field

from turnstream.contracts import limits
from turnstream.contracts.catalog import RulesetInfo
from turnstream.contracts.errors import CardProblem
from turnstream.contracts.tables import BotLevel, ClockSeconds, Settings, TableInfo
from turnstream.contracts.views import Moment, UndoScope, VisibleEvent

MAX_VERSION = 2**31 - 1
Version: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_VERSION)]
SeatNumber: TypeAlias = Annotated[int, Meta(ge=0, lt=limits.SEATS)]
Nonce: TypeAlias = Annotated[str, Meta(max_length=limits.NONCE_CHARS)]
Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.NAME_CHARS)]
Word: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.KEY_CHARS)]
RetryKey: TypeAlias = Annotated[
    str, Meta(min_length=limits.SHORTEST_RETRY_KEY, max_length=limits.KEY_CHARS)
]


class Body(Struct, forbid_unknown_fields=True):
    """A misspelt field is refused, since ignoring it would change what was meant."""


class RequestedSettings(Settings, frozen=True, forbid_unknown_fields=True):
    """Settings in a request, where an unknown field is refused. In storage it is passed over."""


class ProblemDocument(Struct, omit_defaults=True):
    """RFC 9457."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    rule: str | None = None
    faults: tuple[CardProblem, ...] = ()


class RulesetDocument(RulesetInfo, frozen=True, kw_only=True):
    available: bool


class Rulesets(Struct):
    items: list[RulesetDocument]


class HostDocument(Struct):
    version: str
    public_keys: list[str]
    """The keys that this host has signed logs with, the newest first."""
    public_url: str | None
    invite_only: bool
    mail: bool
    webhooks: bool
    abandon_after_days: float
    name: str = "Turnstream"
    members_only: bool = False
    about: bool = False
    """The host has a text of its own."""
    provider: str | None = None
    """The name of the OpenID Connect provider at which people can sign in, if there is one."""


class About(Struct):
    html: str


class NewPlayer(Body):
    name: Name
    invite: Word | None = None
    retry_key: RetryKey | None = None


class Rename(Body):
    name: Name


class Credentials(Struct):
    player_id: str
    token: str


class Me(Struct):
    player_id: str
    name: str


class NewTable(Body):
    ruleset: Word
    seats: Annotated[int, Meta(ge=-MAX_VERSION, le=MAX_VERSION)]
    options: dict[str, Any] | None = None
    settings: RequestedSettings = RequestedSettings()
    sit: bool = True
    nonce: Nonce | None = None


class PlayOn(Body):
    version: Version
    seat: SeatNumber | None = None
    """The creator's seat, which keeps what it knew. By default the seat that was to move."""
    settings: RequestedSettings = RequestedSettings(public=False)
    nonce: Nonce | None = None


class TableSummary(TableInfo, frozen=True, kw_only=True):
    names: list[str | None]
    """By seat. Null for an empty seat, a bot or an erased player."""
    creator_name: str | None
    to_move: list[int]
    updated_at: int
    available: bool
    """False while the table waits for its game's service."""
    names_by_id: dict[str, str] = field(default_factory=dict)
    """The names of all whom the table mentions, former players too, unless they are erased."""
    stopped: bool = False
    """A fault in the rules has stopped the table until an operator acts."""
    deadlines: list[int | None] = field(default_factory=list)
    """By seat: when its clock runs out, while it is running."""
    time_left: list[int | None] = field(default_factory=list)
    """By seat, the milliseconds on its clock now, while it is to move."""
    now: int | None = None
    """The server's time. A list gives it only for a table at which something is counting down."""
    last_one_left: int | None = None
    """The seat that may take the win, since every other has resigned. So may its team."""
    voided: bool = False
    """A moderator has voided the result, so it counts for nobody."""


class TableDocument(TableSummary, frozen=True, kw_only=True):
    cards: list[Any] | None
    rematch: str | None
    counts_as_rated: bool = False
    """`rated` once the game has started; before that, whether it would be with these seats."""


class TablePage(Struct):
    items: list[TableSummary]
    next: str | None
    """The `after` of the next page; null on the last."""


class MyTable(TableSummary, frozen=True, kw_only=True):
    your_turn: bool


class MyTables(Struct):
    items: list[MyTable]
    next: str | None = None
    """Always null: all of them come at once."""


class WithNonce(Body):
    nonce: Nonce | None = None


class NewSeat(WithNonce):
    seat: SeatNumber | None = None
    """By default the first that is free."""


class NewBot(Body):
    level: BotLevel = "normal"
    seat: SeatNumber | None = None
    """By default the first that is free."""


class SeatChoice(Body):
    seat: SeatNumber


class SeatSwap(Body):
    seat: SeatNumber
    other: SeatNumber


class SeatAnswer(Struct):
    seat: int


class VersionAnswer(Struct):
    version: int


class MoveBody(Body):
    move: dict[str, Any]
    expected_version: Version | None = None
    seat: SeatNumber | None = None
    """Only for a player who holds several seats."""


class UndoBody(Body):
    scope: UndoScope = "step"
    expected_version: Version | None = None


class UndoAnswer(Body):
    agree: bool


class OrderBody(Body):
    order: Word
    active: bool = True


class PauseBody(Body):
    paused: bool = True
    seconds: ClockSeconds | None = None
    """How long the pause lasts. By default a rated game's is short, and another's has no end."""
    ask: bool = False
    """Lets a player who is not in charge ask the others."""


class OwnSeat(Body):
    seat: SeatNumber | None = None
    """Only for a player who holds several seats."""


class EventPage(Struct):
    items: list[VisibleEvent]
    next: int | None
    """The `after` of the next page; null on the last."""


class Suggestion(Struct):
    version: int
    move: Any


class Replay(Struct):
    moments: list[Moment]


class Inspection(Struct):
    verdict: dict[str, Any]
    table: TableInfo | None
    """Null, like the rest, unless the log passes its audit."""
    cards: list[Any] | None
    moments: list[Moment] | None


class NewMessage(Body):
    text: Annotated[str, Meta(min_length=1, max_length=limits.CHAT_CHARS)]


class ChatMessage(Struct):
    id: str
    player_id: str
    name: str | None
    text: str
    at: int
    spectator: bool = False
    """Its author had no seat when writing, and did not organise the table."""
    moderator: bool = False
    """Its author is one of the host's moderators."""


class Chat(Struct):
    items: list[ChatMessage]
    spectators: bool = True
    """False while the table shuts spectators out of its chat."""
