"""The queries that every table's writer answers from memory and the end of the log."""

from collections.abc import Awaitable

from turnstream.contracts import commands as c
from turnstream.contracts import limits
from turnstream.contracts.api import EventPage
from turnstream.contracts.envelopes import Frame, Outcome, Request
from turnstream.contracts.errors import Rejected
from turnstream.contracts.log import Record
from turnstream.contracts.views import VisibleEvent
from turnstream.engine.table import Table
from turnstream.writer.audience import Audience, ReplyOutbox, to_json, update_frames
from turnstream.writer.live import LiveTable
from turnstream.writer.work import Call, Decider


def history_wanted(table: Table, request: Request) -> int | None:
    """The version after which a query needs the stored records, if it needs any."""
    command = request.command
    if isinstance(command, c.GetEvents | c.Watch) and command.after < table.version:
        return max(command.after, 0)
    return None


def seat_to_show(
    table: Table, player_id: str | None, seat: int | None, face_up: bool
) -> int | None:
    """The seat whose view a reader gets. Before the end, that can only be one of their own."""
    if seat is not None and not 0 <= seat < table.header.seats:
        raise Rejected(422, "no_such_seat", f"the seats are 0 to {table.header.seats - 1}")
    if not table.sealed and (face_up or seat not in (None, *table.seats_of(player_id))):
        raise Rejected(403, "hidden", "another seat's view stays hidden until the game is over")
    return table.seat_of(player_id) if seat is None else seat


def answer(
    decider: Decider,
    audience: Audience,
    live: LiveTable,
    call: Call,
    history: list[Record],
    outbox: ReplyOutbox,
) -> Outcome | Awaitable[bytes]:
    request, table = call.request, live.table

    def events_after(after: int, seat: int | None) -> list[VisibleEvent]:
        return [
            event
            for record in history
            for event in decider.events(record, seat, table.sealed)
            if after < event.version <= table.version
        ]

    match request.command:
        case c.GetView(at, seat, face_up) if at in (None, table.version):
            shown_seat = seat_to_show(table, request.player_id, seat, face_up)
            return to_json(decider.view(live, shown_seat, face_up))
        case c.GetView(at) if at is not None and at > table.version:
            raise Rejected(404, "version_not_found", f"the table is at version {table.version}")
        case c.GetEvents(after):
            page = events_after(after, table.seat_of(request.player_id))[: limits.EVENTS_PER_PAGE]
            more = page and page[-1].version < table.version
            return to_json(EventPage(page, page[-1].version if more else None))
        case c.Watch(after) if call.reply_to:
            seat = table.seat_of(request.player_id)
            frame = update_frames(decider, live, {seat: events_after(after, seat)})[seat]
            audience.add(request.table_id, (call.reply_to, request.player_id))
            return Frame(table.version, frame)
        case c.Announce(frame, only):
            audience.announce(request.table_id, frame, outbox, only)
            return table.version
    return decider.consult(live, request)
