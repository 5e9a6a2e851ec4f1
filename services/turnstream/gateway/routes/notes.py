"""A player's private notes on a table."""

from litestar import get, put
from litestar.params import FromPath, JSONBody

from turnstream.contracts.errors import Rejected
from turnstream.contracts.people import Notes, NotesChange
from turnstream.gateway.caller import BAD_TOKEN, Caller
from turnstream.gateway.input import clean_line
from turnstream.players import notes


@get("/tables/{table_id:str}/notes", summary="The caller's private notes on a table")
async def read_notes(caller: Caller, table_id: FromPath[str]) -> Notes:
    player_id, info = caller.me.player_id, await caller.gateway.table(table_id)
    return await notes.read(caller.gateway.redis, player_id, table_id, info.seats)


@put("/tables/{table_id:str}/notes", summary="Change one's private notes on a table")
async def write_notes(
    caller: Caller, table_id: FromPath[str], data: JSONBody[NotesChange]
) -> Notes:
    redis, player_id = caller.gateway.redis, caller.me.player_id
    caller.charge(4)
    info = await caller.gateway.table(table_id)
    if data.seat_names:
        if len(data.seat_names) > info.seats:
            raise Rejected(422, "no_such_seat", f"the table has only {info.seats} seats to name")
        data.seat_names = [name and clean_line(name, "a name") for name in data.seat_names]
    if not await notes.write(redis, player_id, table_id, data):
        raise Rejected.of(BAD_TOKEN)
    return await notes.read(redis, player_id, table_id, info.seats)


ROUTES = [read_notes, write_notes]
