"""Ratings, leaderboards and players' pages."""

from typing import Any

from msgspec import Struct

from turnstream.contracts.api import TableSummary


class RatedResult(Struct, frozen=True):
    """One entry of the stream of rated results."""

    table_id: str
    ruleset: str
    ended_at: int
    ranks: tuple[tuple[str, int], ...]
    """Each rated player's id and rank, by seat."""
    no_gain: tuple[str, ...] = ()
    """The players whose rating this game may lower, but not raise."""
    teams: tuple[int | None, ...] = ()
    """In a game of teams, the team of each player in `ranks`."""
    gave_up: tuple[str, ...] | None = None
    """The players who resigned, or ran out of time and stayed away. Null in a result from before
    the limits on repeated games, which is rated without them."""


class Skill(Struct, frozen=True, array_like=True):
    """What is known of one player at one game."""

    mu: float
    sigma: float
    games: int

    @property
    def rating(self) -> float:
        """A cautious estimate, on a scale that begins at 1000."""
        return 1000 + 40 * (self.mu - 3 * self.sigma)


class LeaderboardRow(Struct):
    player_id: str
    name: str
    rating: int
    games: int


class Leaderboard(Struct):
    items: list[LeaderboardRow]


class BestScore(Struct):
    player_id: str
    name: str
    score: int
    at: int
    table_id: str | None
    """Null for a table that is reached by its link alone."""


class ScoreList(Struct):
    """Each player's best score with one set of options, the best first."""

    ruleset_version: int
    options: dict[str, Any]
    items: list[BestScore]


class BestScores(Struct):
    lists: list[ScoreList]


class GameRecord(Struct):
    ruleset: str
    rating: int | None
    rated_games: int
    games: int
    wins: int
    average_score: float
    average_sources: dict[str, float]


class GamePlayer(Struct):
    player_id: str
    name: str | None
    """Null for an erased player."""
    rank: int
    score: int | None
    """Null if the game was not played out."""
    gave_up: bool


class PastGame(Struct):
    """A finished game in a player's history."""

    ruleset: str
    ended_at: int
    rated: bool
    voided: bool
    players: list[GamePlayer]
    """Those for whom the game counts, the best first."""
    table: TableSummary | None
    """Null for a link-only table that the reader may not open."""


class PastGames(Struct):
    items: list[PastGame]
    next: int | None
    """The `before` of the next page; null on the last."""


class PlayerPage(Struct):
    player_id: str
    name: str
    games: list[GameRecord]
    moderator: bool = False
