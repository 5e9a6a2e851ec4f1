"""The stored records that a batch's queries need. Each table's are read once."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping

from turnstream.contracts import limits
from turnstream.contracts.commands import GetEvents
from turnstream.contracts.envelopes import Request
from turnstream.contracts.log import Record
from turnstream.engine.table import Table
from turnstream.eventlog.logs import Logs, StreamEntries, decode_records
from turnstream.writer.live import LiveTable
from turnstream.writer.queries import history_wanted


async def read_tails(
    logs: Logs, tables: Mapping[str, LiveTable], requests: Iterable[Request]
) -> dict[str, StreamEntries | None]:
    """By table, enough entries for all these queries, or None if the archive has to be asked."""
    starts: dict[str, int] = {}
    for request in requests:
        live = tables.get(request.table_id)
        if live and (after := history_wanted(live.table, request)) is not None:
            starts[request.table_id] = min(after, starts.get(request.table_id, after))
    stored = await logs.at_hand(list(starts.items())) if starts else []
    return dict(zip(starts, stored, strict=True))


def history_for(table: Table, request: Request, tail: StreamEntries) -> list[Record]:
    """Decodes as much of its table's tail as one query needs."""
    after = history_wanted(table, request)
    if after is None:
        return []
    start = bisect_right(tail, after, key=lambda entry: int(entry[0].partition(b"-")[0]))
    is_a_page = isinstance(request.command, GetEvents)
    return decode_records(tail[start : start + limits.EVENTS_PER_PAGE if is_a_page else None])
