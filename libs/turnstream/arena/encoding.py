"""Moves as numbers and views as vectors, for a game of which nothing is known beforehand.

A fixed sample of random games, the survey, decides which actions and features there are. A move
that the survey never met takes a spare action, and an unknown feature is hashed to a column.
"""

import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, islice
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from turnstream.engine.bots.playout import next_seat, step
from turnstream.engine.rng import QuickRng
from turnstream.engine.ruleset import AnyRuleset, Seat, advance, some_moves
from turnstream.engine.shapes import from_plain, shapes, to_plain

# Changing one of these renumbers actions or features, and so spoils every trained policy.
SURVEY_POSITIONS = 12_000
SURVEY_VIEW_ONE_IN = 8
SPARE_PER_WIDEST = 4
HASHED_FEATURES = 256

LARGEST = 1e9
"""Numbers in an observation are clipped to plus or minus this."""

_key = msgspec.json.Encoder(order="deterministic").encode


class Encoding:
    """Numbers the moves and features of one game version, seat count, options and card set."""

    def __init__(self, rules: AnyRuleset, seats: int, options: Any) -> None:
        moves: dict[bytes, Any] = {}
        names = {f"observer={seat}" for seat in range(seats)}
        widest, rng = 1, QuickRng("views")
        for state, legal, offered in islice(_random_play(rules, seats, options), SURVEY_POSITIONS):
            moves.update(zip(map(_key, legal), legal, strict=True))
            widest = max(widest, offered)
            if not rng.below(SURVEY_VIEW_ONE_IN):
                view = rules.view(state, rng.below(seats))
                names.update(name for name, _ in _leaves(to_plain(view), "view"))
        keys = sorted(moves, key=lambda key: _by_value(msgspec.json.decode(key)))
        self.moves: tuple[Any, ...] = tuple(moves[key] for key in keys)
        """The move that each action stands for. The spare actions are numbered after these."""
        self.features: tuple[str, ...] = tuple(sorted(names))
        """The name of each number in an observation. The hashed features come after these."""
        self.action_count = len(keys) + SPARE_PER_WIDEST * widest
        self.feature_count = len(names) + HASHED_FEATURES
        self._actions = {key: action for action, key in enumerate(keys)}
        self._columns = {name: column for column, name in enumerate(self.features)}

    def actions(self, legal: Sequence[Any]) -> dict[int, Any]:
        """Numbers the legal moves. Those that the survey never met take the spare actions."""
        spares = count(len(self.moves))
        numbered = {}
        for move in legal:
            action = self._actions.get(_key(move))
            numbered[next(spares) if action is None else action] = move
        if next(spares) > self.action_count:
            raise OverflowError(f"{len(legal)} legal moves do not fit in the spare actions")
        return numbered

    def vector(self, view: Any, seat: Seat) -> NDArray[np.float32]:
        vector = np.zeros(self.feature_count, np.float32)
        vector[self._columns[f"observer={seat}"]] = 1
        for name, value in _leaves(to_plain(view), "view"):
            column = self._columns.get(name)
            if column is None:
                column = len(self.features) + zlib.crc32(name.encode()) % HASHED_FEATURES
            vector[column] += value
        return vector.clip(-LARGEST, LARGEST)


def encoding_for(rules: AnyRuleset, seats: int, options: Any) -> Encoding:
    """Returns an encoding that environments share, since a survey takes about a second."""
    return _surveyed(rules, seats, _key(options))


@lru_cache(maxsize=32)
def _surveyed(rules: AnyRuleset, seats: int, options: bytes) -> Encoding:
    return Encoding(rules, seats, from_plain(msgspec.json.decode(options), shapes(rules).options))


def _random_play(rules: AnyRuleset, seats: int, options: Any) -> Iterator[tuple[Any, Any, int]]:
    """Positions with their listed moves and their number of choices, game after game."""
    rng = QuickRng("survey")
    while True:
        state = advance(rules, rules.initial(seats, options), rules.setup(seats, options, rng))
        while rules.result(state) is None:
            seat = next_seat(rules, state, seats)
            moves = some_moves(rules, state, seat, rng)
            listed = rules.legal(state, seat) if rules.blanks(state, seat) else moves
            yield state, listed, len(moves)
            state = step(rules, state, seat, rng.choice(moves), rng)
        yield state, (), 0


def _leaves(plain: Any, path: str) -> Iterator[tuple[str, float]]:
    """A number is a feature under its path; any other leaf is a 1 under `path=value`."""
    if isinstance(plain, dict):
        for name, value in plain.items():
            yield from _leaves(value, f"{path}.{name}")
    elif isinstance(plain, list | tuple):
        yield f"{path}.length", len(plain)
        for index, value in enumerate(plain):
            yield from _leaves(value, f"{path}.{index}")
    elif isinstance(plain, int | float):
        yield path, plain
    else:
        yield f"{path}={'null' if plain is None else plain}", 1


def _by_value(move: dict[str, Any]) -> tuple[str, list[tuple[str, float]]]:
    """Sorts moves by type and then by their fields, with numbers in their natural order."""
    return move["type"], list(_leaves(move, ""))
