"""A player's public history, in which a rated game at a link-only table shows without its id."""

from collections.abc import AsyncIterator

from turnstream.contracts.api import TableSummary
from turnstream.contracts.scores import GamePlayer, PastGame, PastGames
from turnstream.contracts.tables import TableInfo
from turnstream.engine.table_rules.results import credits
from turnstream.eventlog import voids
from turnstream.gateway.caller import Visit
from turnstream.gateway.moderation import powers
from turnstream.gateway.summaries import summaries
from turnstream.readmodels import lobby, scores
from turnstream.readmodels.lobby import Finished
from turnstream.store.connection import Connection


async def _listed(
    redis: Connection, player_id: str, before: int | None, own: bool
) -> AsyncIterator[Finished]:
    async for some in lobby.finished_before(redis, player_id, before):
        rated = await scores.among_rated(redis, [one.table_id for one in some if not one.public])
        for one in some:
            if own or one.public or one.table_id in rated:
                yield one


async def _page(listed: AsyncIterator[Finished], limit: int) -> tuple[list[str], int | None]:
    """The cursor is a time alone, since a table's id in it could be read or searched for. So games
    that ended in one millisecond stay on one page, even if that makes it longer."""
    page: list[Finished] = []
    async for one in listed:
        if len(page) >= limit and one.ended_at < page[-1].ended_at:
            return [one.table_id for one in page], page[-1].ended_at
        page.append(one)
    return [one.table_id for one in page], None


def _past_game(info: TableInfo, summary: TableSummary, voided: bool, may_open: bool) -> PastGame:
    players = [
        GamePlayer(
            player_id,
            summary.names_by_id.get(player_id),
            credit.standing.rank,
            None if info.ending == "claimed" else credit.standing.score,
            credit.standing.resigned or credit.standing.timed_out,
        )
        for player_id, credit in credits(info).items()
    ]
    players.sort(key=lambda one: one.rank)
    table = summary if may_open else None
    return PastGame(info.ruleset, info.ended_at or 0, info.rated, voided, players, table)


async def past_games(caller: Visit, player_id: str, before: int | None, limit: int) -> PastGames:
    """Moderators may open a rated game at a link-only table, since they may have to void it."""
    gateway, reader_id = caller.gateway, caller.reader.player_id if caller.reader else None
    listed = _listed(gateway.redis, player_id, before, own=reader_id == player_id)
    table_ids, more = await _page(listed, limit)
    infos = await gateway.logs.infos(table_ids, partial=True)
    void, moderates = await voids.voided(gateway.redis, infos), await powers.is_moderator(caller)
    games = []
    for summary in await summaries(gateway, list(infos.values())):
        info = infos[summary.table_id]
        may_open = info.settings.public or moderates or reader_id in info.people
        games.append(_past_game(info, summary, info.table_id in void, may_open))
    return PastGames(games, more)
