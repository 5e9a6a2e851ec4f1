"""What is public about a table."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

from turnstream.contracts import limits
from turnstream.contracts.results import Result

Status: TypeAlias = Literal["open", "playing", "finished", "abandoned"]
BotLevel: TypeAlias = Literal["random", "easy", "normal", "strong"]
ClockSeconds: TypeAlias = Annotated[int, Meta(ge=1, le=limits.CLOCK_SECONDS_MAX)]

IncrementSeconds: TypeAlias = Annotated[int, Meta(ge=0, le=limits.CLOCK_SECONDS_MAX)]
Ending: TypeAlias = Literal["played", "claimed", "cancelled", "forgotten", "operator"]

TABLE_RULES = 2
"""The edition of the rules of a table that this release plays by. Release 0.1.0 had the first."""

STAND_IN: BotLevel = "normal"
"""The bot that plays for someone who has resigned or run out of time."""


class Settings(Struct, frozen=True):
    """The choices that every game has, beside its own options."""

    public: bool = True
    """Listed in the lobby. Otherwise the table is reached by its link alone."""
    clock_seconds: ClockSeconds | None = None
    undo: bool = False
    hot_seat: bool = False
    """One player may take several seats."""
    rated: bool = True
    """Asks for a rated game. `TableInfo.may_be_rated` says what rules that out."""
    increment_seconds: IncrementSeconds | None = None
    """With this, `clock_seconds` is a bank for the whole game, and each move adds so much to it."""
    auto_start: bool = False
    """The game starts by itself once every seat is taken."""
    random_seats: bool = False
    """At the start, the table's seed decides who sits where."""
    best_scores: bool = False
    """A solo game's score enters the list of best scores. The table then gives no hints."""


class Kind(Struct, frozen=True):
    """Who is on whose side at a table, and which way its scores count."""

    cooperative: bool = False
    lowest_wins: bool = False
    teams: tuple[tuple[int, ...], ...] = ()
    """The seats of each team. There are none where everyone plays for themselves."""

    @property
    def sign(self) -> int:
        """A score times this is the better, the higher it is."""
        return -1 if self.lowest_wins else 1

    def team_of(self, seat: int) -> int | None:
        return next((team for team, seats in enumerate(self.teams) if seat in seats), None)

    def side_of(self, seat: int, seats: int) -> tuple[int, ...]:
        """The seats that win and lose together with this one, which is among them."""
        for team in self.teams:
            if seat in team:
                return team
        return tuple(range(seats)) if self.cooperative else (seat,)

    def sides(self, seats: int) -> list[tuple[int, ...]]:
        return list(dict.fromkeys(self.side_of(seat, seats) for seat in range(seats)))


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

    @property
    def timed_out(self) -> bool:
        """Its player is absent, and may take the seat back."""
        return self.absent and not self.resigned


class Origin(Struct, frozen=True, omit_defaults=True):
    """The moment of another game from which a table plays on."""

    table_id: str
    version: int
    hash: str
    seat: int | None
    view: Any
    """What `seat` saw then. Without `state`, all that it could not see is dealt anew."""
    state: Any = None
    """The whole position, for a game that deals anew only what nobody could know."""


class Fixture(Struct, frozen=True):
    """The round of a tournament that a table belongs to."""

    tournament_id: str
    round: int


class FormerPlayer(Struct, frozen=True):
    """Someone, or a bot, who was removed from a seat."""

    seat: int
    player_id: str | None
    bot: BotLevel | None
    version: int
    """The version of the removal. What the seat did before that, they did."""
    at: int
    state: Literal["waiting", "playing", "timed_out", "resigned"]
    """How they stood when they were removed; `waiting` means that the game had not started."""
    began_the_game: bool


class Question(Struct, frozen=True):
    """Something that a player has asked the others to agree to."""

    about: Literal["undo", "pause", "resume"]
    seat: int
    version: int
    at: int
    waiting_for: tuple[int, ...]
    to_version: int | None = None
    """For an undo: the version to go back to."""
    seconds: int | None = None
    """For a pause: how long it is to last."""
    declined_at: int | None = None


class TableInfo(Struct, frozen=True, kw_only=True):
    """What a table's log says of it apart from the game: its seats, status and open questions."""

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
    table_rules: int = 1
    in_charge: str | None = None
    """Who has the creator's powers now. Read it through `manager`."""
    in_charge_since: int | None = None
    """When those powers last passed on, if they have."""
    former_players: tuple[FormerPlayer, ...] = ()
    resignations: tuple[tuple[int, str], ...] = ()
    """The seat and the player of each resignation, in order."""
    resigned_at: int | None = None
    """The time of the latest."""
    questions: tuple[Question, ...] = ()
    """The latest question about an undo, and about the clocks, unless granted or lapsed."""
    paused_until: int | None = None
    kept_for: tuple[str, ...] = ()
    """For a rematch: the only players who may sit down, each once for every seat that they had."""
    offered_to: tuple[str, ...] = ()
    """Those of them who have neither sat down nor declined."""
    filled_at: int | None = None
    """When someone other than the person in charge took the last seat of a waiting room."""
    warned_at: int | None = None
    abandon_at: int | None = None
    """When the table will be abandoned, unless something happens at it first."""
    ending: Ending | None = None
    private_chat: bool = False
    kind: Kind = Kind()
    tournament: Fixture | None = None
    """At a tournament's table, `creator` is `host` and nobody is in charge."""

    @property
    def manager(self) -> str | None:
        """`in_charge`, also for a snapshot of release 0.1.0, which does not name anyone."""
        is_the_creators = not (self.in_charge_since or self.tournament)
        return self.in_charge or (self.creator if is_the_creators else None)

    @property
    def people(self) -> list[str]:
        """All who made the table, sit at it, have played at it, or have a seat kept at it."""
        former = (one.player_id for one in self.former_players if one.state != "waiting")
        seated = (who.player_id for who in self.players)
        maker = None if self.tournament else self.creator
        return [one for one in dict.fromkeys((*seated, *former, maker, *self.kept_for)) if one]

    @property
    def has_closed_chat(self) -> bool:
        """T22: the id of a link-only table stands in its log, and gives the id of its rematch."""
        return self.private_chat or (self.ended_at is not None and not self.settings.public)

    @property
    def may_be_rated(self) -> bool:
        """Whether the table would be rated if it started with the bots that it has now."""
        return (
            self.settings.rated
            and self.seats > 1
            and not self.kind.cooperative
            and not (self.settings.hot_seat or self.custom_cards or self.played_on_from)
            and not any(who.bot for who in self.players)
        )


class Wait(Struct, frozen=True, array_like=True, gc=False):
    """A seat that is to move."""

    seat: int
    version: int
    """The version at which it was asked. A move that expects an earlier one is stale."""
    at: int
    """When its clock last started, or else when it was asked."""
    allowed_ms: int | None = None
    """The time that it had left at `at`, if that was not the table's `clock_seconds`."""
    turn: tuple[int, int] | None = None
    """The version and the time at which its player's turn began, if not `version` and `at`."""
    overdue: bool = False
    """Its time has run out, so the stand-in makes this move even if the player is back."""

    @property
    def turn_began(self) -> tuple[int, int]:
        """The version and the time at which its player's turn began."""
        return self.turn or (self.version, self.at)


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
    player_may_return: bool = False
    """The bot stands in for someone who has timed out, and who could still make this move."""
