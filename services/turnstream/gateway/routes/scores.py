"""Leaderboards and players' pages."""

from litestar import get
from litestar.params import FromPath

from turnstream.contracts.errors import Rejected
from turnstream.contracts.scores import BestScores, Leaderboard, PlayerPage
from turnstream.eventlog import catalog
from turnstream.gateway.caller import Caller
from turnstream.gateway.context import Gateway
from turnstream.gateway.moderation import statuses
from turnstream.players.records import is_player_id
from turnstream.readmodels import best_scores, scores

LEADERBOARD_ROWS = 100


async def name_of(gateway: Gateway, player_id: str) -> str:
    names = await gateway.players.names([player_id]) if is_player_id(player_id) else {}
    if player_id not in names:
        raise Rejected(404, "not_found", "there is no such player")
    return names[player_id]


async def _require_game(gateway: Gateway, ruleset: str) -> None:
    if all(info.id != ruleset for info in await catalog.rulesets(gateway.redis)):
        raise Rejected(404, "unknown_ruleset", "this host does not have that game")


@get("/leaderboards/{ruleset:str}", summary="The best rated players of a game")
async def leaderboard(caller: Caller, ruleset: FromPath[str]) -> Leaderboard:
    redis = caller.gateway.redis
    rows = await scores.leaderboard(redis, ruleset, LEADERBOARD_ROWS)
    if not rows:
        await _require_game(caller.gateway, ruleset)
    return Leaderboard(rows)


@get("/best-scores/{ruleset:str}", summary="The best scores of a game that is played solo")
async def best_solo_scores(caller: Caller, ruleset: FromPath[str]) -> BestScores:
    lists = await best_scores.score_lists(caller.gateway.redis, ruleset)
    if not lists:
        await _require_game(caller.gateway, ruleset)
    return BestScores(lists)


@get("/players/{player_id:str}", summary="A player's ratings and averages")
async def player_page(caller: Caller, player_id: FromPath[str]) -> PlayerPage:
    redis, name = caller.gateway.redis, await name_of(caller.gateway, player_id)
    games = await scores.game_records(redis, player_id)
    return PlayerPage(player_id, name, games, await statuses.is_moderator(redis, player_id))


ROUTES = [leaderboard, best_solo_scores, player_page]
