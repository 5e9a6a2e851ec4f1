"""The interface that a game implements."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar, cast

from msgspec import Struct

from turnstream.contracts.results import Standing
from turnstream.contracts.tables import BotLevel
from turnstream.contracts.views import Blank
from turnstream.engine.rng import Rng

Seat: TypeAlias = int

OptionsT = TypeVar("OptionsT", bound=Struct)
StateT = TypeVar("StateT")
MoveT = TypeVar("MoveT", bound=Struct)
EventT = TypeVar("EventT", bound=Struct)
ViewT = TypeVar("ViewT")


class Refusal(Struct, frozen=True):
    """Why a move is illegal: the rule's number, and a sentence that gives nothing hidden away."""

    rule: str
    reason: str


class NoOptions(Struct, frozen=True):
    """The options of a game that has none."""


class CardSet(Struct, frozen=True):
    """A game's cards as data: one flat struct per CSV row.

    The game's options have a field `cards: tuple[Card, ...] = ()`, which the engine fills with
    the shipped set or with the one that the table's creator gave.
    """

    card: type[Struct]
    check: Callable[[Any], Iterable[str]]
    """Given all the cards, yields each reason why a game could not be played to its end."""
    stand_in: bool = False
    """Whether the shipped values are the author's own rather than the publisher's."""
    file: str = "cards.csv"


class Effort(Struct, frozen=True):
    """How long a bot thinks. It is counted in play-outs, so that choices are repeatable."""

    playouts: int
    depth: int | None = None
    """Moves per play-out before `evaluate` is asked; None plays to the end."""
    moves: int | None = None
    """The most moves to imagine in all, so that long play-outs take no longer than short ones."""
    overlooks: int = 0
    """The chance, in percent, that the bot does not think of a candidate."""
    policy: Callable[[Any, Seat, Rng], Any] | None = None
    """What makes the moves of a play-out at this level, in place of `playout_move`."""
    own_policy: Callable[[Any, Seat, Rng], Any] | None = None
    """What makes the bot's own moves in a play-out, if it means to play better than its rivals."""
    candidates: Callable[[Any, Seat], Sequence[Any]] | None = None
    """What lists the moves worth searching at this level, in place of the game's `candidates`."""
    evaluate: Callable[[Any], Sequence[float]] | None = None
    """What estimates the scores at this level, in place of the game's `evaluate`."""


class Unfolding(list[EventT], Generic[StateT, EventT]):
    """The events of one move, with the state that they lead to.

    Use it in a `decide` whose later events depend on its earlier ones. Return it as the list of
    events; the engine then takes `state` instead of folding them again.
    """

    __slots__ = ("_evolve", "state")

    def __init__(self, state: StateT, evolve: Callable[[StateT, EventT], StateT]) -> None:
        self.state = state
        self._evolve = evolve

    def emit(self, *events: EventT) -> None:
        for event in events:
            self.state = self._evolve(self.state, event)
        self.extend(events)


