"""An OpenSpiel game as a ruleset. A subclass words its moves and events, and draws its board."""

from abc import abstractmethod
from bisect import bisect
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import pyspiel
from msgspec import Meta, Struct
from msgspec.structs import replace

from turnstream.engine import (
    Effort,
    Refusal,
    Rng,
    Ruleset,
    Seat,
    Standing,
    Unfolding,
    once_per_state,
    rank,
)
from turnstream.engine.layout import Undrawn
from turnstream.rulesets.spiel import load, search
from turnstream.rulesets.spiel.catalog import Entry
from turnstream.rulesets.spiel.search import Native

MoveT = TypeVar("MoveT", bound=Struct)

ASSETS = Path(__file__).with_name("assets")
_NORMAL_SHARE = 10
"""The normal bot makes one simulation for this many of the strong bot's."""
_EASY_SHARE = 4
"""The easy bot makes one for this many of the normal bot's."""
_FEWEST_SIMULATIONS = 60


class Position(Struct, frozen=True, omit_defaults=True, dict=True):
    """All that is needed to make OpenSpiel's state, which is kept beside the fields once made."""

    seats: Annotated[int, Meta(ge=2, le=6)]
    actions: str = ""
    """OpenSpiel's actions so far, chance's among them, each followed by a space."""
    size: Literal[9, 13, 19] | None = None
    """The size of a Go board."""
    begun: tuple[int, int] | None = None
    """The first of the two steps that make one action in backgammon."""


class Seen(Struct, frozen=True):
    """What every game's view begins with."""

    position: Annotated[Position, Undrawn()]


class Ended(Struct, frozen=True, tag=True):
    how: str
    winners: tuple[Seat, ...]


@cache
def _game(name: str, **parameters: int) -> Any:
    return pyspiel.load_game(name, parameters)


def _apply(native: Native, action: int) -> None:
    # OpenSpiel trusts its caller, and a log's action may have been forged.
    if action not in native.legal_actions():
        raise ValueError(f"OpenSpiel does not allow the action {action} here")
    native.apply_action(action)


