"""Writing the best scores of solo games."""

from collections.abc import Sequence

from turnstream.contracts.tables import TableInfo
from turnstream.engine.evidence import canonical
from turnstream.players.records import Players
from turnstream.readmodels.best_scores import Run, Terms, list_key, lists_key, run_key
from turnstream.readmodels.generations import Generation
from turnstream.store.commit import Commit


def entrant(info: TableInfo) -> str | None:
    """The player whose score a finished table enters: one who made every move of it in person."""
    who = info.players[0]
    counts = info.settings.best_scores and who.in_person and not who.replaced
    return who.player_id if counts else None


async def enter(generation: Generation, commit: Commit, infos: Sequence[TableInfo]) -> None:
    entries = [(info, player_id) for info in infos if (player_id := entrant(info))]
    not_erased = await Players(generation.redis).names(player_id for _, player_id in entries)
    for info, player_id in entries:
        if info.result is None or player_id not in not_erased:
            continue
        score = info.result.standings[0].score
        terms, place = canonical(Terms(info.ruleset_version, info.options)), -info.kind.sign * score
        listing = list_key(generation, info.ruleset, terms)
        run = Run(info.ended_at or 0, score, info.table_id if info.settings.public else None)
        commit.add("ZINCRBY", lists_key(generation, info.ruleset), 1, terms)
        commit.add("ZADD", listing, "LT", place, player_id)
        commit.add("ZADD", run_key(listing, player_id), place, canonical(run))
        commit.add("ZREMRANGEBYRANK", run_key(listing, player_id), 1, -1)


async def drop(generation: Generation, ruleset: str, player_id: str) -> None:
    client = generation.redis.client
    for terms in await client.zrange(lists_key(generation, ruleset), 0, -1):
        listing = list_key(generation, ruleset, terms)
        await client.delete(run_key(listing, player_id))
        await client.zrem(listing, player_id)
