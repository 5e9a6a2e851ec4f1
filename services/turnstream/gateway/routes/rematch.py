"""Making and joining a rematch (T3)."""

from contextlib import suppress

import msgspec
from litestar import post
from litestar.params import FromPath, JSONBody

from turnstream.contracts import api
from turnstream.contracts import commands as c
from turnstream.contracts.errors import Rejected
from turnstream.contracts.frames import RematchFrame
from turnstream.contracts.tables import TableInfo
from turnstream.gateway.caller import Caller, Visit
from turnstream.gateway.moderation import blocks
from turnstream.gateway.routes.tables import make_table, plan_table
from turnstream.gateway.summaries import document, rematch_of


@post("/tables/{table_id:str}/rematch", status_code=200, summary="Make or join the rematch")
async def rematch(
    caller: Caller, table_id: FromPath[str], data: JSONBody[api.WithNonce]
) -> api.TableDocument:
    gateway, player_id = caller.gateway, caller.me.player_id
    info = await gateway.table(table_id)
    had = _seats_held(info, player_id)
    if not had and player_id != info.creator:
        raise Rejected(403, "not_seated", "a rematch is for those who played")
    if info.ended_at is None:
        raise Rejected(409, "game_not_over", "a rematch has to wait until the game is over")
    next_id, made = await rematch_of(gateway, table_id)
    await blocks.require_welcome(gateway.redis, player_id, made or info)
    if made is None:
        await make_table(caller, next_id, await _same_again(caller, info, had > 0, data.nonce))
        with suppress(Rejected):  # The old table's document names the rematch too.
            frame = msgspec.json.encode(RematchFrame(table_id, next_id))
            await caller.command(table_id, c.Announce(frame))
        made = await gateway.table(next_id)
    held = _seats_held(made, player_id)
    for seat in range(held, had if made.status == "open" else min(had, 1)):
        await caller.command(next_id, c.Join(None if seat else data.nonce))
    return await document(gateway, next_id, caller.reader)


def _seats_held(info: TableInfo, player_id: str) -> int:
    return sum(who.player_id == player_id for who in info.players)


async def _same_again(
    caller: Visit, info: TableInfo, sit: bool, nonce: str | None
) -> c.CreateTable:
    seated = [who.player_id for who in info.players if who.player_id]
    bots = {seat: who.bot for seat, who in enumerate(info.players) if who.bot and not who.player_id}
    not_erased = await caller.gateway.players.names(seated)
    # A table that never filled up has no company to keep.
    is_complete = len(seated) + len(bots) == info.seats
    kept_for = tuple(one for one in seated if one in not_erased and is_complete)
    settings = msgspec.structs.replace(info.settings, public=False)
    # Anyone who has the old table's id can work out the new one's.
    private_chat = not info.settings.public
    plan = await _plan(caller, info)
    levels, bot_seats = tuple(bots.values()), tuple(bots) if plan.kind.teams else ()
    return c.CreateTable(plan, settings, sit, nonce, levels, kept_for, private_chat, bot_seats)


async def _plan(caller: Visit, info: TableInfo) -> c.Plan:
    """The same choices under the game's current version, and with its current cards."""
    header, game = await caller.gateway.logs.header(info.table_id), info.ruleset
    assert header
    if header.origin:  # The position is one of the old version's.
        rest = (header.cards, header.custom_cards, header.origin, info.kind)
        return c.Plan(game, info.ruleset_version, info.seats, header.options, *rest)
    current = (await caller.gateway.rulesets())[game]
    offered = current.options_schema.get("properties", {})
    options = {name: value for name, value in header.options.items() if name in offered}
    if header.custom_cards:
        options["cards"] = header.cards
    return await plan_table(caller, info.table_id, current, info.seats, options)


ROUTES = [rematch]
