"""Serves files with an ETag that browsers check on each use, so that upgrades show at once."""

import gzip
import hashlib
import mimetypes
from functools import lru_cache
from typing import Any

from litestar import Request, Response

ANY_HOST = "http://*:*"
"""A policy can name a path only after a host, and a gateway may not know its own. This matches
HTTPS too."""

_NEVER_A_PAGE = ("text/javascript", "text/css", "application/json")
_WORTH_PACKING = (*_NEVER_A_PAGE, "text/html", "text/markdown", "image/svg+xml")
_PACKED_FILES_KEPT = 512
_LARGEST_PACKED = 512 * 1024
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
    """Text is compressed for a client that accepts gzip."""
    etag = f'"{hashlib.sha256(content).hexdigest()[:20]}"'
    headers = {**headers, "etag": etag, "cache-control": "no-cache", "vary": "accept-encoding"}
    if etag in request.headers.get("if-none-match", ""):
        return Response(b"", status_code=304, headers=headers)
    if kind in _WORTH_PACKING and len(content) <= _LARGEST_PACKED and _accepts_gzip(request):
        content, headers["content-encoding"] = _packed(content), "gzip"
    return Response(content, media_type=kind, headers=headers)


def _accepts_gzip(request: Request[Any, Any, Any]) -> bool:
    return "gzip" in request.headers.get("accept-encoding", "").replace(" ", "").split(",")


@lru_cache(_PACKED_FILES_KEPT)
def _packed(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)
