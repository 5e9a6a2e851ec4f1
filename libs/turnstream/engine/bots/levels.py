"""A bot's choice at each level."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, TypeVar, get_args

from msgspec import Struct

from turnstream.contracts.tables import BotLevel
from turnstream.engine.bots.aim import Aim
from turnstream.engine.bots.decision import Decision, defines
from turnstream.engine.bots.effort import default_effort, imagined_moves_of
from turnstream.engine.bots.playout import play_out
from turnstream.engine.bots.race import race
from turnstream.engine.bots.tree import grow
from turnstream.engine.game import BrokenRules
from turnstream.engine.kinds import kind_of
from turnstream.engine.rng import QuickRng
from turnstream.engine.ruleset import Effort, Ruleset, Seat, some_moves

LEVELS: tuple[BotLevel, ...] = get_args(BotLevel)

TREE_PLAYOUTS_PER_MOVE = 20
PLAYOUTS_FOR_PAR = 4

MoveT = TypeVar("MoveT", bound=Struct)


def choose(
    rules: Ruleset[Any, Any, MoveT, Any, Any],
    seats: int,
    options: Any,
    view: Any,
    seat: Seat,
    level: BotLevel,
    seed: bytes | str | int,
) -> MoveT:
    """A move for a seat that is to move, from that seat's view alone.

    The same arguments give the same move. `seed` must not be derived from the game's secret.
    """
    rng = QuickRng(seed)
    decision = Decision(rules, seats, options, view, seat, rng)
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
    effort = rules.efforts.get(level) or default_effort(
        rules, seats, world, seat, imagined_moves_of(rules, level), rng
    )
    # A tree search is better only if it has many play-outs for each move, and the game has no
    # `playout_move` of its own that already plays sensible replies.
    enough_playouts = effort.playouts >= TREE_PLAYOUTS_PER_MOVE * len(moves)
    search = grow if enough_playouts and not defines(rules, "playout_move") else race
    best: MoveT = search(decision._replace(aim=_aim(decision, effort)), moves, effort)
    return best


def _aim(decision: Decision, effort: Effort) -> Aim:
    rules, seats, rng = decision.rules, decision.seats, decision.rng
    kind = kind_of(rules, seats, decision.options)
    if len(kind.sides(seats)) > 1:
        return Aim(kind)
    worlds = (decision.imagine() for _ in range(PLAYOUTS_FOR_PAR))
    endings = (play_out(rules, seats, world, effort.depth, rng, rng) for world in worlds)
    return Aim(kind, fmean([one.scores[decision.seat] for one in endings if one.is_judged] or [0]))
