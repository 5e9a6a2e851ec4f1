"""Imagined games: from a sampled state to the end, or to an estimate of it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from turnstream.contracts.results import Standing, winners
from turnstream.engine.game import BrokenRules
from turnstream.engine.rng import Rng
from turnstream.engine.ruleset import AnyRuleset, Refusal, Seat, advance, defines

LONGEST = 5_000
"""Moves after which a play-out stops in any case, since careless play may go round in circles."""

_STEERING = ("to_move", "playout_move", "blanks")
_NOBODY_TO_MOVE = "the game is not over, but no seat is to move"


class PlayoutEnd(NamedTuple):
    """Where a play-out stopped."""

    scores: Sequence[float]
    """Each seat's final or estimated score, or 0 in an unfinished game that has no estimate."""
    shares: Sequence[float] | None
    """Each seat's share of the win, if the game is over. It is empty in a game of score alone."""
    moves: int

    @property
    def is_judged(self) -> bool:
        """Whether the scores say anything."""
        return self.shares is not None or any(self.scores)


def step(rules: AnyRuleset, state: Any, seat: Seat, move: Any, chance: Rng) -> Any:
    """The state after a move that the ruleset itself proposed."""
    return advance(rules, state, events_after(rules, state, seat, move, chance))


def events_after(
    rules: AnyRuleset, state: Any, seat: Seat, move: Any, chance: Rng
) -> Sequence[Any]:
    events = rules.decide(state, seat, move, chance)
    if isinstance(events, Refusal):
        raise BrokenRules(
            f"{rules.id} proposed {move!r}, then refused it under {events.rule}: {events.reason}"
        )
    return events


def next_seat(rules: AnyRuleset, state: Any, seats: int) -> Seat:
    """The first of the seats to move, in a game that is not over."""
    for seat in rules.to_move(state, seats):
        return seat
    raise BrokenRules(_NOBODY_TO_MOVE)


def _any_move(rules: AnyRuleset, state: Any, seats: int, whim: Rng) -> tuple[Seat, Any]:
    """What the default `to_move` and `playout_move` come to, without listing the moves twice."""
    for seat in range(seats):
        if legal := rules.legal(state, seat):
            return seat, legal[whim.below(len(legal))]
    raise BrokenRules(_NOBODY_TO_MOVE)


def win_shares(standings: Sequence[Standing]) -> list[float]:
    """Each seat's share of the win, which is split evenly among the winners."""
    won = winners(standings)
    return [(seat in won) / max(1, len(won)) for seat in range(len(standings))]


def is_for_score_alone(standings: Sequence[Standing]) -> bool:
    """Whether these are the standings of a solo game that is neither won nor lost."""
    return len(standings) == 1 and standings[0].won is None


def play_out(
    rules: AnyRuleset,
    seats: int,
    state: Any,
    depth: int | None,
    chance: Rng,
    whim: Rng,
    policy: Callable[[Any, Seat, Rng], Any] | None = None,
    evaluate: Callable[[Any], Sequence[float] | None] | None = None,
) -> PlayoutEnd:
    """Plays on and judges the end, by default with the game's own `playout_move` and `evaluate`.

    The game draws from `chance` and the policy from `whim`. They are separate so that play-outs
    with the same seeds still get the same luck after their moves have diverged.
    """
    limit = LONGEST if depth is None else depth
    is_plain = not policy and not any(defines(rules, hook) for hook in _STEERING)
    policy = policy or rules.playout_move
    moves = 0
    while (standings := rules.result(state)) is None:
        if moves >= limit:
            return PlayoutEnd((evaluate or rules.evaluate)(state) or [0.0] * seats, None, moves)
        if is_plain:
            seat, move = _any_move(rules, state, seats, whim)
        else:
            seat = next_seat(rules, state, seats)
            move = policy(state, seat, whim)
        state = step(rules, state, seat, move, chance)
        moves += 1
    scores = [one.score for one in sorted(standings, key=lambda one: one.seat)]
    return PlayoutEnd(scores, () if is_for_score_alone(standings) else win_shares(standings), moves)
