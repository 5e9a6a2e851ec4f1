"""A bot's choice at each level."""

from typing import Any, TypeVar, get_args

from msgspec import Struct

from turnstream.contracts.tables import BotLevel
from turnstream.engine.bots.decision import Decision, defines
from turnstream.engine.bots.effort import IMAGINED_MOVES, default_effort
from turnstream.engine.bots.race import race
from turnstream.engine.bots.tree import grow
from turnstream.engine.rng import QuickRng
from turnstream.engine.ruleset import Ruleset, Seat

LEVELS: tuple[BotLevel, ...] = get_args(BotLevel)

TREE_PLAYOUTS_PER_MOVE = 20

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
    legal = rules.legal(world, seat)
    if not legal:
        raise ValueError(f"seat {seat} is not to move")
    if level == "random" or len(legal) == 1:
        return rng.choice(legal)
    if (own := rules.bot_move(world, seat, level, rng)) is not None:
        return own
    moves = decision.candidates(world, seat)
    effort = rules.efforts.get(level) or default_effort(
        rules, seats, world, seat, IMAGINED_MOVES[level], rng
    )
    # A tree search is better only if it has many play-outs for each move, and the game has no
    # `playout_move` of its own that already plays sensible replies.
    enough_playouts = effort.playouts >= TREE_PLAYOUTS_PER_MOVE * len(moves)
    search = grow if enough_playouts and not defines(rules, "playout_move") else race
    best: MoveT = search(decision, moves, effort)
    return best
