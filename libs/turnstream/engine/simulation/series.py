"""A series of simulated games, and the playing of one of them."""

from collections import Counter
from collections.abc import Sequence
from time import process_time
from typing import Any

from msgspec import Struct

from turnstream.contracts.results import Standing
from turnstream.contracts.tables import BotLevel
from turnstream.engine import evidence
from turnstream.engine.bots.playout import next_seat
from turnstream.engine.bots.seated import Bots
from turnstream.engine.export import to_jsonl
from turnstream.engine.game import BrokenRules
from turnstream.engine.offline import OfflineGame, secret_for
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import AnyRuleset, Seat, advance

LONGEST_GAME = 100_000
"""Moves after which a game is taken to be endless."""


class Series(Struct, frozen=True):
    """A series of games. Together with a game's number, it determines every card and move."""

    rules: AnyRuleset
    options: Any
    bots: tuple[BotLevel, ...]
    games: int
    seed: int = 0
    rotate: bool = False
    logged: bool = False
    memory: bool = True
    """Whether the bots recall what they have seen."""

    def name(self, number: int) -> str:
        return f"{self.rules.id}-{self.seed}-{number:05}"

    def seating(self, number: int) -> tuple[BotLevel, ...]:
        shift = number % len(self.bots) if self.rotate else 0
        return self.bots[-shift:] + self.bots[:-shift]


class Part(Struct):
    """What one seat did in one game."""

    level: BotLevel
    kinds: dict[str, int]
    """Its moves, counted by type."""
    decisions: int
    """Its moves that were not forced."""
    cpu_seconds: float
    """The CPU time that its bot spent on those decisions."""


class Played(Struct):
    name: str
    moves: int
    standings: Sequence[Standing]
    order: list[Seat]
    """The seats in the order of their first moves."""
    parts: list[Part]
    log: bytes | None


def play(plan: Series, number: int) -> Played:
    """Plays a game of the series. It is the same game whether or not it is logged."""
    name = plan.name(number)
    try:
        return _play(plan, name, plan.seating(number))
    except BrokenRules as error:
        raise BrokenRules(f"in game {name}: {error}") from error


def _play(series: Series, name: str, levels: tuple[BotLevel, ...]) -> Played:
    rules, options, seats = series.rules, series.options, len(levels)
    # The bots' generator shares nothing with the game's, so it cannot foretell a card.
    bot_rng = QuickRng(f"bots of {name}")
    logged = OfflineGame(rules, options, levels, name) if series.logged else None
    chance = Rng(evidence.seed(secret_for(name), ()))
    dealt = rules.setup(seats, options, chance)
    state = advance(rules, rules.initial(seats, options), dealt)
    bots = Bots(rules, seats, options, dealt, series.memory)
    parts = [Part(level, {}, 0, 0.0) for level in levels]
    made: list[tuple[Seat, Any]] = []

    while (standings := rules.result(state)) is None:
        if len(made) == LONGEST_GAME:
            raise BrokenRules(f"the game is not over after {LONGEST_GAME:,} moves")
        seat = next_seat(rules, state, seats)
        legal, part = rules.legal(state, seat), parts[seat]
        is_listed = not rules.blanks(state, seat)
        if is_listed and not legal:
            raise BrokenRules(f"seat {seat} is to move, but has no legal move")
        if is_listed and len(legal) == 1:
            move = legal[0]
        elif is_listed and part.level == "random":
            part.decisions += 1
            move = bot_rng.choice(legal)
        else:
            part.decisions += 1
            began = process_time()
            move = bots.choose(state, seat, part.level, bot_rng.below(2**52))
            part.cpu_seconds += process_time() - began
        made.append((seat, type(move)))
        if logged:
            logged.play(seat, move)
        state = bots.step(state, seat, move, chance)

    counts = Counter(made)
    for (seat, kind), count in counts.items():
        parts[seat].kinds[kind.__struct_config__.tag] = count
    order = list(dict.fromkeys([*(seat for seat, _ in counts), *range(seats)]))
    log = to_jsonl(logged.log) if logged else None
    return Played(name, len(made), standings, order, parts, log)
