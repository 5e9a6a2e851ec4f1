"""What moderators do about reports, invitations and tables, and the record of all they do."""

from collections.abc import Iterable
from typing import Annotated

import msgspec
from litestar import delete, get, post
from litestar.params import FromPath, JSONBody, PathParameter, QueryParameter
from msgspec.structs import replace

from turnstream.contracts.commands import Abandon
from turnstream.contracts.envelopes import Delivery, SelectiveFrame
from turnstream.contracts.errors import Rejected
from turnstream.contracts.frames import VoidedFrame
from turnstream.contracts.moderation import (
    InvitationCode,
    Invitations,
    NewInvitation,
    OpenReports,
    RecordPage,
)
from turnstream.contracts.services import SESSIONS
from turnstream.eventlog import voids
from turnstream.gateway.caller import Caller, Key, Visit
from turnstream.gateway.input import clean_line
from turnstream.gateway.moderation import invitations, powers, record, reports
from turnstream.gateway.routes import complaints, sanctions
from turnstream.gateway.routes.lists import PAGE, Limit
from turnstream.store import messaging


async def _names(caller: Visit, player_ids: Iterable[str | None]) -> dict[str, str]:
    names = await caller.gateway.players.names(player_ids)
    return {player_id: name for player_id, name in names.items() if player_id}


@get("/moderation/reports", summary="The open reports, oldest first")
async def open_reports(caller: Caller) -> OpenReports:
    found = await reports.open_for(caller.gateway.redis, await powers.require_moderator(caller))
    people = (player_id for one in found for player_id in (one.reporter_id, one.player_id))
    return OpenReports(found, await _names(caller, people))


@delete("/moderation/reports/{report_id:str}", summary="Close a report, and drop its evidence")
async def close_report(caller: Caller, report_id: FromPath[str]) -> None:
    redis, moderator_id = caller.gateway.redis, await powers.require_moderator(caller)
    for report in await reports.open_for(redis, moderator_id):
        if report.report_id == report_id:
            await record.add(redis, "report_closed", moderator_id, player_id=report.player_id)
            await reports.close(redis, report_id)


@get("/moderation/invitations", summary="The invitations that can still be used")
async def usable_invitations(caller: Caller) -> Invitations:
    await powers.require_moderator(caller)
    caller.charge(20)
    found = await invitations.every_usable(caller.gateway.redis)
    return Invitations(found, await _names(caller, (one.made_by for one in found)))


@post("/moderation/invitations", summary="Make an invitation")
async def invite(caller: Caller, data: JSONBody[NewInvitation]) -> InvitationCode:
    redis, moderator_id = caller.gateway.redis, await powers.require_moderator(caller)
    label = clean_line(data.label, "a label") if data.label.strip() else ""
    made = await invitations.make(redis, moderator_id, replace(data, label=label))
    # If this fails, nobody learns the code, so no usable invitation goes unrecorded.
    await record.add(
        redis, "invited", moderator_id, invitation_id=made.invitation_id, count=data.uses
    )
    return made


@delete("/moderation/invitations/{invitation_id:str}", summary="Revoke an invitation")
async def revoke_invitation(
    caller: Caller, invitation_id: Annotated[str, PathParameter(pattern=r"^[0-9a-f]{64}$")]
) -> None:
    redis, moderator_id = caller.gateway.redis, await powers.require_moderator(caller)
    if await invitations.exists(redis, invitation_id):
        await record.add(redis, "invitation_revoked", moderator_id, invitation_id=invitation_id)
        await invitations.revoke(redis, invitation_id)


@post("/moderation/tables/{table_id:str}/end", status_code=204, summary="End a table, unfinished")
async def end_table(caller: Caller, table_id: FromPath[str], key: Key = None) -> None:
    gateway, moderator_id = caller.gateway, await powers.require_moderator(caller)
    info = await gateway.table(table_id)
    if info.ending == "operator":
        return
    if info.ended_at:
        raise Rejected(409, "game_over", f"the table is {info.status}")
    await gateway.require_running(SESSIONS)
    await record.add(gateway.redis, "table_ended", moderator_id, table_id=table_id)
    await gateway.dispatcher.ask(table_id, Abandon("operator"), key=key, service=SESSIONS)


@post("/moderation/tables/{table_id:str}/void", status_code=204, summary="Void a result, for good")
async def void_result(caller: Caller, table_id: FromPath[str]) -> None:
    redis, moderator_id = caller.gateway.redis, await powers.require_moderator(caller)
    if (await caller.gateway.table(table_id)).status != "finished":
        raise Rejected(409, "no_result", "only a finished game has a result to void")
    if not await voids.voided(redis, [table_id]):
        await record.add(redis, "result_voided", moderator_id, table_id=table_id)
        await voids.void(redis, table_id, moderator_id)
    frame = SelectiveFrame(table_id, msgspec.json.encode(VoidedFrame(table_id)), needs_names=True)
    await messaging.tell_gateways(redis, Delivery(selective_frame=frame))


@get("/moderation/record", summary="What moderators have done, newest first")
async def read_record(
    caller: Caller,
    after: Annotated[str | None, QueryParameter(pattern=r"^[1-9][0-9]{0,14}-[0-9]{1,15}$")] = None,
    limit: Limit = PAGE,
) -> RecordPage:
    await powers.require_moderator(caller)
    acts, more = await record.newest(caller.gateway.redis, after and after.strip(), limit)
    people = (player_id for act in acts for player_id in (act.moderator_id, act.player_id))
    return RecordPage(acts, await _names(caller, people), more)


ROUTES = [
    *complaints.ROUTES,
    *sanctions.ROUTES,
    open_reports,
    close_report,
    usable_invitations,
    invite,
    revoke_invitation,
    end_table,
    void_result,
    read_record,
]