class Ruleset(ABC, Generic[OptionsT, StateT, MoveT, EventT, ViewT]):
    """A game: frozen structs and pure functions. No method may change its arguments.

    Subclass it with the game's five types, `Ruleset[Options, State, Move, Event, View]`. `Move`
    and `Event` are unions of structs with `tag=True`; `View` is `State` when nothing is hidden.
    Moves and events hold whole numbers, text, booleans, None, enums and collections: no floats.
    """

    id: ClassVar[str]
    name: ClassVar[str]
    version: ClassVar[int] = 1
    min_seats: ClassVar[int]
    max_seats: ClassVar[int]
    cooperative: ClassVar[bool] = False
    """All the seats win or lose together. A game for one seat is a solo game."""
    lowest_wins: ClassVar[bool] = False
    layout: ClassVar[Mapping[str, Any]] = {}
    """The part of a board that each field of the view is, where no annotation of the view says."""
    cards: ClassVar[CardSet | None] = None
    standing_orders: ClassVar[tuple[str, ...]] = ()
    efforts: ClassVar[Mapping[str, Effort]] = {}
    """Search budgets by bot level (`easy`, `normal`, `strong`), where the defaults do not suit."""
    pinned: ClassVar[Mapping[str, Any]] = {}
    """In an earlier version: the options that came later, each with the value that it plays by."""
    untrusted: ClassVar[bool] = False
    """The platform sets this on a game that runs as a separate program."""
    earlier: Sequence["AnyRuleset"] = ()

    def keeping(self, *earlier: "AnyRuleset") -> Self:
        """Names the earlier versions that tables and logs still need. Each is a small subclass."""
        self.earlier = earlier
        return self

    # The rules.

    @abstractmethod
    def initial(self, seats: int, options: OptionsT) -> StateT:
        """The state before the deal, into which the events of `setup` are folded."""

    def setup(self, seats: int, options: OptionsT, rng: Rng) -> Sequence[EventT]:
        """The deal, up to the first choice."""
        return ()

    @abstractmethod
    def legal(self, state: StateT, seat: Seat) -> Sequence[MoveT]:
        """Every legal move; empty when it is not that seat's turn."""

    @abstractmethod
    def decide(
        self, state: StateT, seat: Seat, move: MoveT, rng: Rng
    ) -> Sequence[EventT] | Refusal:
        """Returns all that follows from a move, up to the next choice, or refuses the move.

        The engine calls it only for a seat that is to move.
        """

    @abstractmethod
    def evolve(self, state: StateT, event: EventT) -> StateT:
        """Applies an event. State changes only here, and this neither checks rules nor draws."""

    @abstractmethod
    def result(self, state: StateT) -> Sequence[Standing] | None:
        """The standings once the game is over, None before. See `rank`."""

    def to_move(self, state: StateT, seats: int) -> Sequence[Seat]:
        """The seats that have a legal move, in rising order. Override it for speed."""
        return tuple(
            seat for seat in range(seats) if self.legal(state, seat) or self.blanks(state, seat)
        )

    def teams(self, seats: int, options: OptionsT) -> Sequence[Sequence[Seat]]:
        """The seats of each team. There are none where everyone plays for themselves."""
        return ()

    # Moves that are too many to list, such as a typed word or a bid.

    def blanks(self, state: StateT, seat: Seat) -> Sequence[Blank]:
        """The moves that this seat may fill in now, besides those in `legal`."""
        return ()

    def propose(self, state: StateT, seat: Seat, rng: Rng) -> Sequence[MoveT]:
        """A few legal ways to fill in the seat's blanks, for the bots and the conformance kit."""
        return ()

    def tie_break(self, state: StateT, ahead: Seat, behind: Seat) -> str | None:
        """For the standings, names what ranked one seat ahead of another with the same score.

        The page shows the game's text `tie_break.NAME`.
        """
        return None

    # Hidden information. A game with none overrides none of these.

    def view(self, state: StateT, seat: Seat | None) -> ViewT:
        """What a seat may see; None is a spectator."""
        return cast(ViewT, state)

    def open_view(self, state: StateT) -> ViewT:
        """The view with every card face up, for the replay of a finished game."""
        return self.view(state, None)

    def redact(self, event: EventT, seat: Seat | None) -> Struct | None:
        """The event as a seat may see it: itself, another tagged struct, or None to hide it."""
        return event

    def sample(self, view: ViewT, seat: Seat | None, options: OptionsT, rng: Rng) -> StateT:
        """A state that the seat could not tell from the real one."""
        return cast(StateT, view)

    def recall(self, view: ViewT, seat: Seat, options: OptionsT, seen: Sequence[Any]) -> ViewT:
        """The view, with what else the seat knows filled in. A bot hands that to `sample`.

        `seen` is the game's events so far, as `redact` showed them to the seat. At a table that
        plays on from another's position, they begin there.
        """
        return view

    def redeal(self, state: StateT, rng: Rng) -> StateT:
        """The same moment for a new table: only what nobody could know or deduce is dealt anew.

        A game that does not override it plays on from `sample`, which keeps one seat's view only.
        """
        return state

    def reveals(self, event: EventT) -> bool:
        """Whether the event showed anyone something new, which bars an undo.

        A move that drew from `rng` bars one anyway.
        """
        return False

    # Standing orders, for a game that lists some.

    def ordered_move(self, state: StateT, seat: Seat, order: str) -> MoveT | None:
        """The move that a standing order makes for a seat that is to move, if it applies now."""
        return None

    def order_lapses(self, order: str, event: EventT) -> bool:
        """Whether the event ends a standing order, as a new phase ends "pass this phase"."""
        return False

    # These methods help the bots. All are optional, and bots give them only sampled states.

    def evaluate(self, state: StateT) -> Sequence[float] | None:
        """Each seat's expected final score, or None for a game that has no estimate."""
        return None

    def playout_move(self, state: StateT, seat: Seat, rng: Rng) -> MoveT:
        """A quick, sensible move for a seat that is to move in an imagined game."""
        return rng.choice(some_moves(self, state, seat, rng))

    def candidates(self, state: StateT, seat: Seat) -> Sequence[MoveT]:
        """The legal moves that are worth searching, the most promising first."""
        return self.legal(state, seat)

    def bot_move(self, state: StateT, seat: Seat, level: BotLevel, rng: Rng) -> MoveT | None:
        """The move of the game's own bot, or None to leave the choice to the platform's."""
        return None

    def win_chances(self, state: StateT, rng: Rng) -> Sequence[float] | None:
        """One quick guess at each seat's share of the win, in place of a review's play-out."""
        return None

    def own_texts(self, language: str) -> Mapping[str, str]:
        """Texts that join those in `texts/`, for games that share a folder."""
        return {}

    @property
    def folder(self) -> Path:
        """Where the game keeps `cards.csv`, `texts/` and `board/`."""
        return Path(inspect.getfile(type(self))).parent


