"""Backgammon. One of OpenSpiel's actions is up to two steps, which a player makes one at a time.

Steps count points as their mover does: from the bar, 25, down to 0, which is off the board.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from turnstream.engine import NoOptions, Rng, Ruleset, Seat
from turnstream.engine.layout import Dice, PerSeat, Track
from turnstream.rulesets.spiel import search
from turnstream.rulesets.spiel.adapter import Ended, Position, Seen, Spiel
from turnstream.rulesets.spiel.search import Native

BAR, OFF, CHECKERS = 25, 0, 15
_NATIVE_BAR = 100
_POINTS = range(1, BAR)


class Step(Struct, frozen=True, tag=True):
    origin: int | Literal["bar"]
    """An index of the view's `points`."""
    target: int | Literal["off"]
    notation: str


class Rolled(Struct, frozen=True, tag=True):
    seat: Seat
    high: int
    low: int
    action: int


class Stepped(Struct, frozen=True, tag=True):
    seat: Seat
    start: int
    end: int
    hit: bool
    action: int | None
    """It is None while the action's second step is still to come."""


class Blocked(Struct, frozen=True, tag=True):
    seat: Seat
    action: int


Event: TypeAlias = Rolled | Stepped | Blocked | Ended

_BOARD = Track(
    style="points",
    space=("Step.origin", "Step.target"),
    bar="bar",
    tray="off",
    sides=("white", "black"),
    turned=(1,),
)


class View(Seen, frozen=True):
    points: Annotated[tuple[tuple[Seat, ...], ...], _BOARD]
    bar: tuple[int, ...]
    off: tuple[int, ...]
    dice: Annotated[tuple[int, ...], Dice(used="used")]
    used: tuple[int, ...]
    pips: Annotated[tuple[int, ...], PerSeat()]


def _native_point(seat: Seat, point: int) -> int:
    return _NATIVE_BAR if point == BAR else (24 - point, point - 1)[seat]


def _steps(native: Native, action: int) -> list[tuple[int, int]]:
    seat, steps = native.current_player(), []
    for one in native.spiel_move_to_checker_moves(seat, action):
        if one.pos >= 0:
            start = BAR if one.pos == _NATIVE_BAR else (24 - one.pos, one.pos + 1)[seat]
            steps.append((start, max(OFF, start - one.num)))
    return steps


def _step(seat: Seat, start: int, end: int) -> Step:
    origin: int | Literal["bar"] = "bar" if start == BAR else (start - 1, 24 - start)[seat]
    target: int | Literal["off"] = "off" if end == OFF else (end - 1, 24 - end)[seat]
    return Step(origin, target, f"{origin if start == BAR else start}/{end or target}")


def _checkers(native: Native, begun: tuple[int, int] | None) -> list[list[int]]:
    """How many checkers each seat has on each of its own points, from 0 to 25."""
    counts = [[native.board(s, _native_point(s, p)) for p in (*_POINTS, BAR)] for s in (0, 1)]
    counts = [[CHECKERS - sum(own), *own] for own in counts]
    if begun:
        start, end = begun
        own, rival = counts[native.current_player()], counts[1 - native.current_player()]
        own[start] -= 1
        own[end] += 1
        if end != OFF and rival[BAR - end]:
            rival[BAR - end] -= 1
            rival[BAR] += 1
    return counts


def _roll(native: Native) -> list[int]:
    """The dice, the higher first."""
    return sorted(map(int, re.findall(r"Dice: (\d*)", str(native))[0]), reverse=True)


def _dice(native: Native, begun: tuple[int, int] | None) -> tuple[list[int], list[int]]:
    """The dice, of which a double gives four, and the indexes of those that are used."""
    dice = _roll(native)
    if len(set(dice)) == 1:
        return dice * 2, [*range(2 * ("Extra turn: 1" in str(native)) + bool(begun))]
    return dice, [int(dice[1] >= begun[0] - begun[1])] if begun else []


class Backgammon(Spiel[Step], Ruleset[NoOptions, Position, Step, Event, View]):
    def choices(self, state: Position) -> Mapping[Step, Sequence[int]]:
        native, found = self.native(state), defaultdict(list)
        for action in native.legal_actions():
            first, *rest = _steps(native, action)
            if not state.begun:
                found[first].append(action)
            elif first == state.begun and rest:
                found[rest[0]].append(action)
        return {_step(self.mover(native), *step): actions for step, actions in found.items()}

    def moved(self, state: Position, seat: Seat, move: Step, action: int) -> Stepped:
        native = self.native(state)
        (start, end), *rest = _steps(native, action)[bool(state.begun) :]
        hit = end != OFF and _checkers(native, state.begun)[1 - seat][BAR - end] == 1
        return Stepped(seat, start, end, hit, None if rest else action)

    def drawn(self, state: Position, action: int) -> Rolled:
        after = self.native(state).child(action)
        high, low = _roll(after)
        return Rolled(self.mover(after), high, low, action)

    def forced(self, state: Position) -> Blocked | None:
        native = self.native(state)
        action = native.legal_actions()[0]
        return None if _steps(native, action) else Blocked(self.mover(native), action)

    def evolve(self, state: Position, event: Any) -> Position:
        if isinstance(event, Stepped) and event.action is None:
            after = replace(state, begun=(event.start, event.end))
            vars(after).update(vars(state))
            return after
        return super().evolve(state, event)

    def view(self, state: Position, seat: Seat | None) -> View:
        native = self.native(state)
        white, black = both = _checkers(native, state.begun)
        dice, used = _dice(native, state.begun)
        return View(
            position=state,
            points=tuple((0,) * white[point] + (1,) * black[BAR - point] for point in _POINTS),
            bar=(white[BAR], black[BAR]),
            off=(white[OFF], black[OFF]),
            dice=tuple(dice),
            used=tuple(used),
            pips=tuple(sum(point * count for point, count in enumerate(own)) for own in both),
        )

    def think(self, state: Position, actions: list[int], simulations: int, rng: Rng) -> int:
        if not state.begun:
            return super().think(state, actions, simulations, rng)
        # The tree search would spend its budget on first steps that are no longer open.
        native = self.native(state)
        seat, each = self.mover(native), max(1, simulations // 2 // len(actions))

        def wins(action: int) -> float:
            after = native.child(action)
            return sum(search.roll_out(after, rng)[seat] for _ in range(each))

        return max(actions, key=wins)
