"""All that moderation stores about one player: for their download, and for their erasure."""

from msgspec.structs import replace

from turnstream.contracts.moderation import ModerationData
from turnstream.gateway.moderation import blocks, invitations, record, reports, statuses
from turnstream.store.connection import Connection


async def of_player(redis: Connection, player_id: str) -> ModerationData:
    """It tells neither who has blocked the player, nor who has reported them."""
    open_reports = await reports.every_open(redis)
    return ModerationData(
        status=next(iter(await statuses.of_players(redis, [player_id])), None),
        blocked=sorted(await blocks.blocked_by(redis, player_id)),
        reports_made=[one for one in open_reports if one.reporter_id == player_id],
        reports_received=[
            replace(one, report_id="", reporter_id="", note="", table_id=None)
            for one in open_reports
            if one.player_id == player_id
        ],
        invitations=await invitations.made_by(redis, player_id),
        acts=[
            act if act.moderator_id == player_id else replace(act, table_id=None)
            async for act in record.every_act(redis)
            if player_id in (act.moderator_id, act.player_id)
        ],
    )


async def erase(redis: Connection, player_id: str) -> None:
    await statuses.dismiss(redis, player_id)
    await blocks.erase(redis, player_id)
    await reports.erase(redis, player_id)
    await invitations.erase(redis, player_id)
