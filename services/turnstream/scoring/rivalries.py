"""The limits that keep repeated games from farming a rating. docs/ratings.md states them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from turnstream.contracts.scores import RatedResult, Skill
from turnstream.readmodels.scores import Contestant
from turnstream.scoring.ratings import NEWCOMER, rate

GAMES_A_DAY = 5
"""So many games a day against one opponent can change a rating."""
WINS_IN_A_ROW = 3
"""So many wins in a row over one opponent can raise a rating."""
WALKOVERS = 2
"""So many wins over opponents who gave up, and had never beaten anyone, can raise a rating."""
_DAY_MS = 24 * 3600 * 1000

Pairing = tuple[str, str]
"""A ruleset, and the ids of a player and of their opponent with a space between."""


class Rivalry(Struct, frozen=True, array_like=True):
    """How one player has lately fared against one opponent."""

    wins_in_a_row: int = 0
    day: int = 0
    games_that_day: int = 0

    def games_on(self, day: int) -> int:
        # Results may be rated a little out of order, which must not begin the day's count anew.
        return self.games_that_day if day <= self.day else 0


class Career(Struct, frozen=True, array_like=True):
    has_beaten_someone: bool = False
    walkovers: int = 0


def _opponents(result: RatedResult, player_id: str) -> list[str]:
    ids = [one for one, _ in result.ranks]
    side_of = dict(zip(ids, result.teams or range(len(ids)), strict=True))
    return [one for one in ids if side_of[one] != side_of[player_id]]


def _pairing(result: RatedResult, player_id: str, opponent: str) -> Pairing:
    return result.ruleset, f"{player_id} {opponent}"


def pairings(result: RatedResult) -> list[Pairing]:
    return [
        _pairing(result, player_id, opponent)
        for player_id, _ in result.ranks
        for opponent in _opponents(result, player_id)
    ]


@dataclass
class Ledger:
    """All that ratings rest on, for the players whose games are being rated."""

    skills: dict[Contestant, Skill] = field(default_factory=dict)
    careers: dict[Contestant, Career] = field(default_factory=dict)
    rivalries: dict[Pairing, Rivalry] = field(default_factory=dict)

    def enter(self, result: RatedResult) -> None:
        """Rates one game."""
        if result.gave_up is None:
            self.skills |= rate(result, self.skills)
            return
        outings = [_Outing(self, result, player_id) for player_id, _ in result.ranks]
        spent = (one.player_id for one in outings if one.has_nothing_to_gain())
        rated = rate(replace(result, no_gain=(*result.no_gain, *spent)), self.skills)
        # Each outing is judged by the ledger as it was before the game, so it changes only now.
        changes = [(one.skill(rated), one.career(), one.rivalries()) for one in outings]
        for one, (skill, career, rivalries) in zip(outings, changes, strict=True):
            self.skills[one.contestant], self.careers[one.contestant] = skill, career
            self.rivalries |= rivalries


class _Outing:
    """One player's part in one game, judged by the games before it."""

    def __init__(self, ledger: Ledger, result: RatedResult, player_id: str) -> None:
        self.player_id, self.contestant = player_id, (result.ruleset, player_id)
        self._ledger, self._result = ledger, result
        self._day, self._gave_up = result.ended_at // _DAY_MS, result.gave_up or ()
        self._career = ledger.careers.get(self.contestant, Career())
        self._against = {
            one: ledger.rivalries.get(_pairing(result, player_id, one), Rivalry())
            for one in _opponents(result, player_id)
        }
        ranks = dict(result.ranks)
        self._beaten = [one for one in self._against if ranks[one] > ranks[player_id]]

    def _met_enough_today(self, opponent: str) -> bool:
        return self._against[opponent].games_on(self._day) >= GAMES_A_DAY

    def _is_walkover(self, opponent: str) -> bool:
        career = self._ledger.careers.get((self._result.ruleset, opponent), Career())
        return opponent in self._gave_up and not career.has_beaten_someone

    def _is_worth_beating(self, opponent: str) -> bool:
        rivalry = self._against[opponent]
        if self._met_enough_today(opponent) or rivalry.wins_in_a_row >= WINS_IN_A_ROW:
            return False
        may_walk_over = not rivalry.games_that_day and self._career.walkovers < WALKOVERS
        return may_walk_over or not self._is_walkover(opponent)

    def has_nothing_to_gain(self) -> bool:
        return bool(self._beaten) and not any(map(self._is_worth_beating, self._beaten))

    def skill(self, rated: Mapping[Contestant, Skill]) -> Skill:
        new = rated[self.contestant]
        if all(map(self._met_enough_today, self._against)):
            return replace(self._ledger.skills.get(self.contestant, NEWCOMER), games=new.games)
        return new

    def career(self) -> Career:
        gained_from = list(filter(self._is_worth_beating, self._beaten))
        walked_over = bool(gained_from) and all(map(self._is_walkover, gained_from))
        counts = not all(map(self._met_enough_today, self._beaten))
        has_won = counts and self.player_id not in self._gave_up
        return Career(
            self._career.has_beaten_someone or has_won, self._career.walkovers + walked_over
        )

    def rivalries(self) -> dict[Pairing, Rivalry]:
        """A game past the day's limit risks nothing, so losing it does not end a run of wins."""
        return {
            _pairing(self._result, self.player_id, opponent): Rivalry(
                rivalry.wins_in_a_row + 1 if opponent in self._beaten else 0,
                max(self._day, rivalry.day),
                rivalry.games_on(self._day) + 1,
            )
            for opponent, rivalry in self._against.items()
            if not self._met_enough_today(opponent)
        }
