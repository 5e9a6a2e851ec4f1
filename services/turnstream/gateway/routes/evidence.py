"""Logs, their audit, and replays."""

import asyncio
from typing import Annotated, Any

from litestar import Request, Response, get, post
from litestar.openapi.spec import OpenAPIMediaType, Operation, RequestBody, Schema
from litestar.params import FromPath, FromQuery, QueryParameter

from turnstream.contracts import api, limits
from turnstream.contracts import commands as c
from turnstream.contracts.errors import Rejected
from turnstream.contracts.services import SESSIONS
from turnstream.engine import audit
from turnstream.engine.bots import Review
from turnstream.engine.errors import BadInput
from turnstream.engine.export import to_jsonl
from turnstream.eventlog import catalog
from turnstream.gateway.caller import Caller, address_of, passed_on
from turnstream.gateway.routes.play import SeatQuery
from turnstream.runtime.turnstile import Turnstile

JSON_LINES = "application/x-ndjson"
_INFLATED_BYTES = 4 * limits.LOG_UPLOAD_BYTES
_READING = Turnstile("logs", per_sender=8, in_all=64)
"""Uploads are read one at a time, since each reading thread slows the whole gateway down."""


@get("/tables/{table_id:str}/log", media_type=JSON_LINES, summary="The log of an ended game")
async def log(caller: Caller, table_id: FromPath[str]) -> Response[str]:
    gateway = caller.gateway
    caller.charge(4)
    if (await gateway.table(table_id)).ended_at is None:
        raise Rejected(403, "game_not_over", "the log stays closed until the game is over")
    stored = await gateway.logs.read(table_id)
    # The sessions service is about to seal the log. Asking it to do so waits until it has.
    if stored and stored.seal is None:
        await gateway.dispatcher.ask(table_id, c.SealLog(), service=SESSIONS)
        stored = await gateway.logs.read(table_id)
    if not (stored and stored.seal):
        raise Rejected(503, "not_sealed", "the log has not been signed yet")
    headers = {"content-disposition": f'attachment; filename="{table_id}.jsonl"'}
    return Response(to_jsonl(stored).decode(), media_type=JSON_LINES, headers=headers)


@get("/tables/{table_id:str}/replay", summary="Every moment of a game, through one seat's eyes")
async def replay(
    caller: Caller,
    table_id: FromPath[str],
    seat: SeatQuery = None,
    face_up: FromQuery[bool] = False,
) -> Response[api.Replay]:
    return passed_on(await caller.slow_query(table_id, c.GetReplay(seat, face_up)))


@get("/tables/{table_id:str}/review", summary="Each seat's chance of winning through a game")
async def review(caller: Caller, table_id: FromPath[str]) -> Response[Review]:
    return passed_on(await caller.slow_query(table_id, c.GetReview(), cost=500))


class _TakesAFile(Operation):
    def __init__(self, **fields: Any) -> None:
        file = OpenAPIMediaType(schema=Schema(content_media_type="application/octet-stream"))
        body = RequestBody({"application/octet-stream": file}, "An exported log.", required=True)
        super().__init__(**{**fields, "request_body": body})


@post("/logs", status_code=200, operation_class=_TakesAFile, summary="Audit and replay a log file")
async def inspect(
    request: Request[Any, Any, Any],
    caller: Caller,
    seat: SeatQuery = None,
    face_up: FromQuery[bool] = False,
    key: Annotated[str | None, QueryParameter(pattern="^[0-9a-f]{64}$")] = None,
    receipt: Annotated[list[str] | None, QueryParameter(max_items=64)] = None,
) -> Response[api.Inspection]:
    gateway, file = caller.gateway, await request.body()
    caller.charge(50)
    sender = caller.reader.player_id if caller.reader else address_of(request.scope)
    try:
        async with _READING.turn(sender):
            parsed = await asyncio.to_thread(audit.read_log, file, _INFLATED_BYTES)
    except BadInput as error:
        raise Rejected(422, "not_a_log", str(error)) from None
    services = [
        info.service
        for info in await catalog.rulesets(gateway.redis)
        if (info.id, info.version) == (parsed.header.ruleset, parsed.ruleset_version)
    ]
    if not services:
        detail = f"this host does not have version {parsed.ruleset_version} of that game"
        raise Rejected(422, "unknown_ruleset", detail)
    query = c.InspectLog(file, seat, face_up, key, tuple(receipt or ()))
    anywhere = await gateway.new_table_id()
    return passed_on(await caller.slow_query(anywhere, query, services[0]))


ROUTES = [log, replay, review, inspect]
