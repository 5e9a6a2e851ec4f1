"""Serves files with an ETag that browsers check on each use, so that upgrades show at once."""

import hashlib
import mimetypes
from typing import Any

from litestar import Request, Response

mimetypes.add_type("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ".xlsx")


def file_response(request: Request[Any, Any, Any], name: str, content: bytes) -> Response[bytes]:
    etag = f'"{hashlib.sha256(content).hexdigest()[:20]}"'
    headers = {"etag": etag, "cache-control": "no-cache"}
    kind = "text/javascript" if name.endswith((".js", ".mjs")) else mimetypes.guess_type(name)[0]
    if etag in request.headers.get("if-none-match", ""):
        return Response(b"", status_code=304, headers=headers)
    return Response(content, media_type=kind or "application/octet-stream", headers=headers)
