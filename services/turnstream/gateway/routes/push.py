"""A browser's subscription to Web Push."""

import base64
from typing import Any
from urllib.parse import urlsplit

from litestar import Request, delete, get, post, put
from litestar.params import JSONBody

from turnstream.contracts import push as p
from turnstream.contracts.errors import Rejected
from turnstream.gateway.caller import Caller, Visit
from turnstream.players import pushes
from turnstream.runtime.clock import now_ms


def _device_of(caller: Visit) -> str:
    caller.require_player()
    if caller.device_id is None:
        detail = "a push subscription belongs to a browser, so send its cookie and no bearer token"
        raise Rejected(409, "not_a_device", detail)
    return caller.device_id


async def _host_key(caller: Visit) -> pushes.HostKey:
    """The first browser that needs the key has it made."""
    redis = caller.gateway.redis
    if not pushes.services_in(caller.gateway.settings.push_hosts):
        raise Rejected(422, "push_off", "this host sends no pushes")
    if key := await pushes.host_key(redis):
        return key
    from webpush.vapid import VAPID  # type: ignore[import-untyped]

    return await pushes.keep_first_key(redis, pushes.HostKey(*VAPID.generate_keys()))


def _require_public_key(p256dh: str) -> None:
    # Imported here, so that a host where nobody subscribes does not load it.
    from cryptography.hazmat.primitives.asymmetric import ec

    try:
        point = base64.urlsafe_b64decode(f"{p256dh}=")
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    except ValueError:
        raise Rejected(400, "malformed", "`keys.p256dh` is not a P-256 public key") from None


@get("/me/push", summary="Whether this host sends pushes, and the calling browser's subscription")
async def read_push(caller: Caller) -> p.PushDocument:
    gateway = caller.gateway
    own = await pushes.of_device(gateway.redis, caller.me.player_id, caller.device_id or "")
    available = bool(pushes.services_in(gateway.settings.push_hosts))
    return p.PushDocument(available, own.endpoint if own else None, own.language if own else None)


@post("/me/push/key", status_code=200, summary="The host's public key, with which to subscribe")
async def read_key(caller: Caller) -> p.PushKeyDocument:
    caller.require_player()
    return p.PushKeyDocument((await _host_key(caller)).for_browsers)


@put("/me/push", summary="Set or renew the calling browser's subscription")
async def subscribe(
    request: Request[Any, Any, Any], caller: Caller, data: JSONBody[p.NewPushSubscription]
) -> p.PushDocument:
    gateway, device_id, player_id = caller.gateway, _device_of(caller), caller.me.player_id
    await _host_key(caller)
    if refusal := pushes.refusal(data.endpoint, gateway.settings.push_hosts):
        raise Rejected(422, "push_not_allowed", refusal)
    _require_public_key(data.keys.p256dh)
    earlier = await pushes.of_device(gateway.redis, player_id, device_id)
    subscription = p.PushSubscription(
        data.endpoint,
        data.keys.p256dh,
        data.keys.auth,
        language=data.language or (earlier.language if earlier else "en"),
        site=_site_of(gateway.settings.public_url or request.headers.get("origin", "")),
        since=earlier.since if earlier else now_ms(),
    )
    await pushes.subscribe(gateway.redis, player_id, device_id, subscription)
    return p.PushDocument(True, subscription.endpoint, subscription.language)


def _site_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "localhost")[:253]
    except ValueError:
        raise Rejected(400, "malformed", "the Origin header is not a URL") from None


@delete("/me/push", summary="End the calling browser's subscription")
async def unsubscribe(caller: Caller) -> None:
    await pushes.unsubscribe(caller.gateway.redis, caller.me.player_id, _device_of(caller))


ROUTES = [read_push, read_key, subscribe, unsubscribe]
