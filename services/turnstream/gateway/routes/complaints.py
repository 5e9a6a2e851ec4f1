"""What any player can do about another: block them, or report them to the moderators."""

from litestar import delete, get, post, put
from litestar.params import FromPath, JSONBody

from turnstream.contracts.api import Me
from turnstream.contracts.errors import Rejected
from turnstream.contracts.moderation import NewReport, OwnStatus, PlayerReport, PlayerStatus
from turnstream.gateway import chat
from turnstream.gateway.caller import Caller, Visit
from turnstream.gateway.input import clean_line
from turnstream.gateway.moderation import blocks, reports, statuses
from turnstream.gateway.routes.chat import require_in_circle
from turnstream.players.records import is_player_id
from turnstream.runtime.clock import now_ms


@get("/me/moderation", summary="The caller's role and sanctions, and whom they have blocked")
async def own_status(caller: Caller) -> OwnStatus:
    redis, player_id = caller.gateway.redis, caller.me.player_id
    status = await statuses.require_player(redis, player_id)
    names = await caller.gateway.players.names(await blocks.blocked_by(redis, player_id))
    blocked = [Me(one, name) for one, name in names.items() if one]
    blocked.sort(key=lambda one: (one.name.casefold(), one.player_id))
    waiting = await reports.open_for(redis, player_id) if status.moderator else []
    return OwnStatus(status, blocked, len(waiting))


async def _require_another(caller: Visit, player_id: str) -> PlayerStatus:
    if player_id == caller.me.player_id:
        raise Rejected(422, "bad_input", "you cannot block or report yourself")
    return await statuses.require_player(caller.gateway.redis, player_id)


@put("/me/blocks/{player_id:str}", status_code=204, summary="Block a player")
async def block(caller: Caller, player_id: FromPath[str]) -> None:
    await _require_another(caller, player_id)
    await blocks.add(caller.gateway.redis, caller.me.player_id, player_id)


@delete("/me/blocks/{player_id:str}", summary="Lift a block")
async def unblock(caller: Caller, player_id: FromPath[str]) -> None:
    blocker = caller.me.player_id
    if is_player_id(player_id):
        await blocks.remove(caller.gateway.redis, blocker, player_id)


async def _evidence(caller: Visit, data: NewReport) -> str | None:
    """The text of the reported message, if there is one."""
    if data.table_id is None:
        if data.message_id:
            raise Rejected(422, "bad_input", "message_id needs table_id")
        return None
    # A report opens a closed chat to the moderators, so only someone who is in it may make one.
    await require_in_circle(caller, await caller.gateway.table(data.table_id))
    if data.message_id is None:
        return None
    for message in await chat.read(caller.gateway.redis, data.table_id):
        if (message.id, message.player_id) == (data.message_id, data.player_id):
            return message.text
    raise Rejected(404, "not_found", "that player has no such message at that table")


@post("/reports", status_code=204, summary="Report a player, or one of their messages")
async def report(caller: Caller, data: JSONBody[NewReport]) -> None:
    redis, reporter_id = caller.gateway.redis, caller.me.player_id
    caller.charge(50)
    reported = await _require_another(caller, data.player_id)
    note = clean_line(data.note, "a note") if data.note.strip() else ""
    text = await _evidence(caller, data)
    if not await statuses.moderators(redis):
        raise Rejected(409, "no_moderators", "this host has no moderator to read a report")
    filed = PlayerReport(
        report_id=reports.id_for(reporter_id, data.player_id, data.table_id, data.message_id, note),
        at=now_ms(),
        reporter_id=reporter_id,
        player_id=data.player_id,
        name=reported.name,
        note=note,
        table_id=data.table_id,
        message_id=data.message_id,
        text=text,
    )
    await reports.file(redis, filed)


ROUTES = [own_status, block, unblock, report]
