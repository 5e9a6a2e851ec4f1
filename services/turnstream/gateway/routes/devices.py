"""Signing a browser in and out, a player's signed-in browsers, and their token."""

from typing import Annotated, Any

from litestar import Request, Response, delete, get, post
from litestar.di import Provide
from litestar.params import JSONBody, PathParameter

from turnstream.contracts.api import Credentials
from turnstream.contracts.errors import Rejected
from turnstream.contracts.people import DeviceList, NewToken, SignedIn
from turnstream.gateway import accounts, browsers, cookies
from turnstream.gateway.caller import BAD_TOKEN, OPEN, Caller, identify_leniently, token_of
from turnstream.players import devices


@post(
    "/session",
    status_code=200,
    summary="Sign this browser in with the bearer token, or else renew its cookie",
    dependencies={"caller": Provide(identify_leniently)},
    opt=OPEN,
)
async def open_session(request: Request[Any, Any, Any], caller: Caller) -> Response[SignedIn]:
    if caller.reader:
        cookie = await browsers.sign_in(request, caller.reader.player_id)
        return Response(SignedIn(caller.reader), cookies=[cookie])
    if "authorization" in request.headers:
        raise Rejected.of(caller.refusal or BAD_TOKEN)
    if caller.refusal and caller.refusal.code == "banned":
        raise Rejected.of(caller.refusal)
    return Response(SignedIn(None))


@delete(
    "/session",
    status_code=200,
    summary="Sign this browser out",
    dependencies={"caller": Provide(identify_leniently)},
    opt=OPEN,
)
async def close_session(request: Request[Any, Any, Any], caller: Caller) -> Response[SignedIn]:
    if caller.device_id:
        await accounts.sign_out(caller.gateway.redis, caller.me.player_id, [caller.device_id])
    removal = cookies.make(caller.gateway.settings, request.headers, "")
    return Response(SignedIn(None), cookies=[removal])


@get("/me/devices", summary="The browsers in which the caller is signed in")
async def list_devices(caller: Caller) -> DeviceList:
    found = await devices.of_player(caller.gateway.redis, caller.me.player_id)
    return DeviceList(found, caller.device_id)


@delete("/me/devices/{device_id:str}", summary="Sign one browser out")
async def sign_out(caller: Caller, device_id: Annotated[str, PathParameter(max_length=64)]) -> None:
    await accounts.sign_out(caller.gateway.redis, caller.me.player_id, [device_id])


@post(
    "/me/token",
    status_code=200,
    summary="Get a new token, which ends the old one everywhere",
    # A repeat comes with the token that its first attempt has ended.
    dependencies={"caller": Provide(identify_leniently)},
    opt=OPEN,
)
async def reissue(
    request: Request[Any, Any, Any], caller: Caller, data: JSONBody[NewToken]
) -> Credentials:
    gateway = caller.gateway
    if data.retry_key is None and caller.reader is None:
        raise Rejected.of(caller.refusal or BAD_TOKEN)
    credentials = await gateway.players.replace_token(
        caller.token or token_of(request), data.retry_key
    )
    if credentials is None:
        raise Rejected.of(caller.refusal or BAD_TOKEN)
    found = await devices.of_player(gateway.redis, credentials.player_id)
    kept = [
        one.device_id for one in found if data.keep_devices or one.device_id == caller.device_id
    ]
    await accounts.end_old_token(gateway.redis, credentials, kept)
    return credentials


ROUTES = [open_session, close_session, list_devices, sign_out, reissue]
