"""What moderators do about players: find, mute, ban and rename them."""

from typing import Annotated

from litestar import delete, get, put
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter

from turnstream.contracts import limits
from turnstream.contracts.api import Rename
from turnstream.contracts.envelopes import Delivery
from turnstream.contracts.moderation import FoundPlayers, NewMute, PlayerStatus
from turnstream.gateway import accounts, chat, names
from turnstream.gateway.caller import Caller
from turnstream.gateway.moderation import powers, record, statuses
from turnstream.gateway.moderation.statuses import MUTED, NAME_LOCKED, UNTIL_LIFTED
from turnstream.players.records import BANNED
from turnstream.runtime.clock import now_ms
from turnstream.store import messaging

PLAYERS_SHOWN = 50
_PLAYERS_PER_READ = 1000
_PLAYER = "/moderation/players/{player_id:str}"


@get("/moderation/players", summary="Find players by a part of their name, or by their id")
async def find_players(
    caller: Caller,
    name: Annotated[str, QueryParameter(max_length=limits.KEY_CHARS)] = "",
    restricted: FromQuery[bool] = False,
) -> FoundPlayers:
    await powers.require_moderator(caller)
    caller.charge(20)
    wanted = names.for_search(name.strip())

    def matches(one: PlayerStatus) -> bool:
        is_named = wanted == one.player_id or wanted in names.for_search(one.name)
        return is_named and (not restricted or one.muted or one.banned or one.name_locked)

    ids = list({player_id async for player_id in caller.gateway.players.ids()})
    found: list[PlayerStatus] = []
    for start in range(0, len(ids), _PLAYERS_PER_READ):
        some = ids[start : start + _PLAYERS_PER_READ]
        found += filter(matches, await statuses.of_players(caller.gateway.redis, some))
    found.sort(key=lambda one: (one.name.casefold(), one.player_id))
    return FoundPlayers(found[:PLAYERS_SHOWN], len(found))


@get(_PLAYER, summary="What moderators have imposed on a player")
async def player_status(caller: Caller, player_id: FromPath[str]) -> PlayerStatus:
    await powers.require_moderator(caller)
    return await statuses.require_player(caller.gateway.redis, player_id)


@put(f"{_PLAYER}/mute", status_code=204, summary="Mute a player, for a time or until lifted")
async def mute(caller: Caller, player_id: FromPath[str], data: JSONBody[NewMute]) -> None:
    redis, moderator_id = caller.gateway.redis, await powers.require_moderator(caller)
    await powers.require_ordinary_player(caller, player_id)
    await record.add(redis, "muted", moderator_id, player_id=player_id, seconds=data.seconds)
    until = now_ms() + data.seconds * 1000 if data.seconds else UNTIL_LIFTED
    await caller.gateway.players.update(player_id, **{MUTED: str(until)})


@delete(f"{_PLAYER}/mute", summary="Lift a mute")
async def unmute(caller: Caller, player_id: FromPath[str]) -> None:
    redis, moderator_id = caller.gateway.redis, await powers.require_moderator(caller)
    if (await statuses.require_player(redis, player_id)).muted:
        await record.add(redis, "unmuted", moderator_id, player_id=player_id)
        await statuses.lift(redis, player_id, MUTED)


@put(f"{_PLAYER}/ban", status_code=204, summary="Ban a player, who leaves or resigns their tables")
async def ban(caller: Caller, player_id: FromPath[str]) -> None:
    gateway, moderator_id = caller.gateway, await powers.require_moderator(caller)
    if not (await powers.require_ordinary_player(caller, player_id)).banned:
        await record.add(gateway.redis, "banned", moderator_id, player_id=player_id)
        await gateway.players.update(player_id, **{BANNED: "1"})
    # A repeat does these again, since the first attempt may have failed before it came to them.
    await messaging.tell_gateways(gateway.redis, Delivery(signed_out=player_id))
    await accounts.leave_tables(gateway.redis, gateway.dispatcher, player_id)


@delete(f"{_PLAYER}/ban", summary="Lift a ban")
async def unban(caller: Caller, player_id: FromPath[str]) -> None:
    redis, moderator_id = caller.gateway.redis, await powers.require_moderator(caller)
    if (await statuses.require_player(redis, player_id)).banned:
        await record.add(redis, "unbanned", moderator_id, player_id=player_id)
        await statuses.lift(redis, player_id, BANNED)


@put(f"{_PLAYER}/name", status_code=204, summary="Give a player a name that they cannot change")
async def impose_name(caller: Caller, player_id: FromPath[str], data: JSONBody[Rename]) -> None:
    redis, moderator_id = caller.gateway.redis, await powers.require_moderator(caller)
    status = await powers.require_ordinary_player(caller, player_id)
    name = names.clean_name(data.name)
    if not (status.name_locked and status.name == name):
        await record.add(redis, "renamed", moderator_id, player_id=player_id)
        await caller.gateway.players.update(player_id, **{"name": name, NAME_LOCKED: "1"})
    await accounts.announce_name(redis, player_id, await chat.tables_of(redis, player_id))


@delete(f"{_PLAYER}/name", summary="Let a player choose their own name again")
async def unlock_name(caller: Caller, player_id: FromPath[str]) -> None:
    redis, moderator_id = caller.gateway.redis, await powers.require_moderator(caller)
    if (await statuses.require_player(redis, player_id)).name_locked:
        await record.add(redis, "name_unlocked", moderator_id, player_id=player_id)
        await statuses.lift(redis, player_id, NAME_LOCKED)


ROUTES = [find_players, player_status, mute, unmute, ban, unban, impose_name, unlock_name]
