"""Taking a seat, before the start or when one has been vacated."""

from turnstream.contracts.entries import SeatTaken
from turnstream.contracts.envelopes import Request
from turnstream.contracts.errors import Rejected
from turnstream.contracts.tables import BotLevel
from turnstream.engine.table import Table
from turnstream.writer.live import LiveTable
from turnstream.writer.work import Work


def require_creator(table: Table, request: Request) -> None:
    if request.player_id != table.header.creator:
        raise Rejected(403, "not_creator", "only the table's creator may do that")


def require_unfinished(table: Table) -> None:
    if table.sealed:
        raise Rejected(409, "game_over", f"the table is {table.status}")


def require_taken(table: Table, seat: int) -> None:
    if not 0 <= seat < table.header.seats:
        raise Rejected(422, "no_such_seat", f"the seats are 0 to {table.header.seats - 1}")
    if table.players[seat].empty:
        raise Rejected(409, "seat_empty", f"seat {seat} is empty")


def _free_seat(table: Table) -> int:
    for seat, who in enumerate(table.players):
        if who.empty:
            return seat
    raise Rejected(409, "table_full", "every seat is taken")


def join(live: LiveTable, request: Request, work: Work, nonce: str | None) -> int:
    table, player_id = live.table, request.player_id
    require_unfinished(table)
    own = table.seats_of(player_id)
    if own and not (table.header.settings.hot_seat and player_id == table.header.creator):
        return own[0]
    seat = _free_seat(table)
    if table.status == "playing":
        if player_id in table.former_players:
            raise Rejected(403, "removed", "you have left this game, and know another seat's view")
        nonce = None  # The seed is fixed.
    return work.write(live, request, SeatTaken(seat, player_id, nonce=nonce))


def add_bot(live: LiveTable, request: Request, work: Work, level: BotLevel) -> int:
    require_creator(live.table, request)
    require_unfinished(live.table)
    return work.write(live, request, SeatTaken(_free_seat(live.table), bot=level))