AnyRuleset: TypeAlias = Ruleset[Any, Any, Any, Any, Any]


def defines(rules: AnyRuleset, hook: str) -> bool:
    """Whether the game has its own version of an optional method."""
    return getattr(type(rules), hook) is not getattr(Ruleset, hook)


def some_moves(
    rules: Ruleset[Any, Any, MoveT, Any, Any], state: Any, seat: Seat, rng: Rng
) -> Sequence[MoveT]:
    """Legal moves to choose from: all the listed ones, and a few for the seat's blanks."""
    legal = rules.legal(state, seat)
    if defines(rules, "blanks") and rules.blanks(state, seat):
        return [*legal, *rules.propose(state, seat, rng)]
    return legal


def shown_to(rules: AnyRuleset, events: Iterable[Any], seat: Seat) -> list[Any]:
    """Those of a game's events that a seat has seen, as it saw them."""
    return [shown for event in events if (shown := rules.redact(event, seat)) is not None]


def advance(rules: AnyRuleset, state: StateT, events: Sequence[Any]) -> StateT:
    """The state after the events that `setup` or `decide` gave."""
    if isinstance(events, Unfolding):
        return cast(StateT, events.state)
    for event in events:
        state = rules.evolve(state, event)
    return state


def rank(
    sources: Sequence[Mapping[str, int]], tiebreak: Callable[[Seat], Any] = lambda seat: 0
) -> tuple[Standing, ...]:
    """Standings, best first, from each seat's points by source.

    The higher `tiebreak` wins a tie; seats that are still level share a rank.
    """
    keys = [(sum(points.values()), tiebreak(seat)) for seat, points in enumerate(sources)]
    standings = (
        Standing(seat, 1 + sum(other > key for other in keys), key[0], dict(sources[seat]))
        for seat, key in enumerate(keys)
    )
    return tuple(sorted(standings, key=lambda standing: standing.rank))
