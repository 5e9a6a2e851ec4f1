"""A tournament's log, and what the API says of a tournament. docs/tournaments.md explains both."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

from turnstream.contracts.api import MAX_VERSION, Body, RequestedSettings, Word
from turnstream.contracts.commands import Plan
from turnstream.contracts.tables import Settings

TOURNAMENT_RULES = 1
"""The edition of the points and the pairing. An audit repeats both, so a change needs a new one."""

NAME_CHARS = 80
MOST_ROUNDS = 30
MOST_ENTRANTS = 2000
MOST_SIGN_UPS = 10
"""How often one player may enter the same tournament, since each time makes its log longer."""
MOST_UNFINISHED = 100
"""How many unfinished tournaments one player may organise."""
USUAL_CLOCK_SECONDS = 24 * 3600
"""The time per move if none is given. Without a clock, a no-show would hold a round up for ever."""

TournamentStatus: TypeAlias = Literal["open", "playing", "finished"]
TournamentEnding: TypeAlias = Literal["played", "too_few_players", "cancelled"]
Departure: TypeAlias = Literal["withdrawn", "removed", "gone"]
"""`gone` is a player who has been erased or banned."""
EntrantState: TypeAlias = Literal["in", "absent", "withdrawn", "removed", "gone"]
Forfeit: TypeAlias = Literal["no_show", "resigned", "stand_in"]
GameStatus: TypeAlias = Literal["playing", "finished", "abandoned", "voided", "uncounted"]
"""`uncounted` is a table that was still playing when the tournament was cancelled."""


# The log.


class TournamentOpened(Struct, frozen=True, tag=True):
    """The first entry. Its actor is the organiser."""

    tournament_id: str
    rounds: int
    plans: tuple[Plan, ...]
    """One for each size that a table may have, the largest first."""
    settings: Settings
    commitment: str
    tournament_rules: int = TOURNAMENT_RULES


class EntrantJoined(Struct, frozen=True, tag=True):
    player_id: str
    nonce: str | None = None


class EntrantLeft(Struct, frozen=True, tag=True):
    player_id: str
    reason: Departure


class TournamentStarted(Struct, frozen=True, tag=True):
    pass


class Pairing(Struct, frozen=True):
    table_id: str
    players: tuple[str, ...]
    """In the order of their seats."""


class RoundPaired(Struct, frozen=True, tag=True):
    tables: tuple[Pairing, ...]
    byes: tuple[str, ...]
    voided: tuple[str, ...]
    """The earlier tables whose results had been voided, and so had no part in this pairing."""


class TableCalledOff(Struct, frozen=True, tag=True):
    """The organiser has asked for a table to be ended. `ResultRecorded` follows once it has."""

    table_id: str


class Placing(Struct, frozen=True):
    player_id: str
    rank: int
    """Their rank at the table. All have rank 1 at a table that was abandoned."""
    forfeit: Forfeit | None = None
    away: bool = False
    """They had run out of time, and had not come back when the table ended."""


class ResultRecorded(Struct, frozen=True, tag=True):
    table_id: str
    abandoned: bool
    placings: tuple[Placing, ...]


class TournamentEnded(Struct, frozen=True, tag=True):
    ending: TournamentEnding
    secret: str


TournamentEntry: TypeAlias = (
    TournamentOpened
    | EntrantJoined
    | EntrantLeft
    | TournamentStarted
    | RoundPaired
    | TableCalledOff
    | ResultRecorded
    | TournamentEnded
)


class TournamentLine(Struct, frozen=True):
    version: int
    at: int
    actor: str
    """A player's id, or `host`."""
    command_id: str
    entry: TournamentEntry


class TournamentInfo(Struct, frozen=True, kw_only=True):
    """A tournament in brief. It is stored beside the log, so that a list needs to fold none."""

    tournament_id: str
    version: int
    status: TournamentStatus
    ending: TournamentEnding | None
    organiser: str
    ruleset: str
    seats: int
    planned_rounds: int
    round: int
    """The number of the latest round, from 1. It is 0 before the start."""
    entrants: int
    settings: Settings
    created_at: int


# The API.


class NewTournament(Body):
    name: Annotated[str, Meta(min_length=1, max_length=NAME_CHARS)]
    ruleset: Word
    seats: Annotated[int, Meta(ge=-MAX_VERSION, le=MAX_VERSION)]
    """The most players at one table."""
    rounds: Annotated[int, Meta(ge=1, le=MOST_ROUNDS)]
    options: dict[str, Any] | None = None
    settings: RequestedSettings = RequestedSettings()


class EntrantChoice(Body):
    player_id: Word


class TableChoice(Body):
    table_id: Word


class TournamentSummary(TournamentInfo, frozen=True, kw_only=True):
    name: str | None
    """Null once its organiser is erased, and while they are banned."""
    organiser_name: str | None


class TournamentList(Struct):
    items: list[TournamentSummary]
    more: bool
    """Older ones follow. Ask with `before` set to the last item's `created_at`."""


class SeatScore(Struct, frozen=True):
    player_id: str
    points: float | None
    """Null while the table is playing."""
    forfeit: Forfeit | None


class TournamentGame(Struct, frozen=True):
    table_id: str
    status: GameStatus
    called_off: bool
    players: list[SeatScore]


class TournamentRound(Struct, frozen=True):
    number: int
    tables: list[str]
    games: list[TournamentGame]
    """The same tables, with their players and points."""
    byes: list[str]


class TournamentStanding(Struct, frozen=True):
    player_id: str
    rank: int
    points: float
    opponents_points: float
    wins: int
    games: int
    state: EntrantState
    name: str | None = None


class PointsSystem(Struct, frozen=True):
    by_table_size: dict[int, list[float]]
    """The points for each place, at each size of table."""
    bye: float
    tie_breaks: tuple[str, ...]
    """The fields of a standing that decide between equal points, in order."""


class TournamentDocument(TournamentSummary, frozen=True, kw_only=True):
    options: dict[str, Any]
    custom_cards: bool
    fewest_players: int
    commitment: str
    secret: str | None
    """Null until the tournament has ended."""
    scoring: PointsSystem
    rounds: list[TournamentRound]
    standings: list[TournamentStanding]
    available: bool
    """False while the tournaments service is not running."""


class TournamentResults(Struct, frozen=True):
    """The standings that an export claims. Its audit works them out again."""

    voided: list[str]
    standings: list[TournamentStanding]
