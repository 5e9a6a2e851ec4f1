"""Who is rated for a game, and what it does to their ratings."""

from collections import Counter
from collections.abc import Mapping

from openskill.models import PlackettLuce

from turnstream.contracts.results import Standing
from turnstream.contracts.scores import RatedResult, Skill
from turnstream.contracts.tables import TableInfo
from turnstream.readmodels.scores import Contestant

# Spelled out, so that a new release of the library cannot change what a rebuild gives.
NEWCOMER = Skill(mu=25, sigma=25 / 3, games=0)
_MODEL = PlackettLuce(mu=NEWCOMER.mu, sigma=NEWCOMER.sigma, beta=25 / 6, kappa=1e-4, tau=25 / 300)


def own_standings(info: TableInfo) -> dict[str, Standing]:
    """By player, in order of seats, for those who held exactly one seat from start to end."""
    seats_held = Counter(who.player_id for who in info.players)
    by_seat = {one.seat: one for one in info.result.standings} if info.result else {}
    return {
        who.player_id: by_seat[seat]
        for seat, who in enumerate(info.players)
        if seat in by_seat and who.player_id and not who.replaced and seats_held[who.player_id] == 1
    }


def rated_result(info: TableInfo) -> RatedResult | None:
    ranks = tuple((player_id, one.rank) for player_id, one in own_standings(info).items())
    if not info.rated or len(ranks) < 2:
        return None
    return RatedResult(info.table_id, info.ruleset, info.ended_at or 0, ranks)


def rate(result: RatedResult, skills: Mapping[Contestant, Skill]) -> dict[Contestant, Skill]:
    """The skills of the game's players after it."""
    contestants = [(result.ruleset, player_id) for player_id, _ in result.ranks]
    before = [skills.get(contestant, NEWCOMER) for contestant in contestants]
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in before]
    after = _MODEL.rate(teams, ranks=[rank for _, rank in result.ranks])
    return {
        contestant: Skill(new.mu, new.sigma, old.games + 1)
        for contestant, old, (new,) in zip(contestants, before, after, strict=True)
    }
