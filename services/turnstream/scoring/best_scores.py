"""Writing the best scores of solo games."""

from collections.abc import Sequence
from typing import NamedTuple

from turnstream.contracts.tables import TableInfo
from turnstream.engine.evidence import canonical
from turnstream.players.records import Players
from turnstream.readmodels.best_scores import Run, Terms, list_key, lists_key, run_key
from turnstream.readmodels.generations import Generation
from turnstream.store.commit import Commit
from turnstream.store.connection import Script

_TAKE_BACK = Script("""#!lua flags=allow-oom
local runs, listing, lists = unpack(KEYS)
local run, player, terms = unpack(ARGV)
if redis.call('ZREM', runs, run) == 0 then return end
redis.call('ZINCRBY', lists, -1, terms)
local place = redis.call('ZRANGE', runs, 0, 0, 'WITHSCORES')[2]
redis.call('ZREM', listing, player)
if place then redis.call('ZADD', listing, place, player) end
""")


def entrant(info: TableInfo) -> str | None:
    """The player whose score a finished table enters: one who made every move of it in person."""
    who = info.players[0]
    counts = info.settings.best_scores and who.in_person and not who.replaced
    return who.player_id if counts else None


class _Entry(NamedTuple):
    player_id: str
    terms: bytes
    place: int
    run: bytes


def _entry_of(info: TableInfo) -> _Entry | None:
    player_id = entrant(info)
    if player_id is None or info.result is None:
        return None
    score = info.result.standings[0].score
    terms = Terms(info.ruleset_version, info.options)
    run = Run(info.ended_at or 0, score, info.table_id if info.settings.public else None)
    return _Entry(player_id, canonical(terms), -info.kind.sign * score, canonical(run))


async def enter(generation: Generation, commit: Commit, infos: Sequence[TableInfo]) -> None:
    entries = [(info.ruleset, entry) for info in infos if (entry := _entry_of(info))]
    not_erased = await Players(generation.redis).names(entry.player_id for _, entry in entries)
    for ruleset, (player_id, terms, place, run) in entries:
        if player_id in not_erased:
            listing = list_key(generation, ruleset, terms)
            commit.add("ZINCRBY", lists_key(generation, ruleset), 1, terms)
            commit.add("ZADD", listing, "LT", place, player_id)
            commit.add("ZADD", run_key(listing, player_id), place, run)


async def take_back(generation: Generation, info: TableInfo) -> None:
    """Puts the player's next best score in the place of a void one. A repeat changes nothing."""
    if entry := _entry_of(info):
        listing = list_key(generation, info.ruleset, entry.terms)
        names = (run_key(listing, entry.player_id), listing, lists_key(generation, info.ruleset))
        await generation.redis.write(_TAKE_BACK, names, (entry.run, entry.player_id, entry.terms))


async def drop(generation: Generation, ruleset: str, player_id: str) -> None:
    client = generation.redis.client
    for terms in await client.zrange(lists_key(generation, ruleset), 0, -1):
        listing = list_key(generation, ruleset, terms)
        await client.delete(run_key(listing, player_id))
        await client.zrem(listing, player_id)
