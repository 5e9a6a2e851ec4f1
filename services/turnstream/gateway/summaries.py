"""Tables as the API shows them: with names, and with what has changed since their last info."""

from collections.abc import Sequence

from msgspec.structs import asdict

from turnstream.contracts.api import Me, TableDocument, TableSummary
from turnstream.contracts.tables import TableInfo
from turnstream.engine.table_rules.results import last_one_left
from turnstream.eventlog import clocks, voids
from turnstream.gateway.context import Gateway
from turnstream.runtime.clock import now_ms
from turnstream.runtime.shared_reads import SharedReads
from turnstream.store import keys

_DOCUMENTS = SharedReads[TableDocument]()


async def summaries(
    gateway: Gateway, infos: Sequence[TableInfo], reader: Me | None = None
) -> list[TableSummary]:
    heads = await gateway.logs.heads(info.table_id for info in infos)
    tables = [(info, head) for info in infos if (head := heads.get(info.table_id))]
    stopped = await gateway.logs.faults(info.table_id for info in infos if not info.ended_at)
    uptimes = await clocks.uptimes_for(gateway.redis, tables)
    names = await gateway.players.names(one for info in infos for one in _mentioned(info))
    void = await voids.voided(gateway.redis, (info.table_id for info in infos if info.result))
    running, now, found = gateway.dispatcher.roster.workers, now_ms(), []
    for info, head in tables:
        is_stopped = info.table_id in stopped
        deadlines = {} if is_stopped else clocks.deadlines(info, head, uptimes.get(info.table_id))
        left = {wait.seat: clocks.allowed_ms(wait, info.settings) for wait in head.waits}
        left |= {seat: max(at - now, 0) for seat, at in deadlines.items()}
        as_seen = {"in_charge": info.manager, "played_on_from": _origin_for(info, reader)}
        summary = TableSummary(
            **{**asdict(info), **as_seen, "version": head.version},
            names=[names.get(who.player_id) for who in info.players],
            creator_name=names.get(info.creator),
            to_move=[wait.seat for wait in head.waits],
            updated_at=head.at,
            available=f"{info.ruleset}@{info.ruleset_version}" in running,
            names_by_id={one: names[one] for one in _mentioned(info) if one in names},
            stopped=is_stopped,
            deadlines=[deadlines.get(seat) for seat in range(info.seats)],
            time_left=[left.get(seat) for seat in range(info.seats)],
            now=now if deadlines or info.paused_until or info.abandon_at else None,
            last_one_left=last_one_left(info) if info.resignations else None,
            voided=info.table_id in void,
        )
        found.append(summary)
    return found


def _mentioned(info: TableInfo) -> list[str]:
    return [*info.people, *(one.player_id for one in info.former_players if one.player_id)]


def _origin_for(info: TableInfo, reader: Me | None) -> tuple[str, int] | None:
    """T22: the game that a table plays on from shows its maker's hand, so it is theirs to know."""
    is_the_maker = reader is not None and reader.player_id == info.creator
    return info.played_on_from if info.ended_at or is_the_maker else None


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


async def document(gateway: Gateway, table_id: str, reader: Me | None = None) -> TableDocument:
    info = await gateway.table(table_id)
    header = await gateway.logs.header(table_id)
    assert header
    await gateway.dispatcher.is_running(f"{info.ruleset}@{info.ruleset_version}")
    (summary,) = await summaries(gateway, [info], reader)
    rematch = (await rematch_of(gateway, table_id))[1] if info.ended_at else None
    return TableDocument(
        **{**asdict(summary), "now": now_ms()},
        cards=header.cards,
        rematch=rematch.table_id if rematch else None,
        counts_as_rated=info.may_be_rated if info.status == "open" else info.rated,
    )


async def shared_document(gateway: Gateway, table_id: str, reader: Me | None) -> TableDocument:
    """Like `document`. It is the same for all but the table's maker, so a crowd shares reads."""
    shared = await _DOCUMENTS.get((gateway, table_id), lambda: document(gateway, table_id))
    is_the_maker = reader is not None and reader.player_id == shared.creator
    return await document(gateway, table_id, reader) if is_the_maker else shared
