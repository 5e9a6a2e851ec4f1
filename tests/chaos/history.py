"""What the clients sent, were answered and saw. The checker trusts nothing else."""

from collections import Counter
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple


class Attempt(NamedTuple):
    """One sending of a move."""

    began: float
    ended: float
    status: int | None
    """200 for an acknowledgement; None if no answer came."""
    answer: int | str | None
    """The acknowledged version, or the error's code."""

    @property
    def acknowledged(self):
        return self.status == 200

    @property
    def unknown(self):
        return self.status is None or self.status >= 500

    @property
    def refused(self):
        return not (self.acknowledged or self.unknown)


class Player(NamedTuple):
    player_id: str
    token: str


@dataclass
class Move:
    table_id: str
    player: Player
    key: str
    move: Any
    expected_version: int | None
    attempts: list[Attempt] = field(default_factory=list)

    @property
    def outcome(self):
        if any(attempt.acknowledged for attempt in self.attempts):
            return "acknowledged"
        return "unknown" if any(attempt.unknown for attempt in self.attempts) else "refused"


class Update(NamedTuple):
    version: int
    hash: str
    events: list[int]
    """Their versions."""


@dataclass
class Game:
    table_id: str
    ruleset: str
    players: list[Player]
    rated: bool
    updates: dict[str, list[Update]] = field(default_factory=dict)
    """By player, across all their sockets."""
    first_seen: float = inf
    """When a player first saw it running."""
    seen_over: float = inf


@dataclass
class Spell:
    """A time in which one trouble, and no other fault, was at work."""

    kind: str
    hit: set[str]
    """The games that it may stop. The tables of all others are its bystanders."""
    began: float
    in_force: float = inf
    """When it had built up fully."""
    ended: float = inf
    reads: Counter = field(default_factory=Counter)
    """The outcomes of reading bystanders' tables meanwhile."""


@dataclass
class Contest:
    """A tournament."""

    tournament_id: str
    rounds: int
    tables: list[list[str]] = field(default_factory=list)
    """By round, the tables that its players were sent to."""


@dataclass
class History:
    players: list[Player] = field(default_factory=list)
    games: list[Game] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    contests: list[Contest] = field(default_factory=list)
    spells: list[Spell] = field(default_factory=list)
    surprises: list[str] = field(default_factory=list)
    """Answers that no fault excuses."""
