"""Leaderboards and players' pages."""

from litestar import get
from litestar.params import FromPath

from turnstream.contracts.errors import Rejected
from turnstream.contracts.scores import Leaderboard, PlayerPage
from turnstream.eventlog import catalog
from turnstream.gateway.caller import Caller
from turnstream.gateway.context import Gateway
from turnstream.players.records import is_player_id
from turnstream.readmodels import scores

LEADERBOARD_ROWS = 100


async def name_of(gateway: Gateway, player_id: str) -> str:
    names = await gateway.players.names([player_id]) if is_player_id(player_id) else {}
    if player_id not in names:
        raise Rejected(404, "not_found", "there is no such player")
    return names[player_id]


@get("/leaderboards/{ruleset:str}", summary="The best rated players of a game")
async def leaderboard(caller: Caller, ruleset: FromPath[str]) -> Leaderboard:
    redis = caller.gateway.redis
    rows = await scores.leaderboard(redis, ruleset, LEADERBOARD_ROWS)
    if not rows and all(info.id != ruleset for info in await catalog.rulesets(redis)):
        raise Rejected(404, "unknown_ruleset", "this host does not have that game")
    return Leaderboard(rows)


@get("/players/{player_id:str}", summary="A player's ratings and averages")
async def player_page(caller: Caller, player_id: FromPath[str]) -> PlayerPage:
    name = await name_of(caller.gateway, player_id)
    return PlayerPage(player_id, name, await scores.game_records(caller.gateway.redis, player_id))


ROUTES = [leaderboard, player_page]
