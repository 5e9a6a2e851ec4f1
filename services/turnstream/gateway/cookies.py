"""The cookie that keeps a browser signed in, and which requests may use it.

A browser also sends the cookie with requests that another site makes it send. So a write or a
socket may use the cookie only if the browser says that one of this host's own pages asked.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from litestar.connection import ASGIConnection
from litestar.datastructures import Cookie

from turnstream.contracts.errors import Problem, Rejected
from turnstream.runtime.settings import ServerSettings

LIFETIME_SECONDS = 400 * 24 * 3600
"""The longest that browsers allow. It begins again whenever a page is opened."""

FORGED = Problem(
    403,
    "cross_site",
    "the cookie counts only on this host's own pages. If this is one, the host's proxy must pass "
    "the Host header on, or the host must set --public-url",
)


def name_of(settings: ServerSettings, headers: Mapping[str, str]) -> str:
    """Browsers share cookies between a machine's ports, so the name has the port in it."""
    with suppress(ValueError):
        if port := urlsplit(settings.public_url or f"//{headers.get('host', '')}").port:
            return f"turnstream-{port}"
    return "turnstream"


def make(
    settings: ServerSettings,
    headers: Mapping[str, str],
    value: str,
    *,
    suffix: str = "",
    seconds: int = LIFETIME_SECONDS,
) -> Cookie:
    """The cookie for the answer to a request with these headers. An empty value removes it."""
    return Cookie(
        key=name_of(settings, headers) + suffix,
        value=value,
        path=settings.root_path or "/",
        max_age=seconds if value else 0,
        httponly=True,
        samesite="lax",
        # A proxy may have taken the TLS off, but the browser's Origin still shows it.
        secure=(headers.get("origin") or settings.public_url or "").startswith("https:"),
    )


def is_from_own_page(settings: ServerSettings, headers: Mapping[str, str]) -> bool:
    """Goes by `Origin`, the one header that every browser sends with writes and sockets alike."""
    public = urlsplit((settings.public_url or "").lower())
    scheme, _, host = headers.get("origin", "").lower().partition("://")
    if not host:
        return False
    return scheme == public.scheme if host == public.netloc else host == headers.get("host", "")


def token_in(settings: ServerSettings, connection: ASGIConnection[Any, Any, Any, Any]) -> str:
    """The token in the cookie, or nothing. Raises `Rejected` for a forged write or socket."""
    token = connection.cookies.get(name_of(settings, connection.headers), "")
    # A read changes nothing, and the browser does not let another site see its answer.
    only_reads = connection.scope.get("method") in ("GET", "HEAD")
    if token and not only_reads and not is_from_own_page(settings, connection.headers):
        raise Rejected.of(FORGED)
    return token
