"""The lists of tables. They hold ids alone: what a table looks like is read when it is shown."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from turnstream.contracts.tables import Status, TableInfo
from turnstream.readmodels import generations
from turnstream.readmodels.generations import Generation, Row
from turnstream.store.connection import Connection

LOBBY = "lobby"

_GAMES = "games"


class Listed(NamedTuple):
    table_ids: list[str]
    next: str | None


def _public(status: str, ruleset: str) -> str:
    return f"public:{status}:{ruleset}"


def _unfinished(player_id: str) -> str:
    return f"unfinished:{player_id}"


def _finished(player_id: str, public: bool) -> str:
    return f"finished:{'public' if public else 'link-only'}:{player_id}"


def _dated(listing: str, at: int | None, table_id: str) -> Row:
    # Members start with the time and are sorted as text, so that a member can serve as a page's
    # cursor even after it has been removed.
    return Row(listing, f"{at or 0:014d}.{table_id}")


def public_rows(info: TableInfo) -> list[Row]:
    listing = _public(info.status, info.ruleset)
    return [Row(_GAMES, info.ruleset), _dated(listing, info.created_at, info.table_id)]


def unfinished_row(info: TableInfo, player_id: str) -> Row:
    return Row(_unfinished(player_id), info.table_id)


def finished_row(info: TableInfo, player_id: str) -> Row:
    return _dated(_finished(player_id, info.settings.public), info.ended_at, info.table_id)


async def _newest(
    generation: Generation, listings: Sequence[str], after: str | None, limit: int
) -> Listed:
    pipeline = generation.redis.pipeline()
    for listing in listings:
        newest = f"({after}" if after else "+"
        pipeline.zrevrangebylex(generation.key(listing), newest, "-", 0, limit + 1)
    found = sorted(
        (one.decode() for some in await pipeline.execute() for one in some), reverse=True
    )
    more = found[limit - 1] if len(found) > limit else None
    return Listed([member.partition(".")[2] for member in found[:limit]], more)


async def public_tables(
    redis: Connection, status: Status | None, ruleset: str | None, after: str | None, limit: int
) -> Listed:
    async def look(generation: Generation) -> Listed:
        games = [one.decode() for one in await redis.client.zrange(generation.key(_GAMES), 0, -1)]
        listings = [
            _public(one, game)
            for one in get_args(Status)
            for game in games
            if status in (None, one) and ruleset in (None, game)
        ]
        return await _newest(generation, listings, after, limit)

    return await generations.read(redis, LOBBY, look)


async def finished_tables(
    redis: Connection, player_id: str, link_only_too: bool, after: str | None, limit: int
) -> Listed:
    listings = [_finished(player_id, public) for public in {True, not link_only_too}]
    return await generations.read(redis, LOBBY, lambda one: _newest(one, listings, after, limit))


async def unfinished_tables(redis: Connection, player_id: str) -> list[str] | None:
    """The unfinished tables that a player sits at or made, or None until the lists are built."""

    async def look(generation: Generation) -> list[str] | None:
        members = await redis.client.zrange(generation.key(_unfinished(player_id)), 0, -1)
        return [member.decode() for member in members] if generation.built else None

    return await generations.read(redis, LOBBY, look)


async def count_unfinished(redis: Connection, player_id: str, but_for: str) -> int:
    key = (await Generation.current(redis, LOBBY)).key(_unfinished(player_id))
    pipeline = redis.pipeline()
    pipeline.zcard(key)
    pipeline.zscore(key, but_for)
    count, listed = await pipeline.execute()
    return int(count) - (listed is not None)
