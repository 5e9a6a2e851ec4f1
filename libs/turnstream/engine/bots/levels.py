"""A bot's choice at each level."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, TypeVar, get_args

from msgspec import Struct

from turnstream.contracts.tables import BotLevel
from turnstream.engine.bots.aim import Aim
from turnstream.engine.bots.decision import Decision
from turnstream.engine.bots.effort import effort_at, grows_a_tree
from turnstream.engine.bots.notebook import Notebook
from turnstream.engine.bots.playout import play_out
from turnstream.engine.bots.proof import narrowed
from turnstream.engine.bots.race import race
from turnstream.engine.bots.tree import grow
from turnstream.engine.game import BrokenRules
from turnstream.engine.kinds import kind_of
from turnstream.engine.rng import QuickRng
from turnstream.engine.ruleset import Effort, Ruleset, Seat, some_moves

LEVELS: tuple[BotLevel, ...] = get_args(BotLevel)

PLAYOUTS_FOR_PAR = 4
PROOF_SHARE = 4
"""Beside its search, `strong` may spend a part this large of its budget on proofs."""

MoveT = TypeVar("MoveT", bound=Struct)


def choose(
    rules: Ruleset[Any, Any, MoveT, Any, Any],
    seats: int,
    options: Any,
    view: Any,
    seat: Seat,
    level: BotLevel,
    seed: bytes | str | int,
    seen: Sequence[Any] = (),
    notebook: Notebook | None = None,
) -> MoveT:
    """A move for a seat that is to move, from that seat's view and the events that it has seen.

    The same arguments give the same move. `seed` must not be derived from the game's secret.
    """
    rng = QuickRng(seed)
    recalled = rules.recall(view, seat, options, seen) if seen else None
    decision = Decision(rules, seats, options, view, seat, rng, recalled=recalled)
    world = decision.imagine()
    legal: Sequence[MoveT] = some_moves(rules, world, seat, rng)
    if not legal and rules.blanks(world, seat):
        raise BrokenRules(f"seat {seat} has only blanks to fill in, and `propose` gives no move")
    if not legal:
        raise ValueError(f"seat {seat} is not to move")
    if level == "random" or len(legal) == 1:
        return rng.choice(legal)
    if (own := rules.bot_move(world, seat, level, rng)) is not None:
        return own
    moves = decision.candidates(world, seat)
    effort = effort_at(level, rules, seats, world, seat, rng)
    if effort.candidates:
        moves = effort.candidates(world, seat)
    decision = decision._replace(aim=_aim(decision, effort))
    if effort.overlooks:
        moves = [move for move in moves if rng.below(100) >= effort.overlooks] or moves
    search = grow if grows_a_tree(rules, effort, len(moves)) else race
    if level == "strong":
        decision = decision._replace(notebook=notebook)
        moves = narrowed(decision, moves, legal, (effort.moves or effort.playouts) // PROOF_SHARE)
    best: MoveT = search(decision, moves, effort)
    return best


def _aim(decision: Decision, effort: Effort) -> Aim:
    rules, seats, rng = decision.rules, decision.seats, decision.rng
    kind = kind_of(rules, seats, decision.options)
    if len(kind.sides(seats)) > 1:
        return Aim(kind)
    worlds = (decision.imagine() for _ in range(PLAYOUTS_FOR_PAR))
    endings = (
        play_out(rules, seats, one, effort.depth, rng, rng, None, effort.evaluate) for one in worlds
    )
    return Aim(kind, fmean([one.scores[decision.seat] for one in endings if one.is_judged] or [0]))
