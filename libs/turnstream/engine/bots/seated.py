"""The bots of one game that is played with no server, and what each of them remembers."""

from collections.abc import Sequence
from typing import Any

from turnstream.contracts.tables import BotLevel
from turnstream.engine.bots.levels import choose
from turnstream.engine.bots.notebook import Notebook
from turnstream.engine.bots.playout import events_after
from turnstream.engine.rng import Rng
from turnstream.engine.ruleset import AnyRuleset, Seat, advance, defines, shown_to


class Bots:
    def __init__(
        self, rules: AnyRuleset, seats: int, options: Any, dealt: Sequence[Any], memory: bool = True
    ) -> None:
        self._rules, self._seats, self._options = rules, seats, options
        self._events = list(dealt)
        self._recalls = memory and defines(rules, "recall")
        self._seen: list[list[Any]] = [[] for _ in range(seats)]
        self._read_up_to = [0] * seats
        self._notebooks = [Notebook() for _ in range(seats)]

    def step(self, state: Any, seat: Seat, move: Any, chance: Rng) -> Any:
        """Makes anyone's move in the bots' sight, and returns the state after it."""
        events = events_after(self._rules, state, seat, move, chance)
        self._events += events
        return advance(self._rules, state, events)

    def choose(self, state: Any, seat: Seat, level: BotLevel, seed: int) -> Any:
        rules, seen = self._rules, self._seen[seat]
        if self._recalls:
            seen += shown_to(rules, self._events[self._read_up_to[seat] :], seat)
            self._read_up_to[seat] = len(self._events)
        view, notebook = rules.view(state, seat), self._notebooks[seat]
        return choose(rules, self._seats, self._options, view, seat, level, seed, seen, notebook)
