"""Tables as the API shows them: with names, and with what has changed since their last info."""

from collections.abc import Sequence

from msgspec.structs import asdict

from turnstream.contracts.api import TableDocument, TableSummary
from turnstream.contracts.tables import Head, TableInfo
from turnstream.eventlog import clocks
from turnstream.gateway.context import Gateway
from turnstream.runtime.clock import now_ms
from turnstream.store import keys


async def summaries(gateway: Gateway, infos: Sequence[TableInfo]) -> list[TableSummary]:
    heads = await gateway.logs.heads(info.table_id for info in infos)
    return await _summaries(gateway, infos, heads)


async def _summaries(
    gateway: Gateway, infos: Sequence[TableInfo], heads: dict[str, Head]
) -> list[TableSummary]:
    people = [who.player_id for info in infos for who in info.players]
    names = await gateway.players.names([*people, *(info.creator for info in infos)])
    running = gateway.dispatcher.roster.workers
    return [
        TableSummary(
            **{**asdict(info), "version": head.version},
            names=[names.get(who.player_id) for who in info.players],
            creator_name=names.get(info.creator),
            to_move=[wait.seat for wait in head.waits],
            updated_at=head.at,
            available=f"{info.ruleset}@{info.ruleset_version}" in running,
        )
        for info in infos
        if (head := heads.get(info.table_id))
    ]


async def rematch_of(gateway: Gateway, table_id: str) -> tuple[str, TableInfo | None]:
    """The id of a table's rematch, with that table if someone has made it."""
    while True:
        # A rematch stays in its table's partition, so that its id does not depend on how many
        # partitions there are.
        derived = keys.new_table_id(1, f"rematch {table_id}")
        table_id = f"{keys.partition_of(table_id)}-{derived.partition('-')[2]}"
        info = await gateway.logs.info(table_id)
        if info is None or info.started_at or info.status == "open":
            return table_id, info


async def document(gateway: Gateway, table_id: str) -> TableDocument:
    info = await gateway.table(table_id)
    logs = gateway.logs
    heads, header = await logs.heads([table_id]), await logs.header(table_id)
    assert header
    await gateway.dispatcher.is_running(f"{info.ruleset}@{info.ruleset_version}")
    (summary,) = await _summaries(gateway, [info], heads)
    deadlines: dict[int, int] = {}
    if info.settings.clock_seconds:
        uptimes = await clocks.uptimes(gateway.redis, keys.partition_of(table_id))
        deadlines = clocks.deadlines(info, heads[table_id], uptimes.get(heads[table_id].owner))
    rematch = (await rematch_of(gateway, table_id))[1] if info.ended_at else None
    return TableDocument(
        **asdict(summary),
        cards=header.cards,
        stopped=bool(await logs.faults([table_id])),
        deadlines=[deadlines.get(seat) for seat in range(info.seats)],
        now=now_ms(),
        rematch=rematch.table_id if rematch else None,
        counts_as_rated=info.may_be_rated if info.status == "open" else info.rated,
    )
