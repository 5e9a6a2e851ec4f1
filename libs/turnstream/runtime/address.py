"""The address at which players reach the running system, for the links that operators print."""

import socket

import msgspec

from turnstream.contracts.services import GATEWAY
from turnstream.runtime.service import Service
from turnstream.store import leases
from turnstream.store.connection import Connection
from turnstream.store.full import call_even_if_full

RENEW_SECONDS = 60


class _Noted(msgspec.Struct, order=True):
    is_public: bool
    url: str


def key_of(process: str) -> str:
    return f"ts:{{system}}:address:{process}"


def url_of(host: str, listener: socket.socket) -> str:
    name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    return f"http://{name}:{listener.getsockname()[1]}"


async def note(gateway: Service) -> None:
    """The note lapses a little after its gateway has stopped renewing it."""
    if gateway.listener:
        public = gateway.settings.public_url
        noted = _Noted(bool(public), public or url_of(gateway.settings.host, gateway.listener))
        value, key = msgspec.msgpack.encode(noted), key_of(gateway.process)
        await call_even_if_full(gateway.redis, "SET", key, value, "EX", 3 * RENEW_SECONDS)


async def of_running_system(redis: Connection) -> str | None:
    """A running gateway's `--public-url`, or else the address on which one listens."""
    gateways = (await leases.roster(redis, patient=True)).workers.get(GATEWAY, [])
    stored = [await redis.client.get(key_of(process)) for process in gateways]
    noted = [msgspec.msgpack.decode(value, type=_Noted) for value in stored if value]
    return max(noted).url if noted else None
