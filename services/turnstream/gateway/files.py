"""Serves files with an ETag that browsers check on each use, so that upgrades show at once."""

import hashlib
import mimetypes
from typing import Any

from litestar import Request, Response

ANY_HOST = "http://*:*"
"""A policy can name a path only after a host, and a gateway may not know its own. This matches
HTTPS too."""

_NEVER_A_PAGE = ("text/javascript", "text/css", "application/json")
# A game's HTML or SVG that was opened as a page of this host could act as the player.
_NOT_AS_A_PAGE = {
    "content-disposition": "attachment",
    "content-security-policy": (
        "sandbox allow-downloads; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    ),
}

mimetypes.add_type("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ".xlsx")


def file_response(request: Request[Any, Any, Any], name: str, content: bytes) -> Response[bytes]:
    """A file that a page, or a board's frame, may use, but that is no page itself."""
    kind = "text/javascript" if name.endswith((".js", ".mjs")) else mimetypes.guess_type(name)[0]
    headers = {"access-control-allow-origin": "*"}  # A board's frame has no origin.
    if kind not in _NEVER_A_PAGE:
        headers |= _NOT_AS_A_PAGE
    return with_etag(request, content, kind or "application/octet-stream", headers)


def with_etag(
    request: Request[Any, Any, Any], content: bytes, kind: str, headers: dict[str, str]
) -> Response[bytes]:
    etag = f'"{hashlib.sha256(content).hexdigest()[:20]}"'
    headers = {**headers, "etag": etag, "cache-control": "no-cache"}
    if etag in request.headers.get("if-none-match", ""):
        return Response(b"", status_code=304, headers=headers)
    return Response(content, media_type=kind, headers=headers)
