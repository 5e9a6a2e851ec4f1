"""Players, their names, and how far they have read their notices."""

from functools import partial

from litestar import delete, get, patch, post, put
from litestar.params import JSONBody

from turnstream.contracts.api import Credentials, Me, NewPlayer, Rename
from turnstream.contracts.errors import Rejected
from turnstream.contracts.people import ReadMark
from turnstream.gateway import accounts, chat
from turnstream.gateway.caller import BAD_TOKEN, OPEN, Caller
from turnstream.gateway.context import Gateway
from turnstream.gateway.moderation import statuses
from turnstream.gateway.names import clean_name
from turnstream.players import read_marks
from turnstream.runtime.clock import now_ms

_RENAME_COST = 50
_CHAT_TABLES_PER_REQUEST = 20
_CLOCK_SKEW_MS = 60_000


async def _admit(gateway: Gateway, data: NewPlayer) -> None:
    if not gateway.settings.needs_invitation:
        return
    if data.invite is None:
        raise Rejected(403, "invite_required", "this host takes new players by invitation")
    if not await gateway.players.use_invite(data.invite, data.retry_key):
        raise Rejected(403, "bad_invite", "the invitation is unknown, used up or too old")


@post("/players", summary="Become a player", opt=OPEN)
async def create_player(caller: Caller, data: JSONBody[NewPlayer]) -> Credentials:
    caller.charge(4)
    players, name = caller.gateway.players, clean_name(data.name)
    admit = partial(_admit, caller.gateway, data)
    if data.retry_key is None:
        await admit()
        return await players.create(name)
    credentials = await players.create_once(name, data.retry_key, admit)
    if credentials is None:
        raise Rejected(401, "unauthorized", "the token of that sign-up has ended; use a new key")
    return credentials


@get("/me", summary="The caller")
async def me(caller: Caller) -> Me:
    return caller.me


@patch("/me", summary="Change one's name")
async def rename(caller: Caller, data: JSONBody[Rename]) -> Me:
    redis, renamed = caller.gateway.redis, Me(caller.me.player_id, clean_name(data.name))
    chat_tables = await chat.tables_of(redis, renamed.player_id)
    caller.charge(_RENAME_COST + len(chat_tables) // _CHAT_TABLES_PER_REQUEST)
    await statuses.require_voice(redis, renamed.player_id)
    if not await statuses.rename_self(redis, renamed.player_id, renamed.name):
        raise Rejected.of(BAD_TOKEN)
    await accounts.announce_name(redis, renamed.player_id, chat_tables)
    return renamed


@delete("/me", summary="Erase oneself, leaving or resigning every unfinished table")
async def erase(caller: Caller) -> None:
    await accounts.erase(caller.gateway.redis, caller.gateway.dispatcher, caller.me.player_id)


@get("/me/notifications/read", summary="How far the caller has read their notices")
async def read_mark(caller: Caller) -> ReadMark:
    return ReadMark(await read_marks.read(caller.gateway.redis, caller.me.player_id))


@put("/me/notifications/read", summary="Mark one's notices as read, up to a time")
async def mark_read(caller: Caller, data: JSONBody[ReadMark]) -> ReadMark:
    # The mark never goes back, so one in the far future would hide new notices for good.
    up_to = min(data.up_to, now_ms() + _CLOCK_SKEW_MS)
    mark = await read_marks.advance(caller.gateway.redis, caller.me.player_id, up_to)
    if mark is None:
        raise Rejected.of(BAD_TOKEN)
    return ReadMark(mark)


ROUTES = [create_player, me, rename, erase, read_mark, mark_read]
