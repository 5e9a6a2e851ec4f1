"""Where tournaments are stored, and how they are read. Only the tournaments service writes these.

A tournament's log is one stream in its partition. Entry `0-1` holds the secret, and entry `V-0`
the line with version V. A tournament's id has the form of a table's.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from turnstream.contracts.errors import Problem
from turnstream.contracts.tournaments import (
    EntrantJoined,
    TournamentInfo,
    TournamentLine,
    TournamentOpened,
)
from turnstream.engine.tournament.state import Tournament
from turnstream.store import keys, leases
from turnstream.store.commit import FIELD, Commit
from turnstream.store.connection import Connection
from turnstream.store.messaging import encode

NO_TOURNAMENT = Problem(404, "tournament_not_found", "there is no such tournament")

_SECRET_ID = "0-1"
_line = msgspec.msgpack.Decoder(TournamentLine).decode
_info = msgspec.msgpack.Decoder(TournamentInfo).decode


def _key(partition: int | str, name: str) -> str:
    return f"ts:{{p{partition}}}:tournaments:{name}"


BACKED_UP_FIRST = tuple(_key("*", name) for name in ("infos", "unfinished", "log:*"))
"""A backup copies these in this order, and before the tables, since each refers to the next."""


def _log_key(tournament_id: str) -> str:
    return _key(keys.partition_of(tournament_id), f"log:{tournament_id}")


def _players_key(partition: int, player_id: str) -> str:
    """The tournaments that a player has organised or entered, scored by when they were made."""
    return _key(partition, f"of:{player_id}")


# Writing.


def add_secret(commit: Commit, tournament_id: str, secret: bytes) -> None:
    commit.append(_log_key(tournament_id), secret, _SECRET_ID)


def add_line(commit: Commit, tournament: Tournament, line: TournamentLine) -> None:
    commit.append(_log_key(tournament.id), encode(line), f"{line.version}-0")
    if isinstance(line.entry, TournamentOpened | EntrantJoined):
        key = _players_key(keys.partition_of(tournament.id), line.actor)
        commit.add("ZADD", key, tournament.created_at, tournament.id)


def put_info(commit: Commit, info: TournamentInfo) -> None:
    tournament_id, partition = info.tournament_id, keys.partition_of(info.tournament_id)
    commit.add("HSET", _key(partition, "infos"), tournament_id, encode(info))
    commit.add("SREM" if info.ending else "SADD", _key(partition, "unfinished"), tournament_id)
    never_began = info.ending and not info.round
    if info.settings.public and not never_began:
        commit.add("ZADD", _key(partition, "listed"), info.created_at, tournament_id)
    else:
        commit.add("ZREM", _key(partition, "listed"), tournament_id)


def forget_player(commit: Commit, partition: int, player_id: str) -> None:
    commit.add("UNLINK", _players_key(partition, player_id))


# Reading.


async def lines(redis: Connection, tournament_id: str) -> list[TournamentLine]:
    """A tournament's log without its secret. It is empty if there is no such tournament."""
    entries = await redis.client.xrange(_log_key(tournament_id), 1)
    return [_line(fields[FIELD]) for _, fields in entries]


async def info(redis: Connection, tournament_id: str) -> TournamentInfo | None:
    return next(iter(await _infos(redis, [tournament_id])), None)


async def secret(redis: Connection, tournament_id: str) -> bytes:
    ((_, fields),) = await redis.client.xrange(_log_key(tournament_id), _SECRET_ID, _SECRET_ID)
    return bytes(fields[FIELD])


async def unfinished(redis: Connection, partition: int) -> list[str]:
    return sorted(
        one.decode() for one in await redis.client.smembers(_key(partition, "unfinished"))
    )


async def any_unfinished(redis: Connection, partitions: int) -> bool:
    pipeline = redis.pipeline()
    for partition in range(partitions):
        pipeline.exists(_key(partition, "unfinished"))
    return any(await pipeline.execute())


async def listed(redis: Connection, before: int | None, count: int) -> list[TournamentInfo]:
    """The newest public tournaments."""
    indexes = [_key(partition, "listed") for partition in await _partitions(redis)]
    return await _newest(redis, indexes, before, count)


async def of_player(
    redis: Connection, player_id: str, before: int | None = None, count: int | None = None
) -> list[TournamentInfo]:
    """The tournaments that a player has organised or entered, the newest first."""
    indexes = [_players_key(partition, player_id) for partition in await _partitions(redis)]
    return await _newest(redis, indexes, before, count)


async def _partitions(redis: Connection) -> range:
    return range((await leases.roster(redis)).partitions)


async def _newest(
    redis: Connection, indexes: Sequence[str], before: int | None, count: int | None
) -> list[TournamentInfo]:
    pipeline, latest = redis.pipeline(), "+inf" if before is None else f"({before}"
    for index in indexes:
        pipeline.zrevrangebyscore(index, latest, "-inf", start=0, num=count or -1)
    found = await _infos(redis, (one.decode() for some in await pipeline.execute() for one in some))
    return sorted(found, key=lambda info: info.created_at, reverse=True)[:count]


async def _infos(redis: Connection, tournament_ids: Iterable[str]) -> list[TournamentInfo]:
    by_partition = defaultdict(list)
    for tournament_id in tournament_ids:
        by_partition[keys.partition_of(tournament_id)].append(tournament_id)
    return [
        _info(stored)
        for partition, ids in by_partition.items()
        for stored in await redis.client.hmget(_key(partition, "infos"), ids)
        if stored
    ]
