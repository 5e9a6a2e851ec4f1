"""Going through the stream of rated results, and through all of it again after a void."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TypeVar

import msgspec
import structlog

from turnstream.contracts.scores import RatedResult
from turnstream.eventlog import voids
from turnstream.eventlog.topics import START, UNREADABLE, read_page
from turnstream.readmodels import scores
from turnstream.readmodels.generations import Generation
from turnstream.scoring import results, writes
from turnstream.scoring.rivalries import Career, Ledger, Rivalry, pairings
from turnstream.store.commit import Commit, Fenced
from turnstream.store.messaging import encode

log = structlog.get_logger()

T = TypeVar("T")

_CAREERS, _RIVALRIES = "careers", "rivalries"


async def catch_up(generation: Generation) -> None:
    """Brings ratings up to date with the results and the voids. Workers may call it at once."""
    while True:
        progress = await results.progress(generation)
        void_count = await voids.count(generation.redis)
        unrated = await results.next_unrated(generation, progress)
        if not unrated.messages and void_count == progress.voids:
            return
        if not generation.draft and not await generation.is_current():
            return
        with suppress(Fenced):
            if void_count == progress.voids:
                await _rate_more(generation, unrated)
            else:
                await _rate_afresh(generation, progress, void_count)


async def _rate_more(generation: Generation, unrated: results.Unrated) -> None:
    rated = await _not_void(generation, list(_decoded(unrated.messages)))
    players = {(one.ruleset, player_id) for one in rated for player_id, _ in one.ranks}
    pairs = {pairing for one in rated for pairing in pairings(one)}
    ledger = Ledger(
        await scores.skills(generation, players),
        await _load(generation, _CAREERS, players, Career),
        await _load(generation, _RIVALRIES, pairs, Rivalry),
    )
    for result in rated:
        ledger.enter(result)
    await _store(generation, unrated.commit, ledger)


async def _rate_afresh(generation: Generation, before: results.Progress, void_count: int) -> None:
    """Every later rating may rest on a voided game. Readers see the old ones until the commit."""
    ledger, rulesets, position = Ledger(), set[str](), START
    while (page := await read_page(generation.redis, results.RESULTS, position)).messages:
        rated, position = list(_decoded(page.messages)), page.position
        rulesets.update(one.ruleset for one in rated)
        for result in await _not_void(generation, rated):
            ledger.enter(result)
    commit = results.advance(generation, before, results.Progress(position, void_count))
    for ruleset in rulesets:
        commit.add("UNLINK", scores.skills_key(generation, ruleset))
        commit.add("UNLINK", scores.leaderboard_key(generation, ruleset))
        commit.add("UNLINK", _key(generation, _CAREERS, ruleset))
        commit.add("UNLINK", _key(generation, _RIVALRIES, ruleset))
    await _store(generation, commit, ledger)


def _decoded(messages: list[bytes]) -> Iterator[RatedResult]:
    for message in messages:
        try:
            result = msgspec.msgpack.decode(message, type=RatedResult)
            if len(dict(result.ranks)) < max(2, len(result.ranks)):
                raise ValueError("it needs two or more players, each once")
            if len(result.teams) not in (0, len(result.ranks)):
                raise ValueError("it needs a team for every player, or for none")
            yield result
        except UNREADABLE as error:
            log.error("a rated result cannot be read, and is passed over", error=str(error))


async def _not_void(generation: Generation, rated: list[RatedResult]) -> list[RatedResult]:
    void = await voids.voided(generation.redis, (one.table_id for one in rated))
    return [one for one in rated if one.table_id not in void]


def _key(generation: Generation, name: str, ruleset: str) -> str:
    return generation.key(f"{name}:{ruleset}")


async def _load(
    generation: Generation, name: str, wanted: Iterable[tuple[str, str]], kind: type[T]
) -> dict[tuple[str, str], T]:
    fields, pipeline = list(wanted), generation.redis.pipeline()
    for ruleset, field in fields:
        pipeline.hget(_key(generation, name, ruleset), field)
    stored = zip(fields, await pipeline.execute(), strict=True)
    return {one: msgspec.msgpack.decode(value, type=kind) for one, value in stored if value}


async def _store(generation: Generation, commit: Commit, ledger: Ledger) -> None:
    def set_all(name: str, values: Mapping[tuple[str, str], object]) -> None:
        for (ruleset, field), value in values.items():
            commit.add("HSET", _key(generation, name, ruleset), field, encode(value))

    set_all(_CAREERS, ledger.careers)
    set_all(_RIVALRIES, ledger.rivalries)
    await writes.set_skills(generation, commit, ledger.skills)
    await commit.run(generation.redis)
