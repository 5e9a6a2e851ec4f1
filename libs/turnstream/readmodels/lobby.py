"""The lists of tables. They hold ids alone: what a table looks like is read when it is shown."""

from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple, get_args

from turnstream.contracts.tables import Status, TableInfo
from turnstream.readmodels import generations
from turnstream.readmodels.generations import Generation, Row
from turnstream.store.connection import Connection

LOBBY = "lobby"

_GAMES = "games"
_ROWS_PER_READ = 200


class Listed(NamedTuple):
    table_ids: list[str]
    next: str | None


class Finished(NamedTuple):
    ended_at: int
    table_id: str
    public: bool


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


async def finished_before(
    redis: Connection, player_id: str, before: int | None
) -> AsyncIterator[list[Finished]]:
    """All of a player's tables that finished before a time, newest first, some at a time."""
    newest = "+" if before is None else f"({before:014d}"

    async def look(generation: Generation) -> list[tuple[str, bool]]:
        rows = []
        for public in (True, False):
            listing = generation.key(_finished(player_id, public))
            members = await redis.client.zrevrangebylex(listing, newest, "-", 0, _ROWS_PER_READ)
            rows += [(member.decode(), public) for member in members]
        return sorted(rows, reverse=True)[:_ROWS_PER_READ]

    while rows := await generations.read(redis, LOBBY, look):
        parts = ((member.partition("."), public) for member, public in rows)
        yield [Finished(int(at), table_id, public) for (at, _, table_id), public in parts]
        newest = f"({rows[-1][0]}"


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
