"""Lists of tables: the lobby, one's own, and a player's history."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

from litestar import get
from litestar.params import FromPath, FromQuery, QueryParameter
from msgspec.structs import asdict

from turnstream.contracts import limits
from turnstream.contracts.api import MyTable, MyTables, TablePage, TableSummary
from turnstream.contracts.scores import PastGames
from turnstream.contracts.tables import Status, TableInfo
from turnstream.gateway import accounts
from turnstream.gateway.caller import Caller
from turnstream.gateway.context import Gateway
from turnstream.gateway.history import past_games
from turnstream.gateway.routes.scores import name_of
from turnstream.gateway.summaries import summaries
from turnstream.readmodels import lobby

PAGE, LARGEST_PAGE = 50, 200

After: TypeAlias = Annotated[
    str | None, QueryParameter(max_length=limits.KEY_CHARS, pattern=r"^([0-9]+\.[0-9a-z-]+)?$")
]
Limit: TypeAlias = Annotated[int, QueryParameter(ge=1, le=LARGEST_PAGE)]


async def _infos(gateway: Gateway, table_ids: Sequence[str]) -> list[TableInfo]:
    found = await gateway.logs.infos(table_ids, partial=True)
    return [found[table_id] for table_id in table_ids if table_id in found]


@get("/tables", summary="Public tables, newest first")
async def public_tables(
    caller: Caller,
    status: FromQuery[Status | None] = None,
    ruleset: FromQuery[str | None] = None,
    after: After = None,
    limit: Limit = PAGE,
) -> TablePage:
    gateway = caller.gateway
    listed = await lobby.public_tables(gateway.redis, status, ruleset or None, after, limit)
    infos = [one for one in await _infos(gateway, listed.table_ids) if status in (None, one.status)]
    return TablePage(await summaries(gateway, infos, caller.reader), listed.next)


def _is_turn_of(player_id: str, table: TableSummary) -> bool:
    to_move = (table.players[seat] for seat in table.to_move)
    return not table.stopped and any(w.in_person and w.player_id == player_id for w in to_move)


@get("/me/tables", summary="The caller's unfinished tables, those that wait for them first")
async def my_tables(caller: Caller) -> MyTables:
    gateway, player_id = caller.gateway, caller.me.player_id
    infos = await accounts.tables_of(gateway.logs, gateway.redis, player_id)
    caller.charge(len(infos) // PAGE)
    tables = [
        MyTable(**asdict(table), your_turn=_is_turn_of(player_id, table))
        for table in await summaries(gateway, infos, caller.reader)
    ]
    return MyTables(sorted(tables, key=lambda one: (not one.your_turn, -one.updated_at)))


@get("/players/{player_id:str}/tables", summary="A player's finished games, newest first")
async def history(
    caller: Caller, player_id: FromPath[str], after: After = None, limit: Limit = PAGE
) -> TablePage:
    gateway = caller.gateway
    await name_of(gateway, player_id)
    own = caller.reader is not None and caller.reader.player_id == player_id
    listed = await lobby.finished_tables(gateway.redis, player_id, own, after, limit)
    return TablePage(await summaries(gateway, await _infos(gateway, listed.table_ids)), listed.next)


@get("/players/{player_id:str}/games", summary="A player's public and rated games, newest first")
async def player_games(
    caller: Caller,
    player_id: FromPath[str],
    before: Annotated[int | None, QueryParameter(ge=0, lt=10**14)] = None,
    limit: Limit = PAGE,
) -> PastGames:
    await name_of(caller.gateway, player_id)
    return await past_games(caller, player_id, before, limit)


ROUTES = [public_tables, my_tables, history, player_games]
