"""Wins and losses that can be forced, near the end of a game."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, TypeAlias

from turnstream.contracts.results import Standing, winners
from turnstream.engine.bots.decision import Decision
from turnstream.engine.bots.playout import next_seat, play_out, step
from turnstream.engine.rng import QuickRng
from turnstream.engine.ruleset import Seat

Side: TypeAlias = tuple[Seat, ...]

WORLDS = 8
"""Where something is hidden, a move must win or lose in so many sampled worlds."""
NEAR_THE_END = 16
"""No proof is tried while a play-out still takes more moves than this."""


def sole_winner(decision: Decision, standings: Sequence[Standing]) -> Side | None:
    """The side that has won, unless the win is shared or nobody's."""
    won = tuple(winners(standings))
    is_one_side = won and won == decision.aim.kind.side_of(won[0], decision.seats)
    return won if is_one_side else None


class _Prover:
    """Tries every reply, as far as its budget of moves goes. Chance proves nothing."""

    def __init__(self, decision: Decision, worlds: Sequence[Any], depth: int, moves: int) -> None:
        self._decision, self._worlds, self._depth = decision, worlds, depth
        self._left, self._floor = moves, 0
        self._chance = QuickRng(0)
        self.gave_up = False

    def is_won_by(self, side: Side, move: Any) -> bool:
        """Whether the side can force a win after this move of the bot's, whatever the others do."""
        self._floor = self._left * 3 // 4  # The rest is kept for the questions to come.
        seat = self._decision.seat
        won = all(self._wins(side, world, seat, move, self._depth) for world in self._worlds)
        self.gave_up |= not won and self._left <= self._floor
        return won

    def _wins(self, side: Side, state: Any, seat: Seat, move: Any, depth: int) -> bool:
        rules, draws = self._decision.rules, self._chance.draws
        self._left -= 1
        state = step(rules, state, seat, move, self._chance)
        if self._chance.draws != draws:
            return False
        if (standings := rules.result(state)) is not None:
            return sole_winner(self._decision, standings) == side
        if not depth or self._left <= self._floor:
            return False
        seat = next_seat(rules, state, self._decision.seats)
        likely = rules.candidates(state, seat)
        outcomes = (
            self._left > self._floor and self._wins(side, state, seat, one, depth - 1)
            for one in chain(likely, _besides(likely, rules.legal(state, seat)))
        )
        return any(outcomes) if seat in side else not rules.blanks(state, seat) and all(outcomes)


def _besides(some: Sequence[Any], moves: Sequence[Any]) -> Iterator[Any]:
    return (move for move in moves if move not in some)


def narrowed(
    decision: Decision, moves: Sequence[Any], legal: Sequence[Any], budget: int
) -> Sequence[Any]:
    """The moves that force a win, if any does. Otherwise those that let no rival force one.

    Moves that are not among the candidates come in only where they change the outcome.
    """
    rules, seats, rng = decision.rules, decision.seats, decision.rng
    first, *others = (decision.imagine() for _ in range(WORLDS))
    worlds = [first, *(one for one in others if one != first)]
    # Far from the end, only a win at once or a loss to the next reply is looked for.
    is_near = play_out(rules, seats, first, NEAR_THE_END, rng, rng).shares
    depth, kind = 2 * NEAR_THE_END if is_near else 1, decision.aim.kind
    own, groups = kind.side_of(decision.seat, seats), (moves, list(_besides(moves, legal)))
    rivals = [side for side in kind.sides(seats) if side != own]

    prover = _Prover(decision, worlds, depth, budget // 2)
    for some in groups:
        if winning := [move for move in some if prover.is_won_by(own, move)]:
            return winning
    prover = _Prover(decision, worlds, depth, budget // 2)
    for some in groups:
        safe = [move for move in some if not any(prover.is_won_by(side, move) for side in rivals)]
        # An unlikely move may look safe only because the budget ran out before its turn.
        if safe and (some is moves or not prover.gave_up):
            return safe
        prover.gave_up = False
    return moves
