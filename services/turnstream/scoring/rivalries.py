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
WINS_UNANSWERED = 3
"""So many wins in a row count over an opponent who has never finished ahead of the winner."""
WINS_IN_A_ROW = 6
"""So many count over any other opponent."""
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
    has_lost: bool = False

    @property
    def is_one_sided(self) -> bool:
        return self.wins_in_a_row >= (WINS_IN_A_ROW if self.has_lost else WINS_UNANSWERED)

    def games_on(self, day: int) -> int:
        # Results may be rated a little out of order, which must not begin the day's count anew.
        return self.games_that_day if day <= self.day else 0


class Career(Struct, frozen=True, array_like=True):
    has_beaten_someone: bool = False
    walkovers: int = 0


def _sides(result: RatedResult) -> dict[str, int | None]:
    ids = [one for one, _ in result.ranks]
    return dict(zip(ids, result.teams or range(len(ids)), strict=True))


def _opponents(result: RatedResult, player_id: str) -> list[str]:
    side_of = _sides(result)
    return [one for one in side_of if side_of[one] != side_of[player_id]]


def _among(result: RatedResult, player_ids: set[str]) -> RatedResult:
    """The game with only these players and their partners in it."""
    side_of = _sides(result)
    sides = {side_of[one] for one in player_ids}
    ranks = tuple((one, rank) for one, rank in result.ranks if side_of[one] in sides)
    return replace(result, ranks=ranks, teams=tuple(side_of[one] for one, _ in ranks))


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
        rated = rate(result, self.skills)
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
        self._ranks = ranks = dict(result.ranks)
        self._beaten = [one for one in self._against if ranks[one] > ranks[player_id]]

    def _met_enough_today(self, opponent: str) -> bool:
        return self._against[opponent].games_on(self._day) >= GAMES_A_DAY

    def _is_walkover(self, opponent: str) -> bool:
        career = self._ledger.careers.get((self._result.ruleset, opponent), Career())
        return opponent in self._gave_up and not career.has_beaten_someone

    def _is_one_walkover_too_many(self, opponent: str) -> bool:
        have_met = self._against[opponent].games_that_day > 0
        is_walkover = opponent in self._beaten and self._is_walkover(opponent)
        return is_walkover and (have_met or self._career.walkovers >= WALKOVERS)

    def _prolongs_a_run(self, opponent: str) -> bool:
        """This holds for the loser too, or the ratings of a closed circle would sink for ever."""
        theirs = self._ledger.rivalries.get(_pairing(self._result, opponent, self.player_id))
        winners = self._against[opponent] if opponent in self._beaten else theirs
        is_a_draw = self._ranks[opponent] == self._ranks[self.player_id]
        return not is_a_draw and winners is not None and winners.is_one_sided

    def _counts(self, opponent: str) -> bool:
        return not (
            self._met_enough_today(opponent)
            or self._prolongs_a_run(opponent)
            or self._is_one_walkover_too_many(opponent)
        )

    def skill(self, rated: Mapping[Contestant, Skill]) -> Skill:
        """The game is rated as if the opponents who do not count had not been in it.

        `rated` has the skills that it gives when all of them count.
        """
        counted, skills = list(filter(self._counts, self._against)), self._ledger.skills
        if len(counted) == len(self._against):
            return rated[self.contestant]
        if not counted:
            old = skills.get(self.contestant, NEWCOMER)
            return replace(old, games=old.games + 1)
        return rate(_among(self._result, {self.player_id, *counted}), skills)[self.contestant]

    def career(self) -> Career:
        gained_from = list(filter(self._counts, self._beaten))
        has_won = bool(gained_from) and self.player_id not in self._gave_up
        walked_over = bool(gained_from) and all(map(self._is_walkover, gained_from))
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
                rivalry.has_lost or self._ranks[opponent] < self._ranks[self.player_id],
            )
            for opponent, rivalry in self._against.items()
            if not self._met_enough_today(opponent)
        }
