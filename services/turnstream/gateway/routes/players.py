"""Players and their tokens."""

from litestar import delete, get, patch, post

from turnstream.contracts.api import Credentials, Me, NewPlayer, Rename
from turnstream.contracts.errors import Rejected
from turnstream.gateway import accounts
from turnstream.gateway.caller import Caller
from turnstream.gateway.input import clean_line


@post("/players", summary="Become a player")
async def create_player(caller: Caller, data: NewPlayer) -> Credentials:
    caller.charge(4)
    players, name = caller.gateway.players, clean_line(data.name, "a name")
    if caller.gateway.settings.invite_only:
        if data.invite is None:
            raise Rejected(403, "invite_required", "this host takes new players by invitation")
        if not await players.use_invite(data.invite):
            raise Rejected(403, "bad_invite", "the invitation is unknown, used up or too old")
    return await players.create(name)


@get("/me", summary="The caller")
async def me(caller: Caller) -> Me:
    return caller.me


@patch("/me", summary="Change one's name")
async def rename(caller: Caller, data: Rename) -> Me:
    renamed = Me(caller.me.player_id, clean_line(data.name, "a name"))
    await caller.gateway.players.update(renamed.player_id, name=renamed.name)
    return renamed


@post("/me/token", status_code=200, summary="Get a new token, which ends the old one everywhere")
async def reissue(caller: Caller) -> Credentials:
    credentials = await accounts.reissue(caller.gateway.redis, caller.me.player_id)
    if credentials is None:
        raise Rejected(401, "unauthorized", "the player has been erased")
    return credentials


@delete("/me", summary="Erase oneself, leaving or resigning every unfinished table")
async def erase(caller: Caller) -> None:
    await accounts.erase(caller.gateway.redis, caller.gateway.dispatcher, caller.me.player_id)


ROUTES = [create_player, me, rename, reissue, erase]
