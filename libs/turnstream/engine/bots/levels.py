"""A bot's choice at each level."""

from typing import Any, TypeVar, get_args

from msgspec import Struct

from turnstream.contracts.tables import BotLevel
from turnstream.engine.bots.effort import IMAGINED_MOVES, default_effort
from turnstream.engine.bots.search import race
from turnstream.engine.rng import QuickRng
from turnstream.engine.ruleset import Ruleset, Seat

LEVELS: tuple[BotLevel, ...] = get_args(BotLevel)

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

    def imagine() -> Any:
        return rules.sample(view, seat, options, rng)

    world = imagine()
    legal = rules.legal(world, seat)
    if not legal:
        raise ValueError(f"seat {seat} is not to move")
    if level == "random" or len(legal) == 1:
        return rng.choice(legal)
    ranked = type(rules).candidates is not Ruleset.candidates
    # The order of `legal` means nothing, and must not decide ties or who gets to race.
    moves = (rules.candidates(world, seat) or legal) if ranked else rng.shuffled(legal)
    effort = rules.efforts.get(level) or default_effort(
        rules, seats, world, seat, IMAGINED_MOVES[level], rng
    )
    best: MoveT = race(rules, seats, seat, imagine, moves, ranked, effort, rng)
    return best
