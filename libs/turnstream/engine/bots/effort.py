"""How long a bot thinks in a game that does not set its own `efforts`."""

from typing import Any

from msgspec.structs import replace

from turnstream.engine.bots.playout import PlayoutEnd, play_out
from turnstream.engine.rng import Rng
from turnstream.engine.ruleset import AnyRuleset, Effort, Seat, defines

IMAGINED_MOVES = {"normal": 3_000, "strong": 60_000}
"""How many moves a bot may simulate per decision. A small game runs about 60,000 a second."""

LISTED_PER_MOVE = 20
"""Listing this many legal moves costs about as much as making one."""

SET_UP_COST = 5
"""What starting and scoring a play-out costs, in moves."""

PROGRAM_COST = 5
"""A move of a game that is a separate program costs about this many of a small game's."""

CLOSE_CALL = 3
"""With nothing hidden, a tree mostly settles early, so a close call may have this many budgets."""

FEWEST_PLAYOUTS = 8
TREE_PLAYOUTS_PER_MOVE = 20

EASY_OVERLOOKS = 20


def effort_at(
    level: str, rules: AnyRuleset, seats: int, state: Any, seat: Seat, rng: Rng
) -> Effort:
    if effort := rules.efforts.get(level):
        return effort
    if level == "easy":
        return replace(
            effort_at("normal", rules, seats, state, seat, rng), overlooks=EASY_OVERLOOKS
        )
    imagined = imagined_moves_of(rules, level)
    effort = default_effort(rules, seats, state, seat, imagined, rng)
    if level == "normal":
        return effort
    # One trial says little about the length of play-outs, so a long search counts its moves.
    listed = len(rules.legal(state, seat))
    effort = Effort(2 * effort.playouts, effort.depth, moves := _affordable(imagined, listed))
    if rules.untrusted or defines(rules, "sample") or not grows_a_tree(rules, effort, listed):
        return effort
    return Effort(CLOSE_CALL * effort.playouts, effort.depth, CLOSE_CALL * moves)


def grows_a_tree(rules: AnyRuleset, effort: Effort, candidates: int) -> bool:
    """A tree needs many play-outs for each move, and adds little to a policy's own replies."""
    has_policy = effort.policy or effort.own_policy or defines(rules, "playout_move")
    return effort.playouts >= TREE_PLAYOUTS_PER_MOVE * candidates and not has_policy


def cost_of(ending: PlayoutEnd, effort: Effort) -> float:
    """A play-out's part of the budget, in play-outs. A long one may count as several."""
    return (
        max(1, (ending.moves + SET_UP_COST) * effort.playouts / effort.moves) if effort.moves else 1
    )


def default_effort(
    rules: AnyRuleset, seats: int, state: Any, seat: Seat, imagined_moves: int, rng: Rng
) -> Effort:
    """Divides a budget of moves into play-outs, using a trial play-out to judge their length."""
    budget = _affordable(imagined_moves, len(rules.legal(state, seat)))
    estimated = rules.evaluate(state) is not None
    depth = 4 * seats if estimated else budget // FEWEST_PLAYOUTS
    trial = play_out(rules, seats, state, depth, rng, rng)
    if trial.shares is None and not estimated:
        # The end is out of reach and nothing else can be judged: look only for a sudden win.
        return Effort(budget // (seats + SET_UP_COST), depth=seats)
    # One trial may end early by luck, so no play-out may run much longer than it did.
    depth = min(depth, 4 * (trial.moves + SET_UP_COST))
    return Effort(budget // (trial.moves + SET_UP_COST), depth)


def strong_budget(rules: AnyRuleset, seats: int, dealt: Any, game_length: int) -> int:
    """About how many moves the strong bot imagines for one decision in such a game."""
    if effort := rules.efforts.get("strong"):
        depth = game_length // 2 if effort.depth is None else min(effort.depth, game_length // 2)
        moves = effort.playouts * (depth + SET_UP_COST)
        return min(moves, effort.moves or moves)
    widest = max(len(rules.legal(dealt, seat)) for seat in range(seats))
    return _affordable(imagined_moves_of(rules, "strong"), widest)


def imagined_moves_of(rules: AnyRuleset, level: str) -> int:
    is_slow = rules.untrusted and level == "strong"
    return IMAGINED_MOVES[level] // (PROGRAM_COST if is_slow else 1)


def _affordable(moves: int, listed: int) -> int:
    return moves * LISTED_PER_MOVE // (LISTED_PER_MOVE + listed)
