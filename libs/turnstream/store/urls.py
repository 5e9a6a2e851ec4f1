"""Redis URLs: redis-py's own, with several hosts for a cluster, and a form for Sentinel."""

import re
from typing import Any, NamedTuple
from urllib.parse import unquote

from redis.asyncio.connection import parse_url

from turnstream.engine.errors import BadInput

Host = tuple[str, int]

SENTINEL_FORM = "redis+sentinel://HOST:PORT,HOST:PORT/NAME"
_URL = re.compile(
    r"(?P<scheme>rediss?)(?P<sentinel>\+sentinel)?://(?P<user>[^/?]*@)?"
    r"(?P<hosts>[^/?@]*)(?:/(?P<path>[^?@]*))?(?P<query>\?.*)?",
    re.IGNORECASE,
)
_HOST = re.compile(r"(?:\[(?P<v6>[^\]]+)\]|(?P<name>[^:\[\]]*))(?::(?P<port>[0-9]{1,5}))?")


class Address(NamedTuple):
    hosts: list[Host]
    """A server, some nodes of a cluster, or sentinels. Empty for a Unix socket."""
    options: dict[str, Any]
    """The options for connections to Redis servers, as opposed to sentinels."""
    master: str | None = None
    """The name by which the sentinels know the master."""


def without_password(url: str) -> str:
    scheme, separator, rest = re.split(r"\?\w+=", url)[0].rpartition("://")
    return scheme + separator + rest.rpartition("@")[2]


def read_address(url: str) -> Address:
    """Parses a Redis URL. Raises `BadInput`."""
    try:
        if url.startswith("unix://"):
            return Address([], dict(parse_url(url)))
        return _read(url)
    except ValueError as error:
        raise BadInput(f"bad Redis URL {without_password(url)}: {error}") from None


def _read(url: str) -> Address:
    parts = _URL.fullmatch(url)
    if parts is None:
        raise ValueError(
            f"expected redis://HOST:PORT, rediss://HOST:PORT, unix://PATH or {SENTINEL_FORM}, "
            "with any password percent-encoded"
        )
    master, database, port = None, parts["path"] or "", 6379
    if parts["sentinel"]:
        (master, _, database), port = database.partition("/"), 26379
        if not master:
            raise ValueError(f"the master's name is missing, as in {SENTINEL_FORM}")
    if database and not database.isdecimal():
        raise ValueError(f"the database must be a number, got {database!r}")
    plain = f"{parts['scheme']}://{parts['user'] or ''}/{database}{parts['query'] or ''}"
    hosts = [_read_host(host, port) for host in parts["hosts"].split(",")]
    return Address(hosts, dict(parse_url(plain)), master and unquote(master))


def _read_host(text: str, default_port: int) -> Host:
    parts = _HOST.fullmatch(text)
    if parts is None or int(parts["port"] or 0) > 65535:
        raise ValueError("a host must be HOST or HOST:PORT")
    return parts["v6"] or parts["name"] or "localhost", int(parts["port"] or default_port)
