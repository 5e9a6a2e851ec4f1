"""Seeing and playing a game."""

from typing import Annotated, TypeAlias

import msgspec
from litestar import Response, get, post
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter

from turnstream.contracts import api, limits
from turnstream.contracts import commands as c
from turnstream.contracts.api import VersionAnswer
from turnstream.contracts.views import View
from turnstream.gateway.caller import Caller, Key, passed_on

VersionQuery: TypeAlias = Annotated[int | None, QueryParameter(ge=0, le=api.MAX_VERSION)]
SeatQuery: TypeAlias = Annotated[int | None, QueryParameter(ge=0, lt=limits.SEATS)]


@get("/tables/{table_id:str}/view", summary="The game as the caller may see it")
async def view(
    caller: Caller,
    table_id: FromPath[str],
    at: VersionQuery = None,
    seat: SeatQuery = None,
    face_up: FromQuery[bool] = False,
) -> Response[View]:
    query = c.GetView(at, seat, face_up)
    if at is None:
        return passed_on(await caller.query(table_id, query))
    return passed_on(await caller.slow_query(table_id, query, cost=2))


@get("/tables/{table_id:str}/events", summary="Entries as the caller may see them")
async def events(
    caller: Caller, table_id: FromPath[str], after: VersionQuery = None
) -> Response[api.EventPage]:
    return passed_on(await caller.query(table_id, c.GetEvents(after or 0)))


@post("/tables/{table_id:str}/moves", status_code=200, summary="Make a move")
async def move(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.MoveBody], key: Key = None
) -> VersionAnswer:
    command = c.MakeMove(msgspec.json.encode(data.move), data.expected_version, data.seat)
    return VersionAnswer(await caller.command(table_id, command, key))


@post("/tables/{table_id:str}/undo", status_code=200, summary="Undo, or ask the others to agree")
async def undo(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.UndoBody], key: Key = None
) -> VersionAnswer:
    command = c.Undo(data.scope, data.expected_version)
    return VersionAnswer(await caller.command(table_id, command, key))


@post("/tables/{table_id:str}/undo/answer", status_code=200, summary="Agree to an undo, or not")
async def answer_undo(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.UndoAnswer], key: Key = None
) -> VersionAnswer:
    return VersionAnswer(await caller.command(table_id, c.AnswerUndo(data.agree), key))


@post("/tables/{table_id:str}/orders", status_code=200, summary="Give or end a standing order")
async def order(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.OrderBody], key: Key = None
) -> VersionAnswer:
    return VersionAnswer(await caller.command(table_id, c.SetOrder(data.order, data.active), key))


@post("/tables/{table_id:str}/resign", status_code=200, summary="Leave one's seat to a bot")
async def resign(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.OwnSeat], key: Key = None
) -> VersionAnswer:
    return VersionAnswer(await caller.command(table_id, c.Resign(data.seat), key))


@post("/tables/{table_id:str}/claim", status_code=200, summary="Win against resigned seats")
async def claim(caller: Caller, table_id: FromPath[str], key: Key = None) -> VersionAnswer:
    return VersionAnswer(await caller.command(table_id, c.ClaimWin(), key))


@post("/tables/{table_id:str}/hurry", status_code=200, summary="Set a deadline for a move")
async def hurry(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.SeatChoice], key: Key = None
) -> VersionAnswer:
    return VersionAnswer(await caller.command(table_id, c.Hurry(data.seat), key))


@post("/tables/{table_id:str}/resume", status_code=200, summary="Take a timed-out seat back")
async def resume(caller: Caller, table_id: FromPath[str], key: Key = None) -> VersionAnswer:
    return VersionAnswer(await caller.command(table_id, c.ResumeSeat(), key))


@post("/tables/{table_id:str}/pause", status_code=200, summary="Pause or restart the clocks")
async def pause(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.PauseBody], key: Key = None
) -> VersionAnswer:
    command = c.PauseClocks(data.paused, data.seconds, data.ask)
    return VersionAnswer(await caller.command(table_id, command, key))


@post("/tables/{table_id:str}/pause/answer", status_code=200, summary="Agree to a pause, or not")
async def answer_pause(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.UndoAnswer], key: Key = None
) -> VersionAnswer:
    return VersionAnswer(await caller.command(table_id, c.AnswerPause(data.agree), key))


@get("/tables/{table_id:str}/hint", summary="What the strong bot would do, in an unrated game")
async def hint(caller: Caller, table_id: FromPath[str]) -> Response[api.Suggestion]:
    caller.require_player()
    return passed_on(await caller.slow_query(table_id, c.GetHint()))


ROUTES = [
    view,
    events,
    move,
    undo,
    answer_undo,
    order,
    resign,
    claim,
    hurry,
    resume,
    pause,
    answer_pause,
    hint,
]