class Spiel(Ruleset[Any, Position, MoveT, Any, Any]):
    """Each event that has an `action` applies it."""

    min_seats = 2

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        normal = max(_FEWEST_SIMULATIONS, entry.simulations // _NORMAL_SHARE)
        budgets = {"easy": normal // _EASY_SHARE, "normal": normal, "strong": entry.simulations}
        efforts = {level: Effort(simulations) for level, simulations in budgets.items()}
        vars(self).update(id=entry.id, name=entry.name, max_seats=entry.max_seats, efforts=efforts)
        self._choices = once_per_state(self.choices)

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self.id,)

    @property
    def folder(self) -> Path:
        return ASSETS / self.entry.short_name

    # What a subclass says.

    @abstractmethod
    def choices(self, state: Position) -> Mapping[MoveT, Sequence[int]]:
        """The legal moves, each with the actions that it is or begins."""

    @abstractmethod
    def moved(self, state: Position, seat: Seat, move: MoveT, action: int) -> Struct:
        """The event of a move."""

    def drawn(self, state: Position, action: int) -> Struct:
        """The event of an action of chance."""
        raise NotImplementedError

    def forced(self, state: Position) -> Struct | None:
        """The event of a pass that the seat to move need not be asked for."""
        return None

    def ending(self, native: Native) -> str:
        """Why the game is over."""
        return "won" if self.winners(native) else "drawn"

    # OpenSpiel's side.

    def native(self, state: Position) -> Native:
        """OpenSpiel's state. Do not change it."""
        kept = vars(state)
        if "native" not in kept:
            parameters = dict(self.entry.parameters)
            if self.max_seats > 2:
                parameters["players"] = state.seats
            if state.size:
                parameters["board_size"] = state.size
            native = _game(self.entry.short_name, **parameters).new_initial_state()
            for action in state.actions.split():
                _apply(native, int(action))
            kept["native"] = native
        return kept["native"]

    def mover(self, native: Native) -> Seat:
        return int(native.current_player()) ^ self.entry.swapped

    def winners(self, native: Native) -> tuple[Seat, ...]:
        """The seats with the best return, unless all have it. Returns may be fractions."""
        return self._best(native.returns())

    def _best(self, returns: Sequence[float]) -> tuple[Seat, ...]:
        best = (player for player, one in enumerate(returns) if one == max(returns) > min(returns))
        return tuple(player ^ self.entry.swapped for player in best)

    # The rules.

    def initial(self, seats: int, options: Any) -> Position:
        return Position(seats)

    def setup(self, seats: int, options: Any, rng: Rng) -> Sequence[Any]:
        return self._go_on(Unfolding(self.initial(seats, options), self.evolve), rng)

    def to_move(self, state: Position, seats: int) -> tuple[Seat, ...]:
        native = self.native(state)
        return (self.mover(native),) if native.current_player() >= 0 else ()

    def legal(self, state: Position, seat: Seat) -> Sequence[MoveT]:
        return list(self._choices(state)) if seat in self.to_move(state, state.seats) else []

    def decide(self, state: Position, seat: Seat, move: MoveT, rng: Rng) -> Sequence[Any] | Refusal:
        if (actions := self._choices(state).get(move)) is None:
            return Refusal("legal", "the rules do not allow that move now")
        events: Unfolding[Position, Any] = Unfolding(state, self.evolve)
        events.emit(self.moved(state, seat, move, actions[0]))
        return self._go_on(events, rng)

    def _go_on(self, events: Unfolding[Position, Any], rng: Rng) -> Sequence[Any]:
        """Adds all that happens before a seat has a choice."""
        while not (native := self.native(events.state)).is_terminal():
            if native.is_chance_node():
                events.emit(self.drawn(events.state, _draw(native, rng)))
            elif event := self.forced(events.state):
                events.emit(event)
            else:
                return events
        events.emit(Ended(self.ending(native), self.winners(native)))
        return events

    def evolve(self, state: Position, event: Any) -> Position:
        if (action := getattr(event, "action", None)) is None:
            return state
        native = self.native(state).clone()
        _apply(native, action)
        after = replace(state, actions=f"{state.actions}{action} ", begun=None)
        vars(after)["native"] = native
        return after

    def result(self, state: Position) -> Sequence[Standing] | None:
        native = self.native(state)
        return self.standings(native) if native.is_terminal() else None

    def standings(self, native: Native) -> Sequence[Standing]:
        winners = self.winners(native)
        return rank([{"win": int(seat in winners)} for seat in range(native.num_players())])

    def sample(self, view: Seen, seat: Seat | None, options: Any, rng: Rng) -> Position:
        return view.position

    # The bots.

    def bot_move(self, state: Position, seat: Seat, level: str, rng: Rng) -> MoveT | None:
        if level not in self.efforts:
            return None
        moves = {one: move for move, actions in self._choices(state).items() for one in actions}
        return moves[self.think(state, list(moves), self.efforts[level].playouts, rng)]

    def think(self, state: Position, actions: list[int], simulations: int, rng: Rng) -> int:
        return search.best_action(self.native(state), actions, simulations, rng)

    def win_chances(self, state: Position, rng: Rng) -> Sequence[float]:
        seats = range(state.seats)
        winners = self._best(search.roll_out(self.native(state), rng)) or seats
        return [(seat in winners) / len(winners) for seat in seats]


def _draw(native: Native, rng: Rng) -> int:
    """One of chance's actions, by its probability. It uses one draw."""
    actions, weights = zip(*native.chance_outcomes(), strict=True)
    bounds = list(accumulate(weights))
    point = rng.below(2**53) / 2**53 * bounds[-1]
    return int(actions[bisect(bounds, point, hi=len(bounds) - 1)])
